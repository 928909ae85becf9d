"""Saved folders are work that cannot be rebuilt."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from searchclust.errors import EditConflictError, NotFoundError
from tests.command import write_jsonl
from tests.reviews import home, ids, layout, papers

EDITOR = """
import sys, itertools, searchclust
saved = searchclust.open(sys.argv[1]).saved("review")
for number in itertools.count(saved.revision + 1):
    saved.rename("1", f"Revision {number}")
    print(number, flush=True)
"""


@pytest.fixture
def index(open_index):
    opened = open_index()
    opened.add(papers(range(12)))
    opened.save("review", opened.search("survey"))
    return opened


def test_a_shelf_writes_only_over_the_version_that_was_read(open_index):
    shelf = open_index().store.shelf
    assert (shelf.keys(), shelf.read("a")) == ([], None)
    assert shelf.write("a", b"one", None)
    assert not shelf.write("a", b"two", None)
    _, first = shelf.read("a")
    assert shelf.write("a", b"\xff", first)
    assert not shelf.write("a", b"three", first)
    assert not shelf.write("a", None, first)
    content, second = shelf.read("a")
    assert (content, shelf.keys()) == (b"\xff", ["a"])
    assert shelf.write("a", None, second)
    assert not shelf.write("a", b"four", second)
    assert shelf.keys() == []


def test_a_review_is_corrected_refreshed_and_kept_through_a_rebuild(index, open_index):
    saved = index.saved("review")
    saved.rename(home(saved, "baking-0"), "Bread")
    saved.exclude(["baking-1"])
    saved.publish()
    index.add(papers(range(12, 15)))
    assert len(saved.refresh()) == 12
    assert home(saved, "baking-14").label == "Bread"
    index.reindex(language="en")
    again = open_index().saved("review")
    assert layout(again) == layout(saved)
    assert (again.published, again.refresh(), index.saved_names()) == (True, [], ["review"])


def test_saved_folders_outlast_an_index_that_is_made_anew(index, open_index, location):
    before = layout(index.saved("review"))
    if "://" in location:
        index.store._server.request("DELETE", location.rpartition("/")[2])
    else:
        for file in filter(Path.is_file, Path(location).iterdir()):
            file.unlink()
    anew = open_index()
    assert len(anew.saved("review").missing) == 48
    anew.add(papers(range(12)))
    assert (layout(anew.saved("review")), anew.saved("review").missing) == (before, [])


def test_saving_does_not_wait_for_a_writer(index, open_index):
    with open_index().store.writer():
        index.save("other", index.search("bread")).add_folder("More")
    assert index.saved_names() == ["other", "review"]


def test_an_acknowledged_edit_survives_a_kill(index, location):
    for delay in 0, 0.013, 0.05:
        command = [sys.executable, "-c", EDITOR, location]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as editor:
            acknowledged = [editor.stdout.readline()]
            time.sleep(delay)
            editor.kill()
            acknowledged += editor.stdout.read().split()
        saved = index.saved("review")
        assert saved.revision - int(acknowledged[-1]) in (0, 1)
        assert saved.folder("1").label == f"Revision {saved.revision}"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("rename", "1", "Mine"), ("rename", "1", "Yours")),
        (("rename", "1", "Mine"), ("delete_folder", "1")),
        (("move", "baking-0", "1"), ("exclude", "baking-0")),
        (("move", "baking-0", "1"), ("delete_folder", "1")),
        (("merge", ["1", "2"]), ("move", "baking-0", "2")),
        (("rename", "1", "Mine"), ("undo",)),
        (("rename", "1", "Mine"), ("remove",)),
    ],
)
def test_an_edit_never_overwrites_one_that_its_editor_has_not_seen(index, first, second):
    mine, yours = index.saved("review"), index.saved("review")
    getattr(mine, first[0])(*first[1:])
    with pytest.raises(EditConflictError, match="Someone else"):
        getattr(yours, second[0])(*second[1:])
    yours.reload()
    assert layout(yours) == layout(mine)


def test_simultaneous_edits_of_different_things_are_all_kept(index, open_index):
    def edit(saved, topic):
        for number in range(6):
            saved.exclude(f"{topic}-{number}")

    topics = ["astronomy", "baking", "football", "banking"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(edit, [open_index().saved("review") for _ in topics], topics))
    assert len(index.saved("review").excluded) == 24


def test_a_name_is_not_taken_over(index):
    old = index.saved("review")
    old.publish()
    with pytest.raises(EditConflictError, match="already saved"):
        index.save("review", index.search("bread"))
    index.saved("review").remove()
    with pytest.raises(NotFoundError):
        index.saved("review")
    assert not index.save("review", index.search("bread")).published
    with pytest.raises(EditConflictError):
        old.rename("1", "Stale")


def test_a_document_that_left_is_missing_until_it_returns(index):
    saved = index.saved("review")
    saved.move(["baking-0"], home(saved, "football-0"))
    title = index.get("baking-0").title
    index.delete(["baking-0"])
    assert [(hit.id, hit.title, hit.missing) for hit in saved.missing] == [
        ("baking-0", title, True)
    ]
    assert saved.to_dict()["missing"] == ["baking-0"]
    assert sum(row.missing for row in saved.summary()) == 1
    index.add(papers([0]))
    assert saved.missing == saved.refresh() == []
    assert home(saved, "baking-0") is home(saved, "football-0")


def test_a_correction_follows_a_file_that_moves(open_index, tmp_path):
    index, files = open_index(), tmp_path / "files"
    (files / "read").mkdir(parents=True)
    for each in papers(range(6)):
        (files / f"{each['id']}.txt").write_text(f"{each['title']}\n\n{each['text']}")
    index.add_files(files)
    saved = index.save("review", index.search("survey"))
    saved.add_folder("Mine", ["baking-0.txt"], gather=False)
    saved.exclude(["baking-1.txt"])
    for name in "baking-0.txt", "baking-1.txt":
        (files / name).rename(files / "read" / name)
    index.add_files(files)
    assert saved.refresh() == saved.missing == []
    assert ids(index.saved("review").folder("Mine").hits) == {"read/baking-0.txt"}
    saved.undo()
    assert "read/baking-1.txt" in ids(saved.hits)


@pytest.mark.parametrize("corrected", ["a", "b"])
def test_a_correction_follows_a_paper_that_is_merged(open_index, tmp_path, corrected):
    paper = {"title": "A survey of sourdough starters", "doi": "10.1234/x", "year": 2020}
    files = [
        write_jsonl(tmp_path / f"{id_}.jsonl", [{"id": id_, "authors": ["Roe, J."], **paper}])
        for id_ in "ab"
    ]
    index = open_index()
    index.add_files(files, merge=False)
    saved = index.save("review", index.find("survey"))
    saved.add_folder("Mine", [corrected], gather=False)
    index.add_files(files, merge=True)
    [merged] = index
    assert ids(saved.hits) == ids(saved.folder("Mine").hits) == {merged.id}
