import csv
import io

import pytest

import searchclust
from searchclust import Document
from searchclust.formats import to_bibtex, to_csv, to_ris
from tests.read_back import read

FIELDS = {"authors": ["Author, Å.", "Food and Drug Administration"], "year": 2019, "venue": "学报"}
FIELDS |= {"keywords": ["Carcinoma, Ductal", "C#"], "doi": "10.1000/a_b", "pages": "1-9"}
AWKWARD = r"100% of {x_1} } costs $5 & ~2^3 \input ER  - @book{"


def rows(documents):
    result = searchclust.cluster(documents, algorithm="kmeans")
    text = to_csv(result)
    assert text.startswith("\ufeff")
    return result, list(csv.DictReader(io.StringIO(text[1:])))


def test_csv_has_every_hit_with_its_folder_and_fields():
    topics = ["jungle cats hunt prey", "sports cars race engines", "苹果手机发布"]
    result, table = rows([{"id": n, "title": topics[n % 3], "tags": ["a", n]} for n in range(12)])
    assert {(row["id"], row["title"], row["tags"]) for row in table} == {
        (str(n), topics[n % 3], f"a; {n}") for n in range(12)
    }
    assert {row["label"] for row in table} - {"Other"} == {f.label for f in result.folders}


@pytest.mark.parametrize("formula", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t =1", "＝1"])
def test_csv_holds_no_formula(formula):
    _, [row] = rows([{"title": formula, formula: formula, "change": -1.5}])
    assert row["title"] == row[f"'{formula.strip()}"] == f"'{formula.strip()}"
    assert row["change"] == "-1.5"


@pytest.mark.parametrize(("name", "export"), [("a.ris", to_ris), ("a.bib", to_bibtex)])
def test_citations_read_back(tmp_path, name, export):
    given = Document(
        "1", "聚类 研究", AWKWARD.replace("ER", "\nER"), "http://example.org/a_b%20c", FIELDS
    )
    first, second = read(tmp_path / name, export([given, Document("2", "Bare")]))
    assert (first.title, first.url, second.title) == (given.title, given.url, "Bare")
    assert first.text.split() == AWKWARD.split()
    assert FIELDS.items() <= first.fields.items()


def test_bibtex_keys_are_distinct_and_types_are_kept():
    fields = {"authors": ["Kurt Gödel"], "year": 1931, "type": "CONF", "venue": "V"}
    text = to_bibtex([Document(title="On formal systems", fields=fields)] * 2)
    assert "@inproceedings{godel1931formal," in text
    assert "@inproceedings{godel1931formal-2," in text
    assert "booktitle = {V}" in text
