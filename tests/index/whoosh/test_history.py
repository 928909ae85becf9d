"""What an index answers depends on its documents, not on how they got there."""

import random
from collections import Counter

import pytest

import searchclust
from searchclust.backend import commonest
from searchclust.features import Collection
from searchclust.text import key
from searchclust_index.whoosh import writer
from tests.index.samples import ranking, sample

QUERIES = [
    "otter",
    "river fish",
    "oil OR star OR 北京",
    '"the otter"',
    '"string bow"~5',
    "music NOT tune",
    "s*",
    "plant~",
    "title:engine year:[2016 TO 2019]",
    "author:b",
    "Haus",
    "telescpe",
    "*:*",
]
OTHERS = [
    "我爱北京天安门",
    "北京的河 river",
    "Die Häuser der Stadt sind sehr alt und werden geliebt",
]


def answers(index):
    return {query: index.find(query, hits="all").to_dict() for query in QUERIES}


@pytest.mark.parametrize("seed", range(8))
def test_any_history_answers_as_a_fresh_build_does(index, tmp_path, monkeypatch, seed):
    chance, documents = random.Random(seed), {}
    with monkeypatch.context() as patch:
        patch.setattr(writer, "SEGMENT_DOCUMENTS", 30)
        for step in range(20):
            if chance.random() < 0.3:
                gone = chance.sample(sorted(documents), len(documents) // 5)
                index.delete(gone)
                documents = {id_: each for id_, each in documents.items() if id_ not in gone}
            else:
                batch = sample(chance.choice([1, 3, 40]), chance.randrange(80), seed=(seed, step))
                batch.append({"id": f"d{chance.randrange(80)}", "text": chance.choice(OTHERS)})
                index.add(batch)
                documents |= {each["id"]: each for each in batch}
    with searchclust.open(tmp_path / "fresh", create=True) as fresh:
        fresh.add(chance.sample(list(documents.values()), len(documents)))
        assert index.info()["segments"] > fresh.info()["segments"] == 1
        assert answers(index) == answers(fresh)


def test_segments_merge_and_leave_no_files_behind(index, folder):
    for document in sample(70):
        index.add([document])
    assert len(list(folder.glob("MAIN_*.arr"))) == index.info()["segments"] < 12
    index.delete([document.id for document in index])
    assert not list(folder.glob("*.arr"))


def test_deleted_documents_give_their_space_back(index):
    index.add(sample(100))
    before = index.info()["bytes"]
    index.delete(f"d{number}" for number in range(60))
    assert index.info()["bytes"] < 0.6 * before


def test_many_values_bound_a_segment_as_many_documents_do(index, monkeypatch):
    monkeypatch.setattr(writer, "SEGMENT_VALUES", 250)
    index.add({"id": str(n), "vector": list(range(n, n + 100))} for n in range(10))
    assert index.info()["segments"] == 5


def test_changes_in_one_write_apply_in_order(index):
    index.add(sample(3))
    with index.store.writer() as changes:
        changes.delete(["d0"])
        changes.add([searchclust.Document("d0"), searchclust.Document("new")])
        changes.delete(["new", "d1"])
        changes.set_note("files", b"first")
        changes.set_note("files", b"second")
    assert sorted(document.id for document in index) == ["d0", "d2"]
    assert index.store.snapshot().note("files") == b"second"


def test_a_write_that_changes_nothing_keeps_the_version(index):
    versions = set()
    for _ in range(2):
        with index.store.writer() as changes:
            changes.set_note("files", b"same")
            changes.delete(["unknown"])
        versions.add(index.store.snapshot().version)
    assert len(versions) == 1


def test_learning_follows_growth_but_not_every_add(index):
    index.add(sample(Collection.LEAST - 1))
    assert index.store.snapshot().collection is None
    learned = []
    for start in range(1000, 1200, 10):
        index.add(document | {"title": "quasar"} for document in sample(10, start))
        learned.append(index.info()["learned_from"])
        assert learned[-1] >= 0.8 * len(index)
    assert 2 <= len(set(learned)) <= 4
    assert key("quasar") in index.store.snapshot().collection.keys.tolist()


@pytest.mark.parametrize("text", ["", "the of", "same words"])
def test_a_collection_with_nothing_to_learn_is_still_stored(index, text):
    index.add({"id": str(n), "text": text} for n in range(Collection.LEAST))
    assert len(index.search("*:*").hits) == Collection.LEAST


def test_facets_equal_a_plain_count(index):
    documents = sample(90)
    for start in range(0, 90, 30):
        index.add(documents[start : start + 30])
    for query in ("otter", "title:oil", "title:comet", "*:*"):
        matched = dict(ranking(index, query))
        counts = Counter(name for d in documents if d["id"] in matched for name in d["authors"])
        assert index.find(query).facets["authors"] == commonest(counts, 10)


def test_a_facet_counts_what_its_filter_keeps(index):
    index.add([{"id": "a", "venue": ["acl", "Acl"]}, {"id": "b", "venue": "lrec"}])
    index.add([{"id": "c", "venue": "ACL"}])
    assert index.find("*:*").facets["venue"] == [("ACL", 2), ("lrec", 1)]
    assert index.find("*:*", filters={"venue": "ACL"}).total == 2
