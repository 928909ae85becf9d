import searchclust
from searchclust.testing import planted_topics
from tests.command import run_json


def test_a_filter_hides_topics_and_keeps_their_ids(tmp_path):
    with searchclust.open(tmp_path, create=True) as index:
        index.add(planted_topics())
        last = index.browse().folders[-1]
    wanted = f"label={last.hits[0].fields['label']}"
    (folder,) = run_json("browse", "--index", tmp_path, "--filter", wanted)["folders"]
    assert (folder["id"], folder["label"], len(folder["hits"])) == (last.id, last.label, 12)
