import pytest

import searchclust
from searchclust.search.completion import complete
from searchclust.testing import planted_topics

PAPERS = [
    {"id": "a", "title": 'Why "Orchard" Bees Do NOT Swarm', "authors": ["Zoë Müller", "Ann Orde"]},
    {"id": "b", "title": "Orchards of the\nNorth", "authors": ["Zoë Müller"]},
    {"id": "c", "title": "基于神经网络的果园监测", "authors": ["Zoe Adams"]},
]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    with searchclust.open(tmp_path_factory.mktemp("completed"), create=True) as opened:
        opened.add([*planted_topics(), *PAPERS])
        yield opened


def completions(index, typed, most=8):
    return complete(index.store.snapshot(), index.plugins, typed, most)


@pytest.mark.parametrize(
    ("typed", "texts"),
    [
        ("orch", ["Orchards of the North", 'Why "Orchard" Bees Do NOT Swarm']),
        ("orchard  be", ['Why "Orchard" Bees Do NOT Swarm']),
        ("ZOE", ["Zoë Müller", "Zoe Adams"]),
        ("mull", ["Zoë Müller"]),
        ("神經", ["基于神经网络的果园监测"]),
        ("rchard", []),
        (" \t\0", []),
        ("\ud800", []),
    ],
)
def test_words_are_completed_from_their_start_in_any_case(index, typed, texts):
    assert [each.text for each in completions(index, typed) if each.kind != "label"] == texts


@pytest.mark.parametrize(("typed", "ids"), [("why", "a"), ("mull", "ab"), ("果园", "c")])
def test_a_completions_query_finds_its_documents(index, typed, ids):
    completion = completions(index, typed)[-1]
    assert {hit.id for hit in index.find(completion.query).hits} == set(ids)


def test_labels_come_first_and_leave_room_for_titles(index):
    label = index.browse().folders[0].label.split(", ")[0]
    found = completions(index, label[:-1], most=2)
    assert [each.kind for each in found] == ["label", "title"]
    assert found[0].text == label


def test_completions_follow_the_index(tmp_path):
    with searchclust.open(tmp_path / "new", create=True) as index:
        assert completions(index, "orch") == []
        index.add(PAPERS[:1])
        assert len(completions(index, "orch")) == 1
