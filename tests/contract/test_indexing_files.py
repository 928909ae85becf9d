"""An index follows its files."""

import json
import os
import random
import shutil
from pathlib import Path

import pytest

from searchclust import Anchor, Document
from searchclust.formats import to_ris
from searchclust.reading import Report, read_documents
from searchclust.sync import current_ids, merges, original_file, sync
from tests.sample_files import oai, oai_record, pdf, write

TITLES = [f"A mathematical theory of communication, part {n}" for n in "ABCD"] + ["Editorial"]
TEXTS = [
    "",
    "Bits are counted here.",
    "Bits are counted here. Noise is too.",
    "Owls hunt by night.",
]


def content(documents):
    """All but the id and the folder, which depend on what came first and by which path."""
    described = (
        [d.title, d.text, d.url, d.fields | {"folder": ""}, d.source, str(d.anchors)]
        for d in documents
    )
    return sorted(json.dumps(each, sort_keys=True) for each in described)


class History:
    """Makes random changes to a folder, in which records often repeat or nearly do."""

    def __init__(self, top, seed):
        self.chance, self.top = random.Random(seed), top
        self.folder, self.moves = top / "p0" / "docs", 0
        write(self.folder / "anchor.txt", "This file never changes.")

    def change(self):
        steps = [self.write] * 4 + [self.delete, self.rename, self.copy, self.link, self.spoil]
        self.chance.choice(steps)()

    def move_folder(self):
        self.moves += 1
        self.folder = self.folder.parent.rename(self.top / f"p{self.moves}") / "docs"

    def new_path(self, suffix):
        path = self.folder / self.chance.choice(["", "sub"]) / (self.chance.choice("abc") + suffix)
        path.parent.mkdir(exist_ok=True)
        return path

    def some_file(self):
        files = sorted(p for p in self.folder.rglob("[abc].*") if p.is_file())
        return self.chance.choice(files) if files else self.write()

    def record(self):
        choose = self.chance.choice
        fields = {"year": 1948, "keywords": [choose("xyz")]}
        fields |= choose([{}, {"authors": ["Shannon, C."]}, {"authors": ["Warren Weaver"]}])
        fields |= choose([{}, {}, {"doi": f"10.1000/{choose('12')}"}])
        return Document(choose("1234"), choose(TITLES), choose(TEXTS), fields=fields)

    def write(self):
        suffix = self.chance.choice([".ris", ".ris", ".jsonl", ".txt", ".xml"])
        records = [self.record() for _ in range(self.chance.randint(1, 4))]
        stamps = [(f"202{self.chance.randrange(4)}", self.chance.random() < 0.3) for _ in records]
        text = {
            ".ris": to_ris(records),
            ".jsonl": "".join(json.dumps(record.to_dict()) + "\n" for record in records),
            ".txt": records[0].text,
            ".xml": oai(*(oai_record(r, *stamp) for r, stamp in zip(records, stamps, strict=True))),
        }[suffix]
        path = self.new_path(suffix)
        path.unlink(missing_ok=True)
        return write(path, text)

    def delete(self):
        self.some_file().unlink()

    def rename(self):
        path = self.some_file()
        path.rename(self.new_path(path.suffix))

    def copy(self):
        path = self.some_file()
        text, copy = path.read_bytes(), self.new_path(path.suffix)
        copy.unlink(missing_ok=True)
        copy.write_bytes(text)

    def link(self):
        target = self.some_file()
        link = self.folder / f"link{target.suffix}"
        link.unlink(missing_ok=True)
        link.symlink_to(target.relative_to(self.folder))

    def spoil(self):
        if (path := self.some_file()).suffix == ".jsonl":
            rows = [row for row in path.read_text().splitlines() if row != "{bad"]
            path.write_text("\n".join([*(rows[1:] or rows), "{bad"]) + "\n")


@pytest.mark.parametrize("seed", range(3))
def test_after_any_history_the_index_equals_a_fresh_reading(open_index, tmp_path, seed):
    check_history(open_index(), tmp_path, seed, runs=15)


