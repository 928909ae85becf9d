"""Long documents: ranked by their best passage, which a hit can take the reader to."""

import csv
import io
import random

import pytest

from searchclust import Anchor, Document
from searchclust.errors import NotFoundError
from searchclust.formats import to_csv
from searchclust.testing import planted_topics
from tests.command import run

FILLER = "stone river cloud table window garden paper music yellow winter road field".split()  # noqa: SIM905


def filler(words, seed=0):
    return " ".join(random.Random(seed).choices(FILLER, k=words)) + "."


def book(id_, special, pages=60):
    """Pages of filler, some of which start with other text."""
    text, anchors = "", []
    for page in range(1, pages + 1):
        anchors.append(Anchor(len(text), page, f"Part {(page + 9) // 10}", f"page={page}"))
        text += f"{special.get(page, '')} {filler(150, page)}\n\n"
    return Document(
        id_, f"The {id_}", text, f"https://example.org/{id_}.pdf", anchors=tuple(anchors)
    )


@pytest.fixture
def index(open_index):
    index = open_index()
    pages = {
        7: "Otters are shy.",
        23: "Otters crack shellfish with stones. Otters keep a stone to crack shellfish.",
        41: "Shellfish cling to rocks. 水獭吃贝类。",
    }
    scattered = {5: "Otters.", 25: "Crack.", 45: "Shellfish.", 50: "Lichen grows slowly."}
    index.add([book("guide", pages), book("almanac", scattered)])
    index.add([{"id": "note", "text": f"Otters eat shellfish. {filler(100)}"}])
    index.add({"id": f"other{n}", "text": filler(100, n)} for n in range(20))
    return index


def test_a_long_document_neither_drowns_nor_swamps_short_ones(index):
    result = index.find("otters crack shellfish")
    assert [(hit.id, hit.exact) for hit in result.hits] == [
        ("guide", True),
        ("note", False),
        ("almanac", True),
    ]


def test_a_long_document_is_not_lost_behind_many_short_ones(index):
    index.add({"id": f"more{n}", "text": f"otters {filler(140, n)} shellfish"} for n in range(250))
    assert index.find("otters shellfish").hits[0].id == "guide"


def test_a_hit_lists_its_best_passages_and_shows_the_first(index):
    hit = index.find("otters shellfish").hits[0]
    best = hit.passages[0]
    assert (best.page, best.heading) == (23, "Part 3")
    assert {passage.page for passage in hit.passages} == {7, 23, 41}
    assert best.url == "https://example.org/guide.pdf#page=23"
    assert best.text == hit.document.text[best.start : best.end]
    assert [best.text[a:b] for a, b in best.marks] == ["Otters", "shellfish"] * 2
    assert "Otters crack shellfish" in hit.snippet


@pytest.mark.parametrize("query", ["贝类", '"cling to rocks"', "clin*", "cling^2 OR nothing"])
def test_every_kind_of_query_finds_its_page(index, query):
    assert index.find(query).hits[0].passages[0].page == 41


def test_a_phrase_matches_across_pages(open_index):
    index = open_index()
    anchors = [{"start": 0, "page": 1}, {"start": 14, "page": 2}, {"start": 14, "page": 3}]
    index.add([{"id": "a", "text": "We count wild bees in May.", "anchors": anchors}])
    assert index.find('"wild bees"').total == 1
    assert [(p.page, p.text) for p in index.find("May").hits[0].passages] == [(3, "bees in May.")]
    assert index.get("a").to_dict()["anchors"] == anchors


def test_a_passage_without_words_does_not_shift_the_pages(open_index):
    index = open_index()
    anchors = tuple(Anchor(start, page) for page, start in enumerate([0, 7, 11, 16], 1))
    index.add([Document("a", text="Otters --- <br> herons", anchors=anchors)])
    assert index.find("herons").hits[0].passages[0].page == 4


def test_a_short_document_is_its_own_passage(index):
    [passage] = index.find("eat").hits[0].passages
    assert (passage.text, passage.page, passage.url) == (index.get("note").text, None, None)


def test_all_passages_of_a_document_carry_the_marks(index):
    passages = index.passages("guide", "otter")
    assert [p.page for p in passages] == list(range(1, 61))
    assert [p.page for p in passages if p.marks] == [7, 23]


def test_every_output_carries_the_page(index, location):
    result = index.find("lichen")
    assert result.to_dict()["hits"][0]["passages"][0]["page"] == 50
    [row] = csv.DictReader(io.StringIO(to_csv(result)))
    assert (row["page"], row["link"]) == ("50", "https://example.org/almanac.pdf#page=50")
    output = run("search", "lichen", "--index", location).stdout
    assert "page 50 · Part 5 · https://example.org/almanac.pdf#page=50" in output


def test_passages_as_hits(index):
    result = index.find("otters shellfish", passages=True, match="all")
    assert [(hit.passages[0].document_id, hit.passages[0].page) for hit in result.hits] == [
        ("guide", 23),
        ("note", None),
    ]
    assert index.find('"crack shellfish"', passages=True).total == 1
    assert index.find("ott* id:guide", passages=True).total == 2
    assert index.find("id:guide", passages=True).total == 60
    near = index.find("otters shellfish", passages=True, filters={"id": "guide"})
    assert (near.exact, near.total) == (1, 3)


def test_one_book_gives_folders_of_its_parts(open_index):
    index, parts = open_index(), planted_topics()
    starts = [sum(len(part["text"]) + 9 for part in parts[:n]) for n in range(len(parts))]
    text = "".join(f"{part['text']} report\n\n" for part in parts)
    anchors = tuple(Anchor(start, page) for page, start in enumerate(starts, 1))
    index.add([Document("book", "A Book", text, anchors=anchors)])
    result = index.search("report", passages=True)
    topics = [{parts[hit.passages[0].page - 1]["label"] for hit in f.hits} for f in result.folders]
    assert len(topics) >= 3 and all(len(own) == 1 for own in topics)
    ids = [hit.id for hit in result.folders[0].hits]
    assert [hit.id for hit in index.cluster(ids, "report").hits] == ids
    with pytest.raises(NotFoundError, match="no passage"):
        index.cluster(["book#passage-999"])
