import gzip
import io
import os
import sys

import pytest

from searchclust import Registry
from searchclust.errors import InputError
from searchclust.reading import Report, limits, read_documents
from tests.read_back import attempt, read
from tests.sample_files import write


def ids(*paths, **options):
    return [document.id for document in read_documents(paths, **options)]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("机器学习", "gb18030"),
        ("Much English first. " * 5000 + "数据挖掘", "gb18030"),
        ("圖書館", "big5"),
        ("id title text 資料探勘", "big5"),
        ("naïve “résumé” – 5 €", "cp1252"),
        ("机器学习", "utf-16"),
        ("plain words", "utf-16-le"),
    ],
    ids=lambda value: value[-8:],
)
def test_encodings(tmp_path, text, encoding):
    assert read(tmp_path / "a.txt", text.encode(encoding))[0].text == text


def test_a_late_bad_byte_is_marked_and_told(tmp_path):
    report = Report()
    [document] = read(tmp_path / "a.txt", "中文".encode() * 1000 + b"\xff", report=report)
    assert document.text == "中文" * 1000 + "\ufffd"
    assert "could not be decoded" in report.notes[0]


@pytest.mark.parametrize(
    "text", ["[1] A note", "Title, text and more.\nYes.", "RT this now\nOK then", "See @a{b, c=d}"]
)
def test_prose_is_not_taken_for_an_export(tmp_path, text):
    assert read(tmp_path / "a.txt", text)[0].text == text


def test_a_folder_is_walked_once_without_hidden_files(tmp_path):
    for name in ("b.txt", "sub/a.md", "README", ".git/c.txt", ".d.txt", "~$e.docx", "f.png"):
        write(tmp_path / name, "words")
    (tmp_path / "sub/loop").symlink_to(tmp_path)
    (tmp_path / "alias.txt").symlink_to(tmp_path / "b.txt")
    os.mkfifo(tmp_path / "pipe.txt")
    report = Report()
    assert ids(tmp_path, tmp_path / "b.txt", report=report) == ["README", "b.txt", "sub/a.md"]
    assert not report.problems
    assert report.notes[0].endswith("f.png")


def test_odd_file_names_are_storable_and_printable(tmp_path):
    write(tmp_path / os.fsdecode(b"\xff.txt"), "words")
    write(tmp_path / "\x1b[2J.pdf", "words")
    report = Report()
    assert ids(tmp_path, report=report) == ["\\xff.txt"]
    assert str(report.problems[0]).isprintable()


def test_ids_are_unique(tmp_path):
    write(tmp_path / "x/a.jsonl", '{"id": 1, "text": "a"}\n{"id": 1, "text": "b"}')
    write(tmp_path / "x/b.jsonl", '{"id": 1, "text": "c"}')
    write(tmp_path / "x/n.txt", "d")
    write(tmp_path / "y/n.txt", "e")
    assert ids(tmp_path / "x", tmp_path / "y") == ["1", "1#2", "b.jsonl:1", "n.txt", "y/n.txt"]


def test_a_record_without_an_id_keeps_its_id_when_others_come(tmp_path):
    before = read(tmp_path / "a.csv", "text\nold\n")
    assert read(tmp_path / "a.csv", "text\nnew\nold\n")[1] == before[0]


def test_problems_raise_when_nobody_takes_the_report(tmp_path):
    with pytest.raises(InputError, match="line 2"):
        read(tmp_path / "a.jsonl", '"a"\n{')
    with pytest.raises(InputError, match="no such file"):
        ids(tmp_path / "missing")


def test_plain_standard_input_is_a_document_a_line(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"one\n\ntwo\n")))
    assert [document.text for document in read_documents("-")] == ["one", "two"]


def test_a_gzip_bomb_is_refused(tmp_path):
    assert "over the limit" in attempt(tmp_path / "a.txt.gz", gzip.compress(b"a" * 30_000_000))[1]


@pytest.mark.parametrize(
    ("limit", "name"), [("MAX_WHOLE_BYTES", "a.txt"), ("MAX_LINE_CHARACTERS", "a.jsonl")]
)
def test_size_limits(tmp_path, monkeypatch, limit, name):
    monkeypatch.setattr(limits, limit, 10)
    assert "over the limit" in attempt(tmp_path / name, '"more than ten characters"')[1]


def test_very_many_bad_records_are_counted(tmp_path):
    _, problems = attempt(tmp_path / "a.jsonl", '"good"\n' + "7\n" * 1005)
    assert problems.endswith("5 more bad records")


def test_the_reader_in_the_manual_works(tmp_path, request):
    manual = (request.config.rootpath / "docs/formats.md").read_text(encoding="utf-8")
    plugin = write(tmp_path / "fortunes.py", manual.split("```python\n")[-1].split("```")[0])
    documents, problems = attempt(
        tmp_path / "a.fortune", "one\n%\n%\ntwo\n", plugins=Registry([plugin])
    )
    assert [document.text for document in documents] == ["one", "two"]
    assert "saying 2" in problems
