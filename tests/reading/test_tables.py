import datetime

import pytest

from searchclust.errors import OptionError
from searchclust.reading import Report
from searchclust.reading.tables import row_documents
from tests.read_back import attempt, essentials, read
from tests.sample_files import xlsx

CLEAN = 'id,title,text,year,Cited by\n1,Cats,"Purr, and\nsleep",2019,3\n2,Dogs,Bark,2020,\n'
HEADER = ["id", "title", "text", "year", "Cited by"]
EXPECTED = [
    {
        "id": "1",
        "title": "Cats",
        "text": "Purr, and\nsleep",
        "url": None,
        "year": 2019,
        "cited_by": "3",
    },
    {"id": "2", "title": "Dogs", "text": "Bark", "url": None, "year": 2020},
]


def separated(separator):
    return CLEAN.replace(",", separator).replace(f"Purr{separator}", "Purr,")


@pytest.mark.parametrize(
    "content",
    [
        *map(separated, [",", ";", "\t", "|", ", "]),
        "sep=;\n" + separated(";"),
        "Title\nExported on 1 March, 2020\n\n" + CLEAN,
        CLEAN.replace("id,title,text,year,Cited by", " ID ,TITLE,Text,YEAR,CITED BY"),
        CLEAN.replace("id,title,text,year", "编号,Title-题名,正文,發表年份"),
        CLEAN.replace("3\n", "3\n\n,,,,\n" + ",".join(HEADER) + "\n"),
        CLEAN.replace("2019", "2019-03-01").replace("2020,", "2020.0"),
        CLEAN.replace("\n1,", "\n1.0,"),
        f"```csv\n{CLEAN}```\n",
        CLEAN + ",Total,,4039,3\n",
        CLEAN.replace("2019", "２０１９").replace("Cats", "\x1b[32mCats\x1b[0m\0"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
    ],
)
def test_variations_give_the_same_documents(tmp_path, content):
    assert [document.to_dict() for document in read(tmp_path / "a.csv", content)] == EXPECTED


def test_spreadsheets_give_the_same_documents(tmp_path):
    first = [1, "Cats", "Purr, and\nsleep", datetime.date(2019, 3, 1), 3.0]
    content = xlsx(
        A=[["My pets"], [], HEADER, first],
        Empty=[],
        Notes=[["Exported on 1 March"], ["by a database"]],
        B=[HEADER, [2, "Dogs", "Bark", 2020]],
    )
    assert [document.to_dict() for document in read(tmp_path / "a.xlsx", content)] == EXPECTED


def test_a_web_page_saved_as_xls(tmp_path):
    content = "<table><tr><td>Title-题名<td>Author-作者<tr><td>聚类<td>作者甲;作者乙;</table>"
    assert essentials(read(tmp_path / "a.xls", content)) == [
        ("聚类", "", ["作者甲", "作者乙"], None)
    ]


@pytest.mark.parametrize(
    "header",
    [
        "Document Title,Abstract,Authors,Publication Year,Publication Title",
        "Article Title,Abstract,Author Full Names,Publication Year,Source Title",
        "Title,Abstract,Author/s,Date Published,Source Title",
        "Title,Abstract Note,Author,PubYear,Journal/Book",
        "dc.title,dc.description.abstract,dc.contributor.author,dc.date.issued,dc.source",
        "篇名,摘要,作者,发表时间,刊名",
    ],
)
def test_databases_names_are_known(tmp_path, header):
    [paper] = read(tmp_path / "a.csv", f"{header}\nT,Words,Author A; Author B,2019,Mind\n")
    assert essentials([paper]) == [("T", "Words", ["Author A", "Author B"], 2019)]
    assert paper.fields["venue"] == "Mind"


def test_a_bad_row_harms_only_itself(tmp_path):
    content = 'id,title,text\n1,"Open,a,b\n2,B,b\n3,C,c,extra\n4,,\n5,"E",e\n6,"Big" cats,f\n'
    documents, problems = attempt(tmp_path / "a.csv", content)
    assert [document.title for document in documents] == ["B", "E", '"Big" cats']
    causes = ["2: a quotation mark", "4: 4 cells under 3", "5: no title or text"]
    assert all(f"row {cause}" in problems for cause in causes)


def test_the_choice_of_columns_is_told_and_can_be_overridden(tmp_path):
    content, report = "Code,Question,Answer\nq1,Why?,Because it is so\n", Report()
    assert read(tmp_path / "a.csv", content, report=report)[0].text == "Because it is so"
    assert report.notes[0].endswith('text from "Answer"')
    [document] = read(
        tmp_path / "a.csv", content, columns={"id": "code", "text": "Question,ANSWER"}
    )
    assert (document.id, document.text) == ("q1", "Why?\nBecause it is so")


def test_a_wrong_column_or_role_is_named(tmp_path):
    assert "no column 'bdy'" in attempt(tmp_path / "a.csv", CLEAN, columns={"text": "bdy"})[1]
    with pytest.raises(OptionError, match="colour"):
        read(tmp_path / "a.csv", CLEAN, columns={"colour": "text"})


def test_a_table_without_a_header_keeps_its_first_row(tmp_path):
    documents = read(tmp_path / "a.csv", "1,Cats purr\n2,Dogs bark\n")
    assert [document.text for document in documents] == ["Cats purr", "Dogs bark"]


def test_a_header_may_leave_the_row_numbers_unnamed(tmp_path):
    documents = read(tmp_path / "a.csv", ",review,label\n0,Great film,1\n1,Bad,0\n")
    assert [document.text for document in documents] == ["Great film", "Bad"]


def test_a_year_that_is_none_stays_as_written(tmp_path):
    assert read(tmp_path / "a.csv", "title,year\nA,in press\n")[0].fields == {"year": "in press"}


@pytest.mark.parametrize("header", ["Question,Answer", "问题,回答"])
def test_a_question_is_the_title_of_its_answer(tmp_path, header):
    [document] = read(tmp_path / "a.csv", f"{header}\nWhen does the café open?,At nine\n")
    assert (document.title, document.text) == ("When does the café open?", "At nine")


def test_a_passage_stays_the_text_beside_a_question_about_it(tmp_path):
    [document] = read(tmp_path / "a.csv", "question,answer,passage\nWhen?,Nine,It opens at nine\n")
    assert document.text == "It opens at nine"


@pytest.mark.parametrize(
    ("header", "row", "text"),
    [
        ("Title,Author,Review", "Emma,Austen,Loved it", "Loved it"),
        ("Title,Author,Comments", "Emma,Austen,12", ""),
        ("Title,Author,Plot", "Emma,Austen," + "word " * 8, ("word " * 8).strip()),
        ("Title,Pros,Cons", f"Kettle,{'a ' * 9},{'b ' * 8}", f"{'a ' * 8}a\n{'b ' * 7}b"),
        ("Title,Author,Affiliations", "Tides,Writer," + "word " * 8, ""),
    ],
)
def test_prose_is_searched_whatever_its_column_is_called(tmp_path, header, row, text):
    assert read(tmp_path / "a.csv", f"{header}\n{row}\n")[0].text == text


def test_short_prose_is_searched_but_names_and_categories_stay_fields(tmp_path):
    rows = ["Title,Verdict,Status,Shop", "Kettle,Boils fast but leaks,to be sent back,Big Tin Co"]
    rows.append("Toaster,Burns bread,to be sent back,Old Iron Works Ltd")
    kettle, toaster = read(tmp_path / "a.csv", "\n".join(rows))
    assert (kettle.text, toaster.text) == ("Boils fast but leaks", "Burns bread")
    assert kettle.fields == {"status": "to be sent back", "shop": "Big Tin Co"}


@pytest.mark.parametrize("line_end", ["\n", "\n\n"])
def test_values_that_look_like_names_are_no_header(tmp_path, line_end):
    rows = ["Old,New,Why", "a,b,kept as is", "title,url,moved there", "c,d,dropped at last"]
    assert len(read(tmp_path / "a.csv", line_end.join(rows))) == 3


@pytest.mark.parametrize("preamble", ["Search:,cats", "Database,Pets\n", "Column1,Column2"])
def test_a_preamble_may_be_as_wide_as_the_table(tmp_path, preamble):
    [document] = read(tmp_path / "a.csv", f"{preamble}\ntitle,text\nCats,Purr\n")
    assert (document.title, document.text) == ("Cats", "Purr")


def test_rows_of_python_values_give_a_document_each():
    rows = [(7.0, "Cats", float("nan"), ["A", "B"], 3), (None, None, None, None, 0)]
    first, empty = row_documents(["ID", "Title", "Abstract", "Authors", "Cited by"], rows)
    assert (first.id, first.title, first.text) == ("7", "Cats", "")
    assert first.fields == {"authors": ["A", "B"], "cited_by": 3}
    assert (empty.title, empty.fields) == ("", {"cited_by": 0})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Term,Meaning\nNeap,A weak tide\nEbb,A falling tide"),
        ("a.csv", "Code,Term,Description\nt1,Neap,A weak tide\nt2,Ebb,A falling tide"),
        (
            "a.jsonl",
            '{"term":"Neap","meaning":"A weak tide"}\n{"term":"Ebb","meaning":"A falling tide"}',
        ),
    ],
)
def test_a_term_is_the_title_of_its_meaning(tmp_path, name, content):
    neap, ebb = read(tmp_path / name, content)
    assert (neap.title, neap.text, ebb.title) == ("Neap", "A weak tide", "Ebb")
    assert neap.fields["term"] == "Neap"


@pytest.mark.parametrize(
    ("column", "values"),
    [("Shop", ["Ace", "Ace", "Best"]), ("Ref", ["a1", "a2", "a3"]), ("Label", ["good", "bad"])],
)
def test_categories_and_codes_are_no_titles(tmp_path, column, values):
    rows = [f"{column},Text", *(f"{value},Words {n}" for n, value in enumerate(values))]
    assert {document.title for document in read(tmp_path / "a.csv", "\n".join(rows))} == {""}
