import pytest
from pymarc import record_to_xml

from searchclust import Document
from tests.read_back import attempt, essentials, read
from tests.sample_files import marc_record, oai, oai_record

BOOK = Document("b", "Walden", "A life.", fields={"authors": ["Thoreau, H. D."], "year": 1854})


def test_bibtex_becomes_plain_text(tmp_path):
    content = r"""% Encoding: UTF-8
    @string{mh = "Monatshefte"}
    @Article{g, Title = {{\"U}ber {F}ormal $\alpha$ S{\"a}tze}, Journal = mh # " f{\"u}r Physik",
      Author = {G{\"o}del, Kurt and {Food and Drug Administration} and others}, date = {1931-12},
      abstract = {Up 5% to $3 and $40, at R&D in \emph{vivo}.}, keywords = {logic, proof},
      doi = {https://doi.org/10.1000/a\_b}}"""
    [paper] = read(tmp_path / "a.bib", content)
    assert (paper.title, paper.text) == (
        "Über Formal α Sätze",
        "Up 5% to $3 and $40, at R&D in vivo.",
    )
    assert paper.fields == {
        "type": "article",
        "authors": ["Gödel, Kurt", "Food and Drug Administration"],
        "group_authors": "Food and Drug Administration",
        "year": 1931,
        "venue": "Monatshefte für Physik",
        "keywords": ["logic", "proof"],
        "doi": "10.1000/a_b",
    }


def test_bibtex_survives_repeats_missing_keys_and_a_broken_entry(tmp_path):
    content = (
        "@article{k, title={A}, note={1}, note={2},}@article{k, title={B}}\n"
        "@article{broken, title={Unclosed,\n"
        "@inproceedings{, title={C}, crossref={p}}\n"
        "@proceedings{p, title={P}, booktitle={P}, year=2001}\n"
        "@article{\ntitle={D},\nyear={2002}}\n"
    )
    papers, problems = attempt(tmp_path / "a.bib", content)
    years = {paper.title: paper.fields.get("year") for paper in papers}
    assert years == {"A": None, "B": None, "C": 2001, "P": 2001, "D": 2002}
    assert problems.endswith("line 2: a malformed entry; check its braces and commas")


@pytest.mark.parametrize(
    ("latex", "text"),
    [(r"A \href{http://a}{link}", "A link"), ("US$ rises", "US$ rises"), (r"Half \frac", "Half")],
)
def test_faulty_latex_keeps_its_words(tmp_path, latex, text):
    assert read(tmp_path / "a.bib", f"@misc{{k, title={{{latex}}}}}")[0].title.startswith(text)


def test_bibtex_macros_cannot_explode(tmp_path):
    macros = "".join(f"@string{{m{n + 1} = m{n} # m{n}}}\n" for n in range(60))
    assert "limit" in attempt(tmp_path / "a.bib", macros)[1]


def test_ris_with_a_preamble_older_tags_wrapped_lines_and_no_last_end(tmp_path):
    content = (
        "Provider: A publisher\nContent: text/plain\n\nTY  - JOUR\nT1  - A long\n title\n"
        "A1  - Author, A.\nY1  - 2019/03/01/\nN2\xa0\xa0-\xa0Words.\nKW  - one\ntwo, too\nER  -\n\n"
        "2.\nTY  - JOUR\nAU  - Author, B.\nER  - \nTY  - BOOK\nTI  - Last"
    )
    papers, problems = attempt(tmp_path / "a.txt", content)
    assert essentials(papers) == [
        ("A long title", "Words.", ["Author, A."], 2019),
        ("Last", "", [], None),
    ]
    assert papers[0].fields["keywords"] == ["one", "two, too"]
    assert problems.endswith("line 15: no title or abstract")


def test_medline_headings_and_doi(tmp_path):
    content = "PMID- 7\nTI  - T\nLID - S01 [pii]\nLID - 10.1000/x [doi]\nMH  - *Neoplasms/therapy\n"
    [paper] = read(tmp_path / "a.nbib", content)
    assert (paper.id, paper.fields) == ("7", {"keywords": ["Neoplasms"], "doi": "10.1000/x"})


def test_web_of_science_table_has_bare_quotes(tmp_path):
    content = (
        'PT\tAU\tTI\tID\tAB\tPY\tUT\nJ\tAuthor, A; Author, B\t"Big" data\tX\t"Open\t2019\tWOS:1\t\n'
    )
    [paper] = read(tmp_path / "savedrecs.txt", content.encode("utf-16"))
    assert essentials([paper]) == [('"Big" data', '"Open', ["Author, A", "Author, B"], 2019)]
    assert (paper.id, paper.fields["keywords"]) == ("WOS:1", ["X"])


def test_joined_web_of_science_files(tmp_path):
    content = "\ufeffFN Clarivate\nVR 1.0\nPT J\nAU A, A\n   B, B\nTI Two\n   lines\nER\n\nEF\n"
    papers = read(tmp_path / "a.txt", content + content.replace("Two", "More"))
    assert [(p.title, p.fields["authors"]) for p in papers] == [
        (title, ["A, A", "B, B"]) for title in ("Two lines", "More lines")
    ]


def test_cnki_custom_export(tmp_path):
    record = (
        "SrcDatabase-来源库: 期刊\nTitle-题名: {}\nPubTime-发表时间: 2020-05-01 10:00\nDOI-DOI:\n\n"
    )
    papers = read(tmp_path / "a.txt", record.format("甲") + record.format("乙"))
    assert essentials(papers) == [("甲", "", [], 2020), ("乙", "", [], 2020)]


def test_marc_goes_on_after_a_bad_record(tmp_path):
    good = marc_record(BOOK).as_marc()
    books, problems = attempt(tmp_path / "a.mrc", good + b"\nxxxxx" + good[5:] + good)
    assert essentials(books) == essentials([BOOK, BOOK])
    assert "record 2: not valid MARC" in problems


@pytest.mark.parametrize(
    "wrap", [str, lambda xml: oai(f"<record><metadata>{xml}</metadata></record>")]
)
def test_marcxml(tmp_path, wrap):
    content = wrap(record_to_xml(marc_record(BOOK), namespace=True).decode())
    assert essentials(read(tmp_path / "a.xml", content)) == essentials([BOOK])


@pytest.mark.parametrize(("deleted_on", "left"), [("2021-01-01", 0), ("2019-01-01", 1)])
def test_oai_deletion_applies_to_older_records(tmp_path, deleted_on, left):
    content = oai(oai_record(BOOK, "2020-01-01"), oai_record(BOOK, deleted_on, deleted=True))
    assert len(read(tmp_path / "a.xml", content)) == left


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<!DOCTYPE r [<!ENTITY a "aaaa">]>' + oai("&a;"), "defines entities"),
        (oai("<a>" * 200), "nested over the limit"),
        (oai('<error code="badVerb"/>'), "badVerb"),
        (oai(oai_record(BOOK))[:-40], "not valid XML"),
        ("<settings/>", "format is not one"),
    ],
    ids=range(5),
)
def test_bad_xml_is_refused(tmp_path, content, cause):
    assert cause in attempt(tmp_path / "a.xml", content)[1]
