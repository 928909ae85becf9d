import json

import pytest

from searchclust import Registry, hookimpl
from searchclust.reading import Merge, Paper, Reader, Report, Withdrawn, read_documents
from tests.sample_files import write

TITLE = "A mathematical theory of communication, part one"
PAPER = {"title": TITLE, "year": 1948, "authors": ["Shannon, C."]}
EDITORIAL = PAPER | {"title": "Editorial"}
DOI = {"doi": "10.1000/a"}
BITS = {"abstract": "We count the bits that a noisy channel can carry."}
OWLS = {"abstract": "Barn owls find mice by sound alone."}
WEAVER = {"authors": ["Weaver, W."]}
REPORT = {"title": "Weekly report", "author": "Ann Reed"}


def gather(folder, *files):
    for number, records in enumerate(files):
        write(folder / f"{number}.json", json.dumps(records))
    report = Report()
    return list(read_documents([folder], report=report)), report.merged


@pytest.mark.parametrize(
    "files",
    [
        [[PAPER | DOI], [{"title": "通信的数学理论", "doi": "https://doi.org/10.1000/A"}]],
        [[PAPER | DOI], [PAPER | {"title": TITLE.upper() + ".", "year": "1948-07-01"}]],
        [[EDITORIAL], [EDITORIAL | {"authors": "Claude Shannon"}]],
        [[PAPER | DOI, PAPER | DOI]],
        [[PAPER | BITS], [PAPER | {"abstract": "We count the bits that a noisy …"}]],
        [[PAPER | BITS], [PAPER | {"abstract": "我们计算有噪信道所能传输的比特数。"}]],
        [
            [PAPER | {"venue": "Bell Syst. Tech. J."}],
            [PAPER | {"venue": "The Bell System Technical Journal"}],
        ],
        [[PAPER | DOI], [PAPER | DOI | {"title": TITLE[:38], "year": 1949}]],
        [[PAPER | DOI | BITS], [PAPER | DOI | BITS | {"title": "Eine Theorie der Nachricht"}]],
        [[PAPER | DOI], [PAPER | DOI | {"authors": ["Bell Laboratories"]}]],
        [[PAPER], [PAPER | {"authors": ["香农"]}]],
        [[PAPER | {"authors": ["Jörg O’Müller"]}], [PAPER | {"authors": ["OMUELLER, J"]}]],
        *(
            [[EDITORIAL | {"authors": ["Lü, Xiao-Ming"]}], [EDITORIAL | {"authors": [name]}]]
            for name in ["Lu XM", "LU, X", "X.-M. Lü", "Xiaoming Lu", "Lu"]
        ),
    ],
)
def test_one_paper(tmp_path, files):
    documents, merged = gather(tmp_path, *files)
    assert (len(documents), merged) == (1, 1)


@pytest.mark.parametrize(
    "files",
    [
        [[PAPER], [PAPER | {"year": 1949}]],
        [[PAPER | DOI], [PAPER | {"doi": "10.1000/b"}]],
        [[EDITORIAL], [EDITORIAL | {"authors": ["Weaver, W."]}]],
        [[PAPER | {"title": "Learning C"}], [PAPER | {"title": "Learning C++"}]],
        [[PAPER, PAPER | {"volume": 2}]],
        [[PAPER | BITS], [PAPER | OWLS]],
        [[PAPER], [PAPER | WEAVER]],
        [[PAPER | {"venue": "Ibis"}], [PAPER | {"venue": "Radio News"}]],
        [[PAPER | {"pages": "1-9"}], [PAPER | {"pages": "40-52"}]],
        [[PAPER | DOI | BITS], [PAPER | DOI | OWLS | {"title": "How owls hunt"}]],
        [[PAPER | DOI], [PAPER | DOI | {"title": "How owls hunt"}]],
        [[PAPER | DOI | {"title": TITLE + "-A"}], [PAPER | DOI | {"title": TITLE + "-B"}]],
        [[EDITORIAL | DOI], [EDITORIAL | DOI | WEAVER]],
        [[EDITORIAL | {"authors": ["Ann Reed"]}], [EDITORIAL | {"authors": ["Ann Rowe"]}]],
        [[EDITORIAL | {"authors": ["Reed, Ann"]}], [EDITORIAL | {"authors": ["Reed, Bo"]}]],
        [[EDITORIAL], [EDITORIAL | {"authors": []}]],
        [[EDITORIAL | {"venue": "Ibis"}], [EDITORIAL | {"venue": "Radio News"}]],
        [
            [REPORT | {"date": "2020-01-06", "body": text}]
            for text in ("Sales rose.", "Sales fell.")
        ],
        [[REPORT | {"date": day, "body": "No news."}] for day in ("2020-01-06", "2020-01-13")],
        [[REPORT | {"date": day, "body": "No news."}] for day in ("2020-01-06", "2020-06-01")],
        [[PAPER | DOI, EDITORIAL | DOI]],
        [[PAPER | DOI | {"text": "one passage"}, PAPER | DOI | {"text": "another"}]],
        [[PAPER | DOI | {"id": n, "text": "the user's own"}] for n in (1, 2)],
    ],
)
def test_two_papers(tmp_path, files):
    documents, merged = gather(tmp_path, *files)
    assert (len(documents), merged) == (2, 0)


