"""A document's page, and the links that lead into it."""

import re

import pytest

import searchclust
from searchclust import Anchor, Document
from searchclust.web.pages.citing import citation
from searchclust.web.pages.reading import Reading, joined
from tests.web.browsing import Page

PAPER = Document(
    "p1",
    'Bees & "Wasps"?',
    "An abstract.",
    fields={
        "authors": ["Ann Orde", "Bo Li"],
        "year": 2019,
        "venue": "Orchard Letters",
        "volume": 4,
        "issue": 2,
        "pages": "10--19",
        "doi": "10.1234/bees",
    },
)


@pytest.fixture
def reader(connect, shelf):
    return connect(shelf)


def test_a_hit_leads_to_its_best_passage_and_that_page_of_the_pdf(reader):
    hits = Page(reader, "/?q=heron eel&match=all")
    assert hits.all("//a[@class='place']/text()")[0] == "Page 40"
    page = hits.open(hits.all("//h3/a/@href")[0])
    assert page.text("//*[@id='match']") == "heron"
    assert page.all("//*[@id='match']/../preceding-sibling::h2[1]/text()") == ["Page 40"]
    assert page.all("//iframe/@src")[0].startswith("original?id=almanac.pdf#page=40&")
    pdf = page.follow("Open the PDF at page 40").reply
    assert pdf.headers["content-type"] == "application/pdf"
    assert pdf.headers["content-disposition"].startswith("inline")


def test_stepping_reaches_every_match_however_long_the_text(reader):
    page, pages = Page(reader, "/document?id=almanac.pdf&q=herons&at=0"), []
    while page.all("//a[@id='match-on']"):
        page = page.follow("Next match")
        pages += page.all("//a[@id='pdf']/@href")
        assert len(page.reply.text) < 80_000
    assert [href.rpartition("=")[2] for href in pages][-3:] == ["40", "40", "79"]
    assert "Match 4 of 4" in page.text()
    assert "Match 3 of 4" in page.follow("Previous match").text()


def test_passages_are_hits_on_request(reader):
    page = Page(reader, "/?q=heron&match=all").follow("Group passages instead")
    assert sorted(page.all("//a[@class='place']/text()")) == ["Page 2", "Page 40", "Page 79"]
    for href in page.all("//h3/a/@href"):
        assert page.open(href).text("//*[@id='match']") == "heron"


@pytest.mark.parametrize(
    "address",
    [
        "/?q=heron",
        "/?q=heron&view=map&passages=true",
        "/download?q=heron&format=csv",
        "/download?q=heron&format=html",
        "/download?q=heron&format=ris",
        "/download?q=heron&format=bibtex",
        "/document?id=almanac.pdf&q=heron",
        "/api/search?q=heron",
        "/api/search?q=heron&passages=true",
        "/api/similar?text=a heron in the shallows",
        "/api/document?id=untitled&similar=3",
        "/api/browse",
    ],
)
def test_no_path_of_the_server_reaches_a_client(reader, shelf, address):
    text = reader.get(address).raise_for_status().text
    assert "file:/" not in text
    assert str(shelf.parent) not in text


def test_a_passages_link_in_the_api_leads_into_the_site(reader):
    [hit] = reader.get("/api/search?q=heron eel&match=all").json()["hits"]
    page = Page(reader, "/api/search?q=heron").open(hit["passages"][0]["url"])
    assert "Open the PDF at page 40" in page.text()


def test_a_record_without_a_title_is_headed_by_its_opening_words_marked(reader):
    hits = Page(reader, "/?q=eel travel&match=all")
    for page, path in ((hits, "//h3"), (hits.follow("Eels travel far."), "//h1")):
        assert page.all(f"{path}//mark/text()") == ["Eels", "travel"]


@pytest.mark.parametrize("text", ["word " * 30_000, "字" * 100_000, "a line\n" * 20_000, ""])
def test_the_parts_of_a_text_are_all_of_it(text):
    anchors = tuple(Anchor(start, start // 7001 + 1) for start in range(0, len(text), 7001))
    document = Document(text=text, anchors=anchors)
    matches = [(start, start + 9) for start in range(29_995, len(text) - 9, 15_000)]
    parts = [Reading(document, matches, at) for at in Reading(document, [], 0).part_starts]
    html = "".join(section.text for part in parts for section in part.sections())
    assert re.sub("<[^>]*>", "", html) == text


def test_neighbouring_words_are_one_match():
    assert joined("wild bees, and bees", [(0, 4), (5, 9), (15, 19)]) == [(0, 9), (15, 19)]


def test_a_document_links_to_its_topic(client):
    page = Page(client, "/document?id=baking-1")
    topic = page.open(page.all("//dd[@id='topic']/a/@href")[-1])
    assert "baking-1" in [row["id"] for row in topic.rows]


def test_a_paper_can_be_cited(connect, tmp_path):
    with searchclust.open(tmp_path / "papers", create=True) as index:
        index.add([PAPER])
    page = Page(connect(tmp_path / "papers"), "/document?id=p1")
    assert page.text("//*[@id='citation']") == (
        'Ann Orde, Bo Li (2019). Bees & "Wasps"? Orchard Letters, 4(2), 10--19. '
        "https://doi.org/10.1234/bees"
    )
    tags = [(meta.get("name"), meta.get("content")) for meta in page.all("//meta")]
    assert {
        ("citation_title", PAPER.title),
        ("citation_author", "Ann Orde"),
        ("citation_author", "Bo Li"),
        ("citation_publication_date", "2019"),
        ("citation_journal_title", "Orchard Letters"),
        ("citation_lastpage", "19"),
        ("citation_doi", "10.1234/bees"),
    } <= set(tags)
    assert "DO  - 10.1234/bees" in page.follow("RIS").reply.text


def test_a_citation_needs_no_author():
    assert citation(Document(title="Minutes", fields={"year": 2020})) == "Minutes (2020)."
