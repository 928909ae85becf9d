"""Records as scholarly services and library catalogues deliver them."""

import json

import pytest
from pymarc import Field, Record, Subfield

from searchclust import Document
from tests.read_back import attempt, essentials, read
from tests.sample_files import oai, oai_record

TITLE, TEXT, DOI = "Tides of the north", "Tides rise and tides fall.", "10.1000/t1"
OPENALEX = {
    "id": "https://openalex.org/W7",
    "doi": f"https://doi.org/{DOI}",
    "title": TITLE,
    "publication_year": 1999,
    "primary_location": {"source": {"display_name": "Sea Notes"}},
    "authorships": [{"author": {"display_name": "Writer, A."}, "institutions": []}],
    "abstract_inverted_index": {"fall.": [4], "Tides": [0], "rise": [1], "and": [2], "tides": [3]},
}
CROSSREF = {
    "DOI": DOI,
    "title": ["Tides of the <i>north</i>"],
    "container-title": ["Sea Notes"],
    "source": "Crossref",
    "author": [{"family": "Writer", "given": "A."}],
    "issued": {"date-parts": [[1999, 5]]},
    "abstract": f"<jats:title>Abstract</jats:title><jats:p>{TEXT}</jats:p>",
    "reference": [{"key": "1", "title": "Another"}, {"key": "2", "title": "A third"}],
}
IEEE = {
    "doi": DOI,
    "title": TITLE,
    "abstract": TEXT,
    "publication_title": "Sea Notes",
    "publication_year": "1999",
    "authors": {"authors": [{"full_name": "Writer, A.", "author_order": 1}]},
    "index_terms": {"author_terms": {"terms": ["tides"]}},
}
SCOPUS = {
    "@_fa": "true",
    "link": [{"@ref": "self", "@href": "http://a"}, {"@ref": "scopus", "@href": "http://b"}],
    "dc:title": TITLE,
    "dc:creator": "Writer A.",
    "dc:description": TEXT,
    "prism:publicationName": "Sea Notes",
    "prism:coverDate": "1999-05-01",
    "prism:doi": DOI,
    "author": [{"authname": "Writer A.", "surname": "Writer", "given-name": "A."}],
}
PUBMED = f"""<?xml version="1.0"?><!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD" "pubmed.dtd">
<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>7</PMID><Article><Journal><JournalIssue>
<PubDate><MedlineDate>1999 May-Jun</MedlineDate></PubDate></JournalIssue><Title>Sea Notes</Title>
</Journal><ArticleTitle>Tides of the <i>north</i></ArticleTitle><Abstract><AbstractText>{TEXT}
</AbstractText></Abstract><AuthorList><Author><LastName>Writer</LastName><ForeName>A.</ForeName>
</Author></AuthorList></Article></MedlineCitation><PubmedData><ReferenceList><Reference>
<ArticleIdList><ArticleId IdType="doi">10.1000/cited</ArticleId></ArticleIdList></Reference>
</ReferenceList><ArticleIdList><ArticleId IdType="doi">{DOI}</ArticleId></ArticleIdList>
</PubmedData></PubmedArticle></PubmedArticleSet>"""
JATS = f"""<!DOCTYPE article PUBLIC "-//NLM//DTD JATS" "jats.dtd"><article><front><journal-meta>
<journal-title>Sea&nbsp;Notes</journal-title></journal-meta><article-meta>
<article-id pub-id-type="doi">{DOI}</article-id><title-group><article-title>{TITLE}</article-title>
</title-group><contrib-group><contrib contrib-type="author"><name><surname>Writer</surname>
<given-names>A.</given-names></name></contrib><contrib contrib-type="editor"><name><surname>Editor
</surname></name></contrib></contrib-group><pub-date><year>1999</year></pub-date>
<abstract abstract-type="teaser"><p>Look!</p></abstract><abstract><p>{TEXT}</p></abstract>
</article-meta></front></article>"""
ARXIV = f"""<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom">
<title>A query</title><entry><updated>2001-01-01</updated><published>1999-05-01</published>
<title>Tides of
  the north</title><summary>{TEXT}</summary><author><name>Writer, A.</name></author>
<arxiv:doi>{DOI}</arxiv:doi><arxiv:journal_ref>Sea Notes</arxiv:journal_ref></entry></feed>"""
MODS = f"""<mods xmlns="http://www.loc.gov/mods/v3"><titleInfo type="abbreviated"><title>Tides
</title></titleInfo><titleInfo><title>{TITLE}</title></titleInfo><name><namePart type="given">A.
</namePart><namePart type="family">Writer</namePart></name><abstract>{TEXT}</abstract>
<identifier type="doi">{DOI}</identifier><relatedItem type="host"><titleInfo><title>Sea Notes
</title></titleInfo><part><date>1999-05</date></part></relatedItem></mods>"""
OVID_LONG = f"""Database: Embase <1974 to 2020>\nSearch Strategy:\n1     tides.mp. (1)\n
<1>\nAuthors\n  Writer, A.\nTitle\n  {TITLE} [Review]
Source\n  Sea Notes. 3(1):2001-2009, 1999 May.
Abstract\n  Tides rise and\n  tides fall.\nDigital Object Identifier\n  https://dx.doi.org/{DOI}\n"""
OVID_SHORT = f"""<1. >\nVN  - Ovid Technologies\nAU  - Writer, A. [Author; Reprint Author]
TI  - {TITLE}\nSO  - Sea Notes. 3(1):1-9, May 15, 1999.\nAB  - {TEXT}\nDO  - {DOI}\n"""


