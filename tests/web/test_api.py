import json

import msgspec
import pytest

import searchclust
from searchclust.testing import planted_topics
from searchclust.web import api


def plain(result, *arguments):
    return json.loads(json.dumps(result.to_dict(*arguments)))


@pytest.mark.parametrize(
    ("parameters", "keywords"),
    [
        ({}, {}),
        ({"hits": "50", "algorithm": "stc"}, {"hits": 50, "algorithm": "stc"}),
        ({"hits": "all", "max_folders": "2", "_": "7"}, {"hits": "all", "max_folders": 2}),
        ({"algorithm": "kmeans", "option": "k=3"}, {"algorithm": "kmeans", "options": {"k": 3}}),
        ({"refine": "reorganize"}, {"refine": "reorganize"}),
        ({"filter": "year=2005..2009"}, {"filters": {"year": {"from": 2005, "to": 2009}}}),
        ({"filter": ["year=2001", "year=2002"]}, {"filters": {"year": [2001, 2002]}}),
        ({"banned_labels": ["Bank", "Loan"]}, {"banned_labels": ["Bank", "Loan"]}),
        ({"synonyms": "bread=bank"}, {"synonyms": [["bread", "bank"]]}),
        ({"sort": "newest", "hits": "40"}, {"sort": "newest", "hits": 40}),
        ({"within": ["1", "2"], "match": "all"}, {"within": ["1", "2"], "match": "all"}),
        ({"passages": "true"}, {"passages": True}),
        (
            {"filter": "year=2002..2015", "require": ["authors=Author, A.", 'pages=["0..9"]']},
            {
                "filters": [
                    {"year": {"from": 2002, "to": 2015}},
                    {"authors": "Author, A.", "pages": ["0..9"]},
                ]
            },
        ),
    ],
)
def test_search_gives_what_the_library_gives(client, index, parameters, keywords):
    expected = plain(index.search("survey", **keywords))
    assert expected["folders"]
    assert client.get("/api/search", params={"q": "survey", **parameters}).json() == expected
    assert client.post("/api/search", json={"q": "survey", **keywords}).json() == expected


def test_many_hits_are_grouped_and_few_returned(client, index):
    reply = client.get("/api/search?q=survey&offset=10&limit=3").json()
    assert reply == plain(index.search("survey"), slice(10, 13))
    assert (len(reply["hits"]), reply["grouped"]) == (3, 120)


@pytest.mark.parametrize("match", ["auto", "all", "any"])
def test_hits_come_without_folders(client, index, match):
    asked = {"q": "bread crust sugar", "match": match, "folders": "false"}
    reply = client.get("/api/search", params=asked).json()
    assert reply == plain(index.find("bread crust sugar", match=match))
    assert (reply["exact"] == reply["total"]) == (match == "all")


def test_any_text_has_similar_documents(client, index):
    text = "A loaf needs flour and an oven."
    expected = plain(index.similar(text=text, hits=4))
    assert len(expected["hits"]) == 4
    assert client.post("/api/similar", json={"text": text, "hits": 4}).json() == expected
    assert client.get("/api/similar?id=baking-1").json() == plain(index.similar("baking-1"))


def test_a_fields_values_can_be_searched(client):
    reply = client.get("/api/values?field=authors&q=survey&containing=writer 1&limit=3").json()
    assert reply["total"] == 4
    assert reply["values"][0] == {"value": "Writer 1", "count": 10}
    assert len(reply["values"]) == 3


def test_typed_words_are_completed(client):
    [found] = client.get("/api/complete?q=author, b").json()["completions"]
    assert client.get("/api/search", params={"q": found["query"]}).json()["total"] == 40


def test_browsing_takes_filters_and_an_order(client, index):
    wanted = index.browse({"authors": "Author, A."}).folder("1").hits
    reply = client.get("/api/browse?folder=1&filter=authors=Author, A.&sort=oldest").json()
    assert {hit["id"] for hit in reply["hits"]} == {hit.id for hit in wanted}
    assert reply["total"] == reply["facets"]["authors"][0]["count"] == len(wanted)
    years = [hit["fields"]["year"] for hit in reply["hits"]]
    assert years == sorted(years)
    assert client.get("/api/browse?folder=1&filter=year=1066").json()["total"] == 0


def test_every_parameter_and_key_is_described(client):
    schemas = client.get("/openapi.json").json()["components"]["schemas"]
    fields = [
        (name, *each) for name, model in schemas.items() for each in model["properties"].items()
    ]
    assert [(name, key) for name, key, field in fields if not field.get("description")] == []


