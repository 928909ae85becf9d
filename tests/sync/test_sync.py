import gzip
import io
import json
import os
import shutil
import sys

import msgspec
import pytest

import searchclust
from searchclust import Document
from searchclust.errors import StorageError
from searchclust.formats import to_bibtex, to_ris
from searchclust.reading.source import Source
from searchclust.sync import sync
from tests.sample_files import oai, oai_record, write

TITLE = "A mathematical theory of communication"
BARE = Document("bare", TITLE, fields={"year": 1948, "keywords": ["noise"]})
FULL = Document("full", TITLE, "Bits.", fields={"year": 1948})


@pytest.fixture
def index(tmp_path):
    with searchclust.open(tmp_path / "index", create=True) as index:
        yield index


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "files"


def lines(**texts):
    return "".join(json.dumps({"id": id_, "text": text}) + "\n" for id_, text in texts.items())


def stored(index):
    return {d.id: d for batch in index.store.snapshot().scan() for d in batch.documents}


def texts(index):
    return {id_: document.text for id_, document in stored(index).items()}


def counts(report):
    return report.added, report.updated, report.removed, report.unchanged


def test_a_second_run_applies_only_the_changes(index, folder):
    write(folder / "a.jsonl", lines(a="same", b="old", c="dropped"))
    write(folder / "kept.txt", "kept")
    write(folder / "sub/gone.txt", "gone")
    seen = []
    assert counts(sync(index.store, [folder], progress=seen.append)) == (5, 0, 0, 0)
    assert seen[-1] == 5
    write(folder / "a.jsonl", lines(a="same", b="new", d="added"))
    shutil.rmtree(folder / "sub")
    assert counts(sync(index.store, [folder])) == (1, 1, 2, 1)
    assert texts(index) == {"a": "same", "b": "new", "d": "added", "kept.txt": "kept"}


def test_unchanged_and_touched_files_are_not_parsed(index, folder, monkeypatch):
    path = write(folder / "a.txt", "words")
    sync(index.store, [folder])
    version = index.store.snapshot().version
    monkeypatch.delattr(Source, "open")
    assert counts(sync(index.store, [folder])) == (0, 0, 0, 1)
    assert index.store.snapshot().version == version
    os.utime(path, ns=(1, path.stat().st_mtime_ns + 1))
    assert counts(sync(index.store, [folder])) == (0, 0, 0, 1)


def test_a_missing_path_or_a_dangling_link_drops_nothing(index, tmp_path):
    write(tmp_path / "disk/one/a.txt", "a")
    write(tmp_path / "disk/two/b.txt", "b")
    write(tmp_path / "home/c.txt", "c")
    (tmp_path / "home/link").symlink_to(tmp_path / "disk/two")
    paths = [tmp_path / "disk/one", tmp_path / "home"]
    sync(index.store, paths, follow_links=True)
    shutil.rmtree(tmp_path / "disk")
    assert len(sync(index.store, paths).problems) == 2
    assert len(texts(index)) == 3


def test_unknown_files_are_passed_over_each_time(index, folder):
    write(folder / "settings.xml", "<settings/>")
    for _ in range(2):
        report = sync(index.store, [folder])
        assert not report.problems
        assert report.notes[0].endswith("settings.xml")


def test_other_paths_are_left_alone(index, tmp_path):
    write(tmp_path / "doc/a.txt", "a")
    write(tmp_path / "docs/b.txt", "b")
    sync(index.store, [tmp_path / "doc", tmp_path / "docs"])
    (tmp_path / "docs/b.txt").unlink()
    assert sync(index.store, [tmp_path / "doc"]).removed == 0


MANY = lines(**{f"n{n}": f"{n * 7919 % 10007} words" for n in range(400)})


@pytest.mark.parametrize(
    "damaged",
    [gzip.compress(MANY.encode())[:-900], "nonsense", bytes(50)],
    ids=["cut gzip", "text", "binary"],
)
def test_a_file_that_fails_keeps_its_documents(index, folder, damaged):
    write(folder / "a.jsonl.gz", gzip.compress(MANY.encode()))
    sync(index.store, [folder])
    write(folder / "a.jsonl.gz", damaged)
    assert sync(index.store, [folder]).problems
    assert len(texts(index)) == 400
    write(folder / "a.jsonl.gz", lines(n1="mended"))
    sync(index.store, [folder])
    assert texts(index) == {"n1": "mended"}


def test_a_lasting_bad_row_does_not_stop_deletions(index, folder):
    write(folder / "a.jsonl", "{bad\n" + lines(a="a", b="b"))
    sync(index.store, [folder])
    assert "bad records as before" in sync(index.store, [folder]).notes[0]
    write(folder / "a.jsonl", "{bad\n" + lines(a="a"))
    assert sync(index.store, [folder]).removed == 1


def test_files_never_overwrite_each_other_or_added_documents(index, folder):
    index.add([{"id": "x", "text": "added"}])
    write(folder / "b.jsonl", lines(x="b", y="b"))
    sync(index.store, [folder])
    write(folder / "a.jsonl", lines(y="a"))
    write(folder / "b.jsonl", lines(x="b2", y="b2"))
    sync(index.store, [folder])
    assert texts(index) == {"x": "added", "b.jsonl:x": "b2", "y": "b2", "a.jsonl:y": "a"}


def test_a_record_that_moves_between_files_keeps_its_id(index, folder):
    write(folder / "b.jsonl", lines(x="x", y="y"))
    sync(index.store, [folder])
    write(folder / "a.jsonl", lines(x="x"))
    write(folder / "b.jsonl", lines(y="y"))
    sync(index.store, [folder])
    assert texts(index) == {"x": "x", "y": "y"}