def check_history(index, top, seed, runs):
    history, merge = History(top, seed), True
    for _ in range(runs):
        for _ in range(history.chance.randint(1, 4)):
            history.change()
            if history.chance.random() < 0.2:
                sync(index.store, [history.chance.choice([p := history.some_file(), p.parent])])
        if history.chance.random() < 0.15:
            history.move_folder()
        if history.chance.random() < 0.1:
            merge = not merge
        size = len(index)
        report = sync(index.store, [history.folder], merge=merge)
        fresh = read_documents([history.folder], merge=merge, report=Report())
        assert content(index) == content(fresh)
        assert size + report.added - report.removed == len(index)


def test_an_export_and_its_originals_are_indexed_once(open_index, tmp_path):
    paper = Document("p", TITLES[0], fields={"year": 1948, "authors": ["Shannon, C."]})
    write(tmp_path / "docs/a.ris", to_ris([paper]))
    write(tmp_path / "docs/b.ris", to_ris([Document("q", TITLES[0], "Bits.", fields=paper.fields)]))
    write(tmp_path / "docs/c.pdf", pdf([[(12, "Otters swim.")], [(12, "Owls fly.")]]))
    write(tmp_path / "docs/d.csv", "id,text\n1,first\n")
    write(tmp_path / "docs/e.csv", "id,text\n1,second\n")
    originals = list(read_documents([tmp_path / "docs"]))
    export = write(tmp_path / "all.jsonl", "\n".join(json.dumps(d.to_dict()) for d in originals))
    index = open_index()
    for path in export, tmp_path / "docs":
        index.add_files([path])
        assert {d.id: d.to_dict() for d in index} == {d.id: d.to_dict() for d in originals}
    book = index.get("c.pdf")
    assert [anchor.page for anchor in book.anchors] == [1, 2] and type(book.anchors[0]) is Anchor
    assert original_file(index.store.snapshot(), book) == tmp_path / "docs/c.pdf"
    shutil.rmtree(tmp_path / "docs")
    sync(index.store, [], prune=True)
    assert {d.id: d.to_dict() for d in index} == {d.id: d.to_dict() for d in originals}
    assert {d.source for d in index} == {str(export)}


def test_a_record_that_cannot_be_stored_is_named_and_stops_nothing(open_index, tmp_path):
    deep = json.loads("[" * 40 + "]" * 40)
    write(tmp_path / "docs/a.txt", "kept")
    write(tmp_path / "docs/map.json", json.dumps({"title": "Coast", "line": [[1, 2]] * 60_000}))
    rows = [{"id": "deep", "text": "x", "value": deep}, {"id": "fine", "text": "y"}]
    write(tmp_path / "docs/rows.json", json.dumps(rows))
    index = open_index()
    report = index.add_files([tmp_path / "docs"])
    assert sorted(document.id for document in index) == ["a.txt", "fine"]
    assert sorted(Path(p.path).name for p in report.problems) == ["map.json", "rows.json"]
    assert report.added == 2


def test_files_can_be_filtered_by_type_and_folder(open_index, tmp_path):
    write(tmp_path / "docs/a.txt", "otters")
    os.utime(write(tmp_path / "docs/old/b.md", "otters"), (10**9 + 40_000,) * 2)
    index = open_index()
    index.add_files([tmp_path / "docs"])
    fields = {"type": "md", "folder": "old", "date": "2001-09-09", "file": "b.md"}
    assert index.get("old/b.md").fields == fields
    assert index.get("a.txt").fields["folder"] == "docs"
    for field, value in fields.items():
        assert [hit.id for hit in index.find("otters", filters={field: value}).hits] == ["old/b.md"]


