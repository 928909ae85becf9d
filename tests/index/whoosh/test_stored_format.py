"""An index that was written once, and that every later version must read."""

import shutil

import pytest

import searchclust
from searchclust.text import key
from tests.index.samples import ranking
from tests.index.whoosh import stored_format

QUERIES = [
    "otter",
    '"dives in the lake"',
    "wal*",
    "水獭",
    "大语言模型",
    "year:[2001 TO 2002]",
    "author:a",
]


@pytest.fixture
def stored(folder):
    shutil.unpack_archive(stored_format.HERE / "format-1.zip", folder)
    with searchclust.open(folder) as index:
        yield index


def test_it_answers_as_a_new_index_does(stored, tmp_path):
    stored_format.write(tmp_path / "new")
    with searchclust.open(tmp_path / "new") as new:
        new.reindex()  # as a migration does, so that both have learned from the same documents
        assert list(stored) == list(new)
        assert stored.settings == new.settings
        for query in QUERIES:
            assert ranking(stored, query) == ranking(new, query) != [], query


def test_it_holds_every_kind_of_part(stored):
    snapshot = stored.store.snapshot()
    assert (len(stored), stored.get("n1"), stored.get("n0").title) == (209, None, "A walrus")
    assert snapshot.note("example") == stored_format.NOTE
    assert key("otter") in snapshot.collection.keys.tolist()
    assert stored.find("水獭").hits[0].snippet == "水獺在長江裡游泳"
    assert stored.search("swims OR dives").folders
    assert not stored.info()["needs_reindex"]


def test_it_can_be_written_to(stored):
    stored.add([{"id": "new", "text": "walrus"}])
    assert stored.find("walrus").total == 2
    stored.reindex()
    assert stored.find("walrus").total == 2
