"""An index that was written once, and that every later version must read."""

import errno
import shutil

import pytest

import searchclust
from searchclust.errors import StorageError
from searchclust.text import key
from searchclust_index.manifest import FORMAT
from searchclust_index.whoosh.folder import IndexFolder
from tests.index.samples import file_names, ranking
from tests.index.whoosh import stored_format
from tests.reviews import layout

QUERIES = [
    "otter",
    '"dives in the lake"',
    "wal*",
    "水獭",
    "大语言模型",
    "year:[2001 TO 2002]",
    "author:a",
]


@pytest.fixture(params=range(1, FORMAT + 1))
def stored(folder, request):
    shutil.unpack_archive(stored_format.HERE / f"format-{request.param}.zip", folder)
    with searchclust.open(folder) as index:
        yield index


def test_it_answers_as_a_new_index_does(stored, tmp_path):
    stored_format.write(tmp_path / "new")
    with searchclust.open(tmp_path / "new") as new:
        assert list(stored) == list(new)
        assert stored.settings == new.settings
        for query in QUERIES:
            assert ranking(stored, query, match="all") == ranking(new, query, match="all"), query
            assert stored.find(query).exact > 0


def test_it_holds_every_kind_of_part(stored):
    snapshot = stored.store.snapshot()
    assert (len(stored), stored.get("n1"), stored.get("n0").title) == (209, None, "A walrus")
    assert snapshot.note("example") == stored_format.NOTE
    assert key("otter") in snapshot.collection.keys.tolist()
    assert stored.find("水獭").hits[0].snippet == "水獺在長江裡游泳"
    assert stored.search("swims OR dives").folders
    assert (stored.info()["format"], stored.info()["needs_reindex"]) == (FORMAT, False)


def test_it_can_be_written_to(stored):
    stored.add([{"id": "new", "text": "walrus"}])
    assert stored.find("walrus").total == 2
    stored.reindex()
    assert stored.find("walrus").total == 2


def test_folders_saved_after_a_migration_outlast_reindexing(stored, folder):
    saved = stored.save("review", stored.search("swims OR dives"))
    saved.rename("1", "Mine")
    stored.reindex()
    with searchclust.open(folder) as index:
        again = index.saved("review")
        assert (layout(again), again.folder("1").label) == (layout(saved), "Mine")
        assert (again.missing, again.refresh()) == ([], [])


def test_an_old_index_that_cannot_be_written_to_is_read_from_a_copy(folder, monkeypatch):
    shutil.unpack_archive(stored_format.HERE / "format-1.zip", folder)
    before, locked = file_names(folder), IndexFolder.locked

    def read_only(self):
        if self.path == folder:
            raise OSError(errno.EROFS, "Read-only file system")
        return locked(self)

    monkeypatch.setattr(IndexFolder, "locked", read_only)
    with searchclust.open(folder) as index:
        assert (len(index), index.info()["location"]) == (209, str(folder))
        assert index.find("where does the walrus live").hits[0].id == "n0"
        assert index.store.snapshot().note("example") == stored_format.NOTE
        with pytest.raises(StorageError, match="Read-only"):
            index.add(["otter"])
    assert file_names(folder) == before