def test_a_moved_folder_is_not_doubled(index, folder):
    write(folder / "a.txt", "a")
    sync(index.store, [folder])
    sync(index.store, [folder.rename(folder.with_name("moved"))])
    assert texts(index) == {"a.txt": "a"}


def test_a_file_is_the_same_by_itself_and_through_its_folder(index, folder):
    path = write(folder / "sub/a.txt", "old")
    sync(index.store, [folder])
    sync(index.store, [write(path, "new")])
    assert texts(index) == {"sub/a.txt": "new"}
    path.unlink()
    assert sync(index.store, [folder]).removed == 1


def test_other_columns_replace_the_documents(index, folder):
    write(folder / "a.csv", "id,text,other\n1,first,second\n")
    sync(index.store, [folder])
    sync(index.store, [folder], columns={"text": "other"})
    assert texts(index) == {"1": "second"}


def test_an_index_inside_the_folder_is_not_read(folder):
    write(folder / "a.txt", "a")
    with searchclust.open(folder / "index", create=True) as index:
        index.add_files([folder])
        report = index.add_files([folder])
    assert (counts(report), report.problems, report.notes) == ((0, 0, 0, 1), [], [])


@pytest.mark.parametrize(("deleted", "left"), [("a.ris", "Bits."), ("b.bib", "")])
def test_a_merged_paper_outlives_one_export(index, folder, deleted, left):
    sync(index.store, [write(folder / "a.ris", to_ris([BARE]))])
    assert sync(index.store, [write(folder / "b.bib", to_bibtex([FULL]))]).merged == 1
    [paper] = stored(index).values()
    assert (paper.text, paper.fields["keywords"]) == ("Bits.", ["noise"])
    (folder / deleted).unlink()
    sync(index.store, [folder])
    assert texts(index) == {"bare": left}
    next(folder.iterdir()).unlink()
    assert sync(index.store, [folder]).removed == 1


def test_a_removed_paper_leaves_no_trace_in_a_later_export(index, folder):
    sync(index.store, [write(folder / "a.ris", to_ris([BARE]))])
    index.delete(["bare"])
    sync(index.store, [write(folder / "b.ris", to_ris([FULL]))])
    assert texts(index) == {"full": "Bits."}
    (folder / "b.ris").unlink()
    sync(index.store, [folder])
    assert not texts(index)


def test_a_later_harvest_withdraws_a_record_for_good(index, folder):
    write(folder / "b.xml", oai(oai_record(FULL)))
    sync(index.store, [folder])
    write(folder / "a.xml", oai(oai_record(FULL, "2021-01-01", deleted=True)))
    assert sync(index.store, [folder]).removed == 1
    write(folder / "b.xml", oai(oai_record(FULL)) + "\n")
    sync(index.store, [folder])
    assert not texts(index)


def test_a_new_bad_row_is_named_and_the_other_changes_are_made(index, folder):
    write(folder / "a.csv", "id,text\nA,old\nB,deleted\nC,fine\n")
    sync(index.store, [folder])
    write(folder / "a.csv", "id,text\nA,new\nC,one,cell,too many\n")
    [problem] = sync(index.store, [folder]).problems
    assert (texts(index), problem.place) == ({"A": "new"}, "row 3")


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_the_newest_version_of_a_record_wins_while_its_file_is_there(index, folder, names):
    old = Document("oai:x:1", "A tilte with a typo", "A long abstract, later cut short.")
    first, second = (folder / f"{name}.xml" for name in names)
    sync(index.store, [write(first, oai(oai_record(old)))])
    new = Document("oai:x:1", "A title", "Short.")
    sync(index.store, [write(second, oai(oai_record(new, "2021-01-01")))])
    assert [(d.id, d.title, d.text) for d in index] == [("oai:x:1", "A title", "Short.")]
    second.unlink()
    sync(index.store, [folder])
    assert texts(index) == {"oai:x:1": old.text}


def pipe(index, monkeypatch, text):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    return sync(index.store, ["-"])


@pytest.mark.parametrize(
    "template",
    [
        "<html><p>{}</p></html>",
        "@article{{key,\n title = {{{0}}}, abstract = {{{0}}}}}",
        '{{"id": "1", "title": "{0}", "text": "{0}"}}',
    ],
)
def test_what_is_piped_in_turn_adds_up_but_does_not_repeat(index, monkeypatch, template):
    for word in "otters", "owls", "otters":
        report = pipe(index, monkeypatch, template.format(word))
    assert sorted(texts(index).values()) == ["otters", "owls"]
    assert counts(report) == (0, 0, 0, 0)


def test_a_piped_record_is_updated_by_its_id(index, monkeypatch):
    pipe(index, monkeypatch, lines(a="old", b="kept"))
    pipe(index, monkeypatch, lines(a="new"))
    assert texts(index) == {"a": "new", "b": "kept"}


def test_a_file_touched_on_another_day_gets_that_date(index, folder):
    sync(index.store, [path := write(folder / "a.txt", "words")])
    os.utime(path, (10**9 + 40_000,) * 2)
    sync(index.store, [path])
    assert index.get("a.txt").fields["date"] == "2001-09-09"


def test_a_ledger_of_a_later_version_is_not_overwritten(index, folder):
    with index.store.writer() as writer:
        writer.set_note("ledger", msgspec.msgpack.encode({"version": 99, "files": "other"}))
    with pytest.raises(StorageError, match="newer"):
        sync(index.store, [write(folder / "a.txt", "words")])
