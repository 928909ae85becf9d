"""Indexes that another program built."""

import pytest

import searchclust
from searchclust.errors import OptionError, QueryError, StorageError
from searchclust.testing import planted_topics
from tests.command import error_of, run_json, write_jsonl
from tests.opensearch_nodes import call, new_locations

MAPPING = {"page.prose": {"type": "text", "analyzer": "english"}}
OPTIONS = {"title": "heading", "text": "page.prose", "url": "page.at"}
BOOKS = {
    "origin": {
        "heading": "On the Origin of Species",
        "page": {"prose": ["The finches vary", "by island"], "at": "https://example.org/1"},
        "writer": {"name": "Charles Darwin"},
        "year": 1859,
        "printed": "1859-11-24",
    },
    "geology": {
        "heading": "Principles of Geology",
        "page": {"prose": "Islands rise and sink"},
        "writer": {"name": "Charles Lyell"},
        "year": 1830,
        "printed": "1830-07-01",
    },
    "herbs": {"heading": "本草纲目", "page": {"prose": None}},
}
FOUND = {
    "island": "geology origin",
    "finch": "origin",
    "sink and rise": "geology",
    "finch volcano": "",
    "and": "",
    "finch OR and": "origin",
    "island -sink": "origin",
    '"islands rise"': "geology",
    '"rise islands"': "",
    "title:geology": "geology",
    "text:geology": "",
    "Geol*": "geology",
    "geolgy~": "geology",
    "本草": "herbs",
    "草本": "",
    "writer.name:darwin": "origin",
    "year:1830": "geology",
    "year:unknown": "",
    "year:>1830": "origin",
    "printed:1859": "origin",
    "printed:[1830-07 TO 1859-10]": "geology",
    "printed:{1830-07 TO]": "origin",
    "printed:[TO 1859-11-24]": "geology origin",
    "id:herbs": "herbs",
    "*": "geology herbs origin",
}


def build(location, documents, mapping=None):
    call("PUT", location, {"mappings": {"properties": mapping or {}}})
    for id_, document in documents.items():
        call("PUT", f"{location}/_doc/{id_}", document)
    call("POST", f"{location}/_refresh")
    return location


@pytest.fixture(scope="module")
def location():
    with new_locations() as named:
        yield build(named(), BOOKS, MAPPING)


@pytest.fixture
def index(location):
    with searchclust.open(location, backend_options=OPTIONS) as index:
        yield index


def found(index, query, filters=None):
    return " ".join(sorted(hit.id for hit in index.find(query, match="all", filters=filters).hits))


def test_fields_are_mapped_to_a_document(index):
    assert index.get("origin").to_dict() == {
        "id": "origin",
        "title": "On the Origin of Species",
        "text": "The finches vary\nby island",
        "url": "https://example.org/1",
        "writer.name": "Charles Darwin",
        "year": 1859,
        "printed": "1859-11-24",
    }
    assert (len(index), len(list(index)), index.get("unknown"), index.get("")) == (3, 3, None, None)


def test_queries_go_through_its_own_analysers(index):
    assert {query: found(index, query) for query in FOUND} == FOUND
    for query in "year:18*", "year:[a TO b]", "printed:soon", "id:h*":
        with pytest.raises(QueryError):
            index.find(query)


def test_filters_facets_and_marks(index):
    assert found(index, "island", {"writer.name": "charles darwin"}) == "origin"
    assert found(index, "island", {"writer.name": "darwin"}) == ""
    assert found(index, "island", {"year": {"to": 1850}}) == "geology"
    assert index.find("island", hits=1).facets["year"] == [("1830", 1), ("1859", 1)]
    [hit] = index.find("fin*").hits
    assert [hit.snippet[start:end] for start, end in hit.marks] == ["finches"]


def test_a_mistaken_mapping_lists_the_fields(location):
    with pytest.raises(OptionError, match=r"no field 'body'.*heading"):
        searchclust.open(location, backend_options={"text": "body"})


def test_nothing_changes_it(location, tmp_path):
    def state():
        return call("GET", f"{location}*"), call("GET", f"{location}/_mget", {"ids": list(BOOKS)})

    before = state()
    path = write_jsonl(tmp_path / "a.jsonl", [{"id": "origin", "text": "otter"}])
    for command in ["index", path], ["remove", "origin"], ["reindex"]:
        assert "read-only" in error_of(*command, "--index", location)
    with pytest.raises(StorageError, match="read-only"):
        searchclust.open(location, create=True, language="de")
    run_json("browse", "--index", location)
    assert state() == before


def test_usual_fields_need_no_mapping_and_give_folders(named):
    documents = {d["id"]: {"Title": d["title"], "body": d["text"]} for d in planted_topics()}
    location = build(named(), documents)
    for command in ["search", "*"], ["browse"]:
        folders = run_json(*command, "--index", location)["folders"]
        topics = [{id_.split("-")[0] for id_ in folder["hits"]} for folder in folders]
        assert len(topics) >= 4 and all(len(topic) == 1 for topic in topics)
    [hit] = run_json("search", "id:baking-0", "-i", location, "--backend-option", "title=body")[
        "hits"
    ]
    assert hit["title"] == documents["baking-0"]["body"]


def test_the_version_follows_changes(named):
    with searchclust.open(build(named(), {"a": {"text": "otter"}})) as index:
        version = index.store.snapshot().version
        assert index.store.snapshot().version == version
        call("PUT", f"{named()}/_doc/a?refresh", {"text": "river"})
        assert index.store.snapshot().version != version


def test_a_pattern_of_names_keeps_equal_ids_apart(named):
    for word in "sea", "river":
        build(named(word), {"a": {"text": f"{word} otter"}})
    with searchclust.open(named("*")) as index:
        hits = index.find("otter").hits
        assert sorted(index.get(hit.id).text for hit in hits) == ["river otter", "sea otter"]