def test_a_merged_paper_has_the_best_of_each_record(tmp_path):
    first, second = {"keywords": ["noise"]}, {"abstract": "Bits.", "keywords": ["entropy"]}
    [paper], _ = gather(tmp_path, [PAPER | first], [PAPER | second | DOI])
    assert (paper.text, paper.fields["doi"]) == ("Bits.", DOI["doi"])
    assert paper.fields["keywords"] == ["noise", "entropy"]


def test_a_merge_discards_no_text(tmp_path):
    notes = [PAPER | DOI | {"shelf": shelf} for shelf in ("north", "south")]
    longer = {"abstract": BITS["abstract"] + " Codes come close to that limit."}
    other = {"title": "通信的数学理论", "abstract": BITS["abstract"] + " Owls agree."}
    [paper], _ = gather(tmp_path, notes, [PAPER | DOI | longer], [PAPER | DOI | other])
    assert paper.text == f"{longer['abstract']}\n\nOwls agree.\n\n通信的数学理论"
    assert paper.fields["shelf"] == ["north", "south"]


@pytest.mark.parametrize(
    ("first", "second"),
    [("Not very useful", "very useful"), ("Bits beat owls, they say.", "They say owls beat bits.")],
)
def test_a_note_is_kept_though_another_has_all_its_words(tmp_path, first, second):
    [paper], _ = gather(tmp_path, *([PAPER | DOI | {"abstract": note}] for note in (first, second)))
    assert first in paper.text and second in paper.text


def test_a_bare_record_that_fits_two_papers_joins_neither(tmp_path):
    bare = PAPER | {"authors": [], "abstract": ""}
    assert len(gather(tmp_path, [bare], [PAPER | BITS], [PAPER | WEAVER | OWLS])[0]) == 3


def test_merges_are_listed_and_can_be_turned_off(tmp_path):
    gather(tmp_path, [PAPER | {"key": "a"}], [PAPER | {"key": "b"}])
    report = Report()
    list(read_documents([tmp_path], report=report))
    records = [(str(tmp_path / "0.json"), "a"), (str(tmp_path / "1.json"), "b")]
    assert report.merges == [Merge("a", TITLE, records)]
    assert [d.id for d in read_documents([tmp_path], merge=False)] == ["a", "b"]


def catalogue(folder, *files):
    """The titles that are left of files of (id, title, datestamp, is deleted)."""

    def read(source):
        for id_, title, datestamp, is_deleted in json.loads(source.text()):
            fields = {"datestamp": datestamp} if datestamp else {}
            yield (
                Withdrawn(id_, datestamp, title) if is_deleted else Paper(id_, title, fields=fields)
            )

    class Plugin:
        @hookimpl
        def searchclust_readers(self):
            return [Reader("catalogue", read, (".cat",))]

    plugins = Registry()
    plugins.register(Plugin())
    for number, records in enumerate(files):
        write(folder / f"{number}.cat", json.dumps(records))
    return [document.title for document in read_documents([folder], plugins=plugins)]


@pytest.mark.parametrize(
    ("second", "left"),
    [
        (("1", "Owls", "2021", True), []),
        (("1", "", "", True), []),
        (("1", "Owls", "2019", True), ["Owls"]),
        (("1", "Otters", "2021", True), ["Owls"]),
        (("1", "OWLS", "2021", False), ["OWLS"]),
        (("1", "Otters", "2021", False), ["Owls", "Otters"]),
    ],
)
def test_a_number_replaces_or_deletes_only_its_own_catalogue_s_record(tmp_path, second, left):
    first = "1", "Owls", "2020", False
    assert catalogue(tmp_path / "apart", [first], [second]) == left
    assert catalogue(tmp_path / "together", [first, second]) == left
