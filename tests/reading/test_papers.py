import json

import pytest

from searchclust.reading import Report, read_documents
from tests.sample_files import write

TITLE = "A mathematical theory of communication, part one"
PAPER = {"title": TITLE, "year": 1948, "authors": ["Shannon, C."]}
EDITORIAL = PAPER | {"title": "Editorial"}
DOI = {"doi": "10.1000/a"}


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
