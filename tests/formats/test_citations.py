import pytest

from searchclust import Document
from searchclust.document import Anchor
from searchclust.formats import to_bibtex, to_ris
from tests.read_back import read


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({"venue": "Proceedings of the Third Meeting on Tides"}, "inproceedings"),
        ({"venue": "Proceedings of the National Academy of Sciences"}, "article"),
        ({"venue": "Proceedings of the Tide Society", "type": "JOUR"}, "article"),
        ({"type": "mastersthesis"}, "mastersthesis"),
        ({"type": "Thesis", "genre": "硕士"}, "mastersthesis"),
        ({"type": "THES"}, "phdthesis"),
        ({"type": "Case Reports", "venue": "Sea Notes"}, "article"),
        ({"isbn": "0306406152"}, "book"),
    ],
)
def test_the_type_survives_a_trip_through_ris(tmp_path, fields, kind):
    given = Document("1", "Tides", fields=fields)
    for documents in [given], read(tmp_path / "a.ris", to_ris([given])):
        assert to_bibtex(documents).startswith(f"@{kind}{{")


def test_an_organisation_keeps_its_braces(tmp_path):
    names = "{Météo Marine} and Writer, A."
    [paper] = read(tmp_path / "a.bib", f"@misc{{k, title={{Tides}}, author={{{names}}}}}")
    assert f"author = {{{names}}}" in to_bibtex([paper])
    unmarked = Document(fields={"authors": ["World Tide Organization"]})
    assert "{{World Tide Organization}}" in to_bibtex([unmarked])


def test_a_chinese_paper_has_a_key_in_pinyin():
    paper = Document(title="潮汐发电研究", fields={"authors": ["张三"], "year": 2019})
    assert "{zhang2019chaoxifadian," in to_bibtex([paper])


@pytest.mark.parametrize(("name", "export"), [("a.ris", to_ris), ("a.bib", to_bibtex)])
@pytest.mark.parametrize("keywords", [["Tides, Spring"], ["潮汐", "ebb"]])
def test_keywords_come_back(tmp_path, name, export, keywords):
    [paper] = read(tmp_path / name, export([Document("1", "T", fields={"keywords": keywords})]))
    assert paper.fields["keywords"] == keywords


def test_a_whole_book_is_not_written_as_an_abstract():
    assert "AB" not in to_ris([Document("1", "T", "Page one", anchors=(Anchor(0, 1),))])
