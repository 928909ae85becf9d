import pytest

from searchclust.errors import NotFoundError
from searchclust.folders.browse import Topic, TopicTree

CATS = Topic("1", "Cats", 0, 5, [Topic("1.1", "Lions", 0, 2, []), Topic("1.2", "Lynx", 2, 4, [])])
TREE = TopicTree(
    Topic("", "", 0, 8, [CATS, Topic("2", "Cars", 5, 7, [])]), list("abcdefgh"), [1.0] * 8
)


def ids(tree, topic):
    return "".join(tree.ids_in(tree.trail(topic)[-1]))


def test_every_level_has_an_other():
    assert (ids(TREE, "other"), ids(TREE, "1.other")) == ("h", "e")
    assert [topic.label for topic in TREE.trail("1.other")] == ["", "Cats", "Other"]
    with pytest.raises(NotFoundError):
        TREE.trail("1.other.other")


def test_a_filtered_tree_keeps_its_ids_and_drops_empty_topics():
    tree = TREE.only(set("deh"))
    assert [topic.id for topic in tree.root.topics] == ["1"]
    assert [ids(tree, topic) for topic in ("1", "1.2", "1.other", "other")] == ["de", "d", "e", "h"]
    with pytest.raises(NotFoundError):
        tree.trail("1.1")
