import gzip
import json
import os
import random
import shutil

import pytest

import searchclust
from searchclust import Document
from searchclust.formats import to_bibtex, to_ris
from searchclust.reading import read_documents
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


def test_any_history_ends_like_a_fresh_reading(index, folder):
    chance = random.Random(0)

    def content(documents):
        return sorted((d.title, len(d.text), sorted(d.values("keywords"))) for d in documents)

    for _ in range(25):
        for name in chance.sample(["a.ris", "b.ris", "c.ris", "d.jsonl", "e.jsonl"], 2):
            records = [
                Document(
                    str(chance.randrange(4)),
                    f"{TITLE} {n}",
                    "x" * chance.randrange(1, 9),
                    fields={"year": 1948, "keywords": [name]},
                )
                for n in chance.sample(range(6), 3)
            ]
            exported = "".join(json.dumps(record.to_dict()) + "\n" for record in records)
            write(folder / name, to_ris(records) if name.endswith("ris") else exported)
            if chance.random() < 0.3:
                (folder / name).unlink()
        before, report = len(stored(index)), sync(index.store, [folder])
        assert content(stored(index).values()) == content(read_documents([folder]))
        assert before + report.added - report.removed == len(stored(index))