def row(header, separator=","):
    cells = (TITLE, TEXT, '"Writer,A."', "1999", "Sea Notes", DOI)
    return f"{header}\n{separator.join(cells)}\n"


FILES = {
    "openalex.json": json.dumps({"meta": {"count": 1}, "results": [OPENALEX]}),
    "openalex.jsonl": json.dumps(OPENALEX),
    "crossref.json": json.dumps({"status": "ok", "message": {"items": [CROSSREF]}}),
    "one-work.json": json.dumps({"status": "ok", "message": CROSSREF}),
    "ieee.json": json.dumps({"total_records": 1, "articles": [IEEE]}),
    "scopus.json": json.dumps({"search-results": {"link": SCOPUS["link"], "entry": [SCOPUS]}}),
    "pubmed.xml": PUBMED,
    "jats.xml": JATS,
    "arxiv.xml": ARXIV,
    "mods.xml": MODS,
    "harvest.xml": oai(f"<record><metadata>{MODS}</metadata></record>"),
    "ovid-long.txt": OVID_LONG,
    "ovid-short.txt": OVID_SHORT,
    "openalex.csv": row(
        "display_name,abstract,authorships.author.display_name,publication_year,"
        "primary_location.source.display_name,doi"
    ),
    "dimensions.csv": row(
        '"About the data"\nTitle,Abstract,Authors,PubYear,Source title/Anthology title,DOI'
    ),
    "refworks.txt": row(
        "Title Primary\tAbstract\tAuthors, Primary\tPub Year\tPeriodical Full\tDOI", "\t"
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_each_service_gives_the_same_paper(tmp_path, name):
    [paper] = read(tmp_path / name, FILES[name])
    assert essentials([paper]) == [(TITLE, TEXT, ["Writer, A."], 1999)]
    assert (paper.fields["venue"], paper.fields["doi"]) == ("Sea Notes", DOI)


def test_a_crossref_book_has_its_subtitle_and_subjects_and_no_venue(tmp_path):
    record = {"DOI": DOI, "title": ["Tides"], "subtitle": ["a guide"], "subject": ["Oceans"]}
    [book] = read(tmp_path / "a.json", json.dumps([record | {"source": "Crossref"}]))
    assert (book.title, book.values("keywords")) == ("Tides: a guide", ["Oceans"])
    assert "venue" not in book.fields


def test_a_jats_article_has_its_full_text(tmp_path):
    body = "<body><sec><title>Method</title><p>Gauges<xref>1</xref> read CO<sub>2</sub>.</p></sec>"
    [paper] = read(tmp_path / "a.nxml", JATS.replace("</front>", f"</front>{body}</body>"))
    assert paper.text == f"{TEXT}\n\nMethod\n\nGauges 1 read CO2."


def test_a_long_xml_file_is_read_across_the_parsers_blocks(tmp_path):
    records = [oai_record(Document(str(n), f"Title {n}", "words " * 90)) for n in range(200)]
    assert len(read(tmp_path / "a.xml", oai(*records))) == 200


def test_pubmed_withdraws_a_citation(tmp_path):
    end = "<DeleteCitation><PMID>7</PMID></DeleteCitation></PubmedArticleSet>"
    assert not read(tmp_path / "a.xml", PUBMED.replace("</PubmedArticleSet>", end))


@pytest.mark.parametrize(
    "value",
    [
        {"links": [{"shown": "true", "rel": "self"}]},
        {"type": "Polygon", "coordinates": [[[1.5, 2.5]] * 1000]},
    ],
)
def test_json_without_words_is_named(tmp_path, value):
    documents, problems = attempt(tmp_path / "a.json", json.dumps(value))
    assert not documents
    assert "no title or text" in problems


def marc(*fields, status="n", encoding="utf-8"):
    """A binary record whose leader says MARC-8. A field is a tag and "$aValue$bValue"."""
    record = Record(to_unicode=False, leader=f"00000{status}am  2200000 a 4500")
    for tag, content in fields:
        content = content.encode(encoding).decode("latin-1")
        subfields = [Subfield(part[0], part[1:]) for part in content.split("$")[1:]]
        record.add_field(Field(tag, subfields=subfields, data=None if subfields else content))
    return record.as_marc()


def test_marc_keeps_original_scripts_subdivisions_and_every_isbn(tmp_path):
    content = marc(
        ("020", "$a0-306-40615-2 (pbk.) :$z9780306406157"),
        ("245", "$6880-01$aChao xi /"),
        ("650", "$aTides$zNorth Sea$xHistory."),
        ("880", "$6245-01$a潮汐 /"),
    )
    [book] = read(tmp_path / "a.mrc", content)
    assert book.title == "Chao xi = 潮汐"
    assert book.fields["keywords"] == ["Tides", "North Sea", "History"]
    assert book.fields["isbn"] == ["0-306-40615-2", "9780306406157"]


@pytest.mark.parametrize(
    ("written", "encoding", "title"),
    [
        ("Приливы северных морей", "cp1251", None),
        ("北方海域的潮汐", "gb18030", None),
        ("Le café des marées", "cp1252", None),
        ("Les mar\xe2ees", "latin-1", "Les marées"),
    ],
)
def test_marc_is_read_in_the_encoding_that_it_really_has(tmp_path, written, encoding, title):
    [book] = read(tmp_path / "a.mrc", marc(("245", f"$a{written}"), encoding=encoding))
    assert book.title == (title or written)


def test_unimarc(tmp_path):
    fields = [("010", "$a2-07-036822-X"), ("200", "$aMarées$eun guide"), ("210", "$d1999")]
    [book] = read(tmp_path / "a.dat", marc(*fields, ("330", "$aFlux"), ("700", "$aNom$bA.")))
    assert essentials([book]) == [("Marées: un guide", "Flux", ["Nom, A."], 1999)]
    assert book.fields["isbn"] == "2-07-036822-X"


IN_JSON = {"leader": "00000nam", "fields": [{"001": "7"}, {"245": {"subfields": [{"a": TITLE}]}}]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps(IN_JSON, indent=1)),
        ("a.json", json.dumps([IN_JSON])),
        ("a.jsonl", json.dumps(IN_JSON)),
        ("a.txt", f"=LDR  00000nam\\\\22\n=001  7\n=245  10$a{TITLE}.\n"),
    ],
)
def test_marc_as_json_and_as_text(tmp_path, name, content):
    assert [(book.id, book.title) for book in read(tmp_path / name, content)] == [("7", TITLE)]


