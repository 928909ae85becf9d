import json

import pytest

from searchclust import Document
from searchclust.reading import Report
from tests.read_back import attempt, read

RECORDS = [{"id": 1, "title": "A", "body": "one"}, {"id": 2, "title": "B", "body": "two"}]
BARE = {str(r["id"]): {"title": r["title"], "body": r["body"]} for r in RECORDS}
SOLR = [{"id": r["id"], "title_t": [r["title"]], "_version_": 7} for r in RECORDS]
MARKED = {id_: {"body": [f"<em>{r['body']}</em>"]} for id_, r in BARE.items()}


@pytest.mark.parametrize(
    "value",
    [
        RECORDS,
        BARE,
        {"title": "My list", "documents": RECORDS},
        {"payload": {"papers": RECORDS}, "count": 2},
        {"took": 1, "hits": {"hits": [{"_id": k, "_source": v} for k, v in BARE.items()]}},
        {
            "hits": {
                "hits": [
                    {
                        "_id": k,
                        "_score": 1,
                        "fields": {"title": [v["title"]]},
                        "highlight": MARKED[k],
                    }
                    for k, v in BARE.items()
                ]
            }
        },
        {"responseHeader": {}, "response": {"docs": SOLR}, "highlighting": MARKED},
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_records_are_found_in_their_wrappings(tmp_path, value, indent):
    documents = read(tmp_path / "a.json", json.dumps(value, indent=indent))
    assert [(d.id, d.title, d.text, d.fields) for d in documents] == [
        ("1", "A", "one", {}),
        ("2", "B", "two", {}),
    ]


def test_one_record_is_not_mistaken_for_a_wrapping(tmp_path):
    [document] = read(tmp_path / "a.json", '{"title": "A", "data": [], "authors": [{"name": "N"}]}')
    assert document.fields == {"data": [], "authors": ["N"]}


def test_an_error_response_is_named(tmp_path):
    assert "no index" in attempt(tmp_path / "a.json", '{"error": "no index", "status": 404}')[1]


def test_bad_lines_are_named_and_the_rest_is_read(tmp_path):
    deep = '{"text": "x", "a": ' + "[" * 150 + "]" * 150 + "}"
    lines = ['{"text": "a", "n": NaN}', "{oops", "", "7", '{"id": 1}', deep, '"\\ud83d b"']
    documents, problems = attempt(tmp_path / "a.jsonl", "\n".join(lines))
    assert [document.text for document in documents] == ["a", "? b"]
    causes = ["2: not valid JSON", "4: neither", "5: no title or text", "6: nested over"]
    assert all(f"line {cause}" in problems for cause in causes)


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_a_bad_first_line_does_not_hide_the_format(tmp_path, name):
    documents, problems = attempt(tmp_path / name, '{"text": "cut\n{"text": "whole"}\n')
    assert [document.text for document in documents] == ["whole"]
    assert "line 1" in problems


def test_a_list_saved_as_json_lines(tmp_path):
    assert len(read(tmp_path / "a.jsonl", json.dumps(RECORDS, indent=1))) == 2


def test_citation_json(tmp_path):
    record = {"title": "T", "author": [{"family": "Author", "given": "A."}], "DOI": "10.1000/x"}
    record |= {"container-title": "Mind", "issued": {"date-parts": [[1950, 10]]}}
    fields = read(tmp_path / "a.json", json.dumps([record]))[0].fields
    wanted = {"authors": ["Author, A."], "venue": "Mind", "year": 1950, "doi": "10.1000/x"}
    assert wanted.items() <= fields.items()


def test_exported_documents_come_back_exactly(tmp_path):
    paper = {"doi": "10.1000/x", "year": "2019-03", "author": "A; B", "abstract": "", "n": None}
    documents = [
        Document("a", " Same\n", "", None, paper),
        Document("b", " Same\n", "", "u", paper),
        Document("c", fields={"title": "inner", "fields": {"x": 1}}),
    ]
    content = "".join(json.dumps(document.to_dict()) + "\n" for document in documents)
    assert [d.to_dict() for d in read(tmp_path / "a.jsonl", content)] == [
        d.to_dict() for d in documents
    ]


@pytest.mark.parametrize(
    ("record", "notes"),
    [
        ({"title": "Owls", "text": "They hunt."}, 0),
        (Document("a", "Owls", fields={"journal": "Ibis"}).to_dict(), 0),
        ({"title": "Owls", "body": "They hunt."}, 1),
    ],
)
def test_keys_are_told_only_if_there_was_a_choice(tmp_path, record, notes):
    report = Report()
    assert read(tmp_path / "a.jsonl", json.dumps(record), report=report)
    assert len(report.notes) == notes
