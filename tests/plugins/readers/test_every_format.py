import gzip
import io
import sys

import pytest

from searchclust import Document, Registry
from searchclust.reading import read_documents
from tests.read_back import attempt, essentials, read
from tests.sample_files import DOCUMENT_FORMATS, RECORD_FORMATS

PAPERS = [
    Document(
        "1",
        "On computable numbers",
        'Machines, "tapes" & 50% of <all> numbers; x_1 costs $5.',
        fields={"authors": ["Turing, Alan"], "year": 1936},
    ),
    Document(
        "2",
        "文本聚类研究",
        "本文比较了几种常用的聚类算法。",
        fields={"authors": ["作者甲", "作者乙"], "year": 2019},
    ),
]
TEXT_FORMATS = sorted(RECORD_FORMATS.keys() - {"marc", "parquet", "xlsx"})


def test_every_reader_has_a_sample():
    readers = Registry().all("readers")
    built_in = {name for name, r in readers.items() if r.read.__module__.startswith("searchclust")}
    assert built_in == RECORD_FORMATS.keys() | DOCUMENT_FORMATS.keys()


@pytest.mark.parametrize("name", RECORD_FORMATS)
def test_records_come_back(tmp_path, name):
    suffix, make = RECORD_FORMATS[name]
    assert essentials(read(tmp_path / f"A{suffix.upper()}", make(PAPERS))) == essentials(PAPERS)


@pytest.mark.parametrize("name", TEXT_FORMATS)
@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("gb18030", "\r")]
)
def test_content_tells_the_format_in_any_encoding(tmp_path, name, encoding, line_end):
    text = "\n" + RECORD_FORMATS[name][1](PAPERS).replace("\r\n", "\n")
    content = text.replace("\n", line_end).encode(encoding)
    assert essentials(read(tmp_path / "export.txt", content)) == essentials(PAPERS)


@pytest.mark.parametrize("name", TEXT_FORMATS)
def test_gzip_on_standard_input(monkeypatch, name):
    content = gzip.compress(RECORD_FORMATS[name][1](PAPERS).encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert essentials(read_documents(["-"])) == essentials(PAPERS)


@pytest.mark.parametrize("name", DOCUMENT_FORMATS)
def test_running_text_comes_back(tmp_path, name):
    suffix, make = DOCUMENT_FORMATS[name]
    given = Document(title="Heading", text="Some words & more.")
    [document] = read(tmp_path / f"file{suffix}", make([given]), reader=name)
    assert document.text.endswith(given.text)
    assert document.title == {"text": "file", "lines": ""}.get(name, "Heading")


@pytest.mark.parametrize("name", [*RECORD_FORMATS, *DOCUMENT_FORMATS])
def test_noise_is_reported(tmp_path, name):
    documents, problems = attempt(tmp_path / "noise", bytes(range(256)) * 8, reader=name)
    assert not documents
    assert "noise" in problems