def test_a_marc_record_marked_deleted_removes_the_book(tmp_path):
    first, second = ([("001", id_), ("245", f"$aBook {id_}")] for id_ in "12")
    content = marc(*first) + marc(*second) + marc(*first, status="d")
    assert [book.id for book in read(tmp_path / "a.mrc", content)] == ["2"]


@pytest.mark.parametrize(
    ("lines", "fields"),
    [
        (
            "SN  - 978-0-306-40615-7 (ISBN); 12345679 (ISSN)",
            {"isbn": "978-0-306-40615-7", "issn": "12345679"},
        ),
        ("SN  - TR-12", {"number": "TR-12"}),
        ("M3  - doi:10.1000/t1", {"doi": DOI}),
        ("UR  - https://doi.org/10.1000/t1", {"doi": DOI}),
        ("DO  - １０．１０００／t1", {"doi": DOI}),
        ("AU  - Tide Office,", {"authors": ["Tide Office"], "group_authors": "Tide Office"}),
    ],
)
def test_ris_identifiers_and_groups(tmp_path, lines, fields):
    [paper] = read(tmp_path / "a.ris", f"TY  - BOOK\nTI  - T\n{lines}\nER  - \n")
    assert paper.fields == {"type": "BOOK"} | fields


def test_medline_keeps_a_group_beside_the_people(tmp_path):
    [paper] = read(tmp_path / "a.nbib", "PMID- 7\nTI  - T\nFAU - Writer, A\nCN  - Tide Group\n")
    assert paper.fields["authors"] == ["Writer, A", "Tide Group"]


def test_trec_documents_keep_their_bare_signs(tmp_path):
    record = "<doc>\n<docno> A{} </docno><hl>R&D</hl>\n<text><p>1 < 2</p></text>\n</doc>\n"
    documents = read(tmp_path / "news", record.format(1) + record.format(2))
    assert [(d.id, d.title, d.text) for d in documents] == [
        (i, "R&D", "1 < 2") for i in ("A1", "A2")
    ]