def test_earlier_ids_lead_to_renamed_and_merged_documents(open_index, tmp_path):
    index, folder = open_index(), tmp_path / "docs"
    for name in "a", "b":
        write(folder / f"{name}.ris", to_ris([Document(name, TITLES[0], fields={"year": 1948})]))
    write(folder / "one.txt", "otters")
    write(folder / "gone.txt", "owls")
    sync(index.store, [folder], merge=False)
    (folder / "gone.txt").unlink()
    for old, new in ("one", "two"), ("two", "three"):
        (folder / f"{old}.txt").rename(folder / f"{new}.txt")
        sync(index.store, [folder], merge=True)
    snapshot = index.store.snapshot()
    renamed = current_ids(snapshot, ["a", "b", "one.txt", "two.txt", "gone.txt"])
    assert renamed == {"b": "a", "one.txt": "three.txt", "two.txt": "three.txt"}
    [merge] = merges(snapshot)
    assert merge.records == [(str(folder / "a.ris"), "a"), (str(folder / "b.ris"), "b")]


@pytest.mark.parametrize("damage", [b"", b"\x93 not a ledger"])
def test_a_lost_ledger_is_rebuilt(open_index, tmp_path, damage):
    index, folder = open_index(), tmp_path / "docs"
    for name in "a", "b":
        write(folder / f"{name}.ris", to_ris([Document(name, TITLES[0], fields={"year": 1948})]))
        write(folder / f"{name}.csv", f"id,text\n1,row of {name}\n2,more of {name}\n")
    write(folder / "gone.txt", "owls")
    index.add_files([folder])
    private = write(tmp_path / "private.txt", "never given")
    index.add([Document("added", text="mine", source=str(private))])
    with index.store.writer() as writer:
        writer.set_note("ledger", damage)
    (folder / "gone.txt").unlink()
    write(folder / "b.csv", "id,text\n1,row of b\n")
    assert "was lost" in index.add_files([folder]).notes[0]
    assert {d.id: d.text for d in index} == {
        "added": "mine",
        **{d.id: d.text for d in read_documents([folder])},
    }
    assert index.add_files([folder]).unchanged == 4


def open_index_of_version_0_1(open_index, tmp_path):
    """The fixture has some files, and the documents and notes that version 0.1 made of them."""
    fixture = Path(__file__).with_name("indexed_by_0.1.json").read_text(encoding="utf-8")
    old = json.loads(fixture.replace("$TOP", tmp_path.as_posix()))
    for name, text in old["files"].items():
        if name != "docs/deleted.txt" and not name.startswith("unmounted/"):
            write(tmp_path / name, text)
    index = open_index()
    with index.store.writer() as writer:
        writer.add(Document(**document) for document in old["documents"])
        for name, note in old["notes"].items():
            writer.set_note(name, note.encode())
    return index


def test_what_was_removed_from_an_index_of_version_0_1_stays_away(open_index, tmp_path):
    index = open_index_of_version_0_1(open_index, tmp_path)
    assert index.delete(["notes/page.txt"])
    for _ in range(2):
        index.add_files([tmp_path / "docs"])
        assert index.get("notes/page.txt") is None
    write(tmp_path / "docs/notes/page.txt", "A new page.")
    index.add_files([tmp_path / "docs"])
    assert index.get("notes/page.txt").text == "A new page."


def test_an_index_of_version_0_1_is_put_right_by_the_next_run(open_index, tmp_path):
    index = open_index_of_version_0_1(open_index, tmp_path)
    assert "Barges" in index.get("rivers").text

    assert index.add_files([tmp_path / "docs"]).unchanged == 0
    assert {d.id: d.text for d in index if d.source != "-"} == {
        "rivers": "Floods renew the meadows.",
        "barges": "Barges carry grain down to the sea.",
        "otters": "They feel with whiskers.",
        "c1": "Lakes turn over in autumn.",
        "d1": "Bait matters less than patience does.",
        "notes/page.txt": "A page of notes.",
        "q1": index.get("q1").text,
    }
    assert index.get("q1").text.startswith("short")
    assert [d.text for d in index if d.source == "-"] == ["A piped line"]
    assert index.get("notes/page.txt").fields["type"] == "txt"
    assert index.add_files([tmp_path / "docs", tmp_path / "faq"]).unchanged == 6