def test_posted_documents_need_no_index(connect):
    client, documents = connect(), planted_topics("zh")
    reply = client.post("/api/cluster", json={"documents": documents, "query": "报告"})
    assert reply.json() == plain(searchclust.cluster(documents, "报告"))
    assert "no index" in client.get("/api/search?q=x").json()["error"]
    assert "searchclust index" in client.get("/").raise_for_status().text


def test_indexed_documents_are_regrouped_by_id(client, index):
    ids = [f"{topic}-{n}" for topic in ("baking", "banking") for n in range(10)]
    assert client.post("/api/cluster", json={"ids": ids}).json() == plain(index.cluster(ids))


def test_browsing_pages_through_a_topic(client, index):
    root, folders = client.get("/api/browse").json(), index.browse().folders
    assert root["total"] == len(index)
    assert [(f["label"], f["total"]) for f in root["folders"]] == [
        (folder.label, len(folder.hits)) for folder in folders
    ]
    page = client.get("/api/browse?folder=1&offset=2&limit=5").json()
    assert [hit["id"] for hit in page["hits"]] == [hit.id for hit in folders[0].hits[2:7]]


def test_a_document_comes_whole_with_similar_ones(client, index):
    reply = client.get("/api/document", params={"id": "zh/baking-1", "similar": 3}).json()
    assert reply["text"] == index.get("zh/baking-1").text
    assert [hit["fields"]["label"] for hit in reply["similar"]] == ["baking"] * 3


def test_changes_to_the_index_show_at_once(connect, tmp_path):
    client = connect(tmp_path / "later")
    assert client.get("/api/search?q=comet").status_code == 404
    with searchclust.open(tmp_path / "later", create=True) as index:
        for total in (1, 2):
            index.add([f"comet {total}"])
            assert client.get("/api/search?q=comet").json()["total"] == total
            assert client.get("/api/browse").json()["total"] == total
            assert client.get("/?q=comet").text.count('class="hit"') == total


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("search", 400, "empty"),
        ("search?q=a&hits=100000", 400, "50,000"),
        ("search?q=a&hits=many", 400, "many"),
        ("search?q=a&limit=-1", 400, "limit"),
        ("search?q=a&algoritm=stc", 400, "algoritm"),
        ("search?q=a&algorithm=nope", 400, "nope"),
        ("search?q=a&algorithm=kmeans&option=k=999999", 400, "Option k"),
        ("search?q=a&option=k", 400, "NAME=VALUE"),
        ("search?q=a&filter=colour=red", 400, "colour"),
        ("search?q=a&filter=year=1..2&filter=year=3", 400, "year"),
        ("browse?folder=99", 404, "99"),
        ("document", 400, "id"),
        ("document?id=missing", 404, "missing"),
        ("nothing", 404, "Not Found"),
    ],
)
def test_a_bad_request_is_told_its_cause(client, address, status, cause):
    reply = client.get(f"/api/{address}")
    assert reply.status_code == status
    assert cause in reply.json()["error"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "JSON"),
        (b"[]", "JSON object"),
        (b'{"documents": ["\xff"]}', "UTF-8"),
        (b"{}", "documents"),
        (b'{"documents": [1]}', "documents"),
        (b'{"documents": [{"title": {}}]}', "title"),
        (b'{"documents": [], "language": "Klingon"}', "Klingon"),
        (json.dumps({"documents": [""] * 50_001}), "50,000"),
        (b'{"documents": ' + b"[" * 100_000, "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_bad_body_is_told_its_cause(client, body, cause):
    reply = client.post("/api/cluster", content=body)
    assert reply.status_code == 400
    assert cause in reply.json()["error"]


@pytest.mark.parametrize("endpoint", api.ENDPOINTS, ids=lambda each: each.method + each.path)
def test_replies_are_as_the_openapi_document_says(client, endpoint):
    asked = {
        "/api/search": {"q": "survey"},
        "/api/similar": {"id": "baking-1"},
        "/api/values": {"field": "year"},
        "/api/complete": {"q": "bre"},
        "/api/cluster": {"documents": planted_topics()},
        "/api/document": {"id": "baking-1", "similar": 2},
    }.get(endpoint.path, {})
    place = "params" if endpoint.method == "GET" else "json"
    reply = client.request(endpoint.method, endpoint.path, **{place: asked}).json()
    document = client.get("/openapi.json").json()
    operation = document["paths"][endpoint.path][endpoint.method.lower()]
    name = operation["responses"]["200"]["content"]["application/json"]["schema"]["$ref"]
    assert set(reply) == set(document["components"]["schemas"][name.split("/")[-1]]["properties"])
    msgspec.convert(reply, endpoint.reply)
    assert f"{endpoint.method} {endpoint.path}" in client.get("/docs").text
