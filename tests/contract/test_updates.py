"""Adding, replacing and deleting documents."""

import numpy as np
import pytest

from searchclust import Document
from searchclust.errors import InputError, LimitError


def test_documents_come_back_as_they_were_given(open_index):
    fields = {"year": 2020, "tags": ["a", "b"], "nested": {"x": [1.5, None]}, "empty": ""}
    document = Document(
        "one", "Títle", "Line one\n\nline two 中文 🙂", "https://example.org", fields
    )
    open_index().add([document])
    reopened = open_index()
    assert reopened.get("one") == document
    assert list(reopened) == [document]
    assert reopened.get("two") is None


def test_the_last_version_of_an_id_is_the_only_one(open_index):
    index = open_index()
    index.add([{"id": "a", "text": "first"}])
    index.add([{"id": "a", "text": "second"}, {"id": "a", "text": "third"}])
    assert len(index) == 1
    assert [index.find(word).total for word in ("first", "second", "third")] == [0, 0, 1]


def test_an_open_index_sees_the_writes_of_another(open_index):
    reader, writer = open_index(), open_index()
    writer.add([{"id": "a", "text": "otter"}, {"id": "b", "text": "otter"}])
    assert reader.find("otter").total == 2
    assert writer.delete(["a", "unknown"]) == ["a"]
    assert [hit.id for hit in reader.find("otter").hits] == ["b"]


def test_odd_characters_are_kept_apart(open_index):
    ids = ["a", "A", "a?", "a\0", "a\0b", " a", "a/b#c", "..", "😀", "_id"]
    index = open_index()
    index.add({"id": id_, "text": "otter\0river", "na\0me": f"x\0{id_}"} for id_ in ids)
    assert sorted(hit.id for hit in index.find("river").hits) == sorted(ids)
    assert [index.get(id_).fields for id_ in ids] == [{"na\0me": f"x\0{id_}"} for id_ in ids]
    assert index.get("a\ud800") is None
    assert index.delete(["a\ud800"]) == []


def test_half_a_surrogate_pair_does_not_lose_the_document(open_index):
    index = open_index()
    index.add([{"id": "a", "text": "cut off \ud83d", "note": ["\udc00x"]}])
    assert index.get("a") == Document("a", text="cut off ?", fields={"note": ["?x"]})


def test_numpy_values_are_stored_as_plain_ones(open_index):
    index = open_index()
    index.add([{"id": "a", "year": np.int64(2020), "vector": np.ones(2)}])
    assert index.get("a").fields == {"year": 2020, "vector": [1, 1]}


def nested(depth):
    return [nested(depth - 1)] if depth else 0


def test_a_bad_document_is_named_and_the_index_stays_usable(open_index):
    index = open_index()
    for bad, error, cause in [
        ({"id": "bad", "value": object()}, InputError, "'bad'.*object"),
        ({"id": "bad\ud800"}, InputError, "not valid Unicode"),
        (Document("bad", url=5), InputError, "'bad'.*url"),
        ({"id": "bad", "value": nested(40)}, LimitError, "nesting"),
        ({"id": "bad", "value": [0] * 100_001}, LimitError, "100,000 values"),
        ({"id": "bad", "value": "x" * 10_000_001}, LimitError, "10,000,000 characters"),
    ]:
        with pytest.raises(error, match=cause):
            index.add([bad])
    index.add([{"id": "good", "text": "otter"}])
    assert [document.id for document in index] == ["good"]


def test_reindexing_applies_new_settings_and_keeps_everything(open_index):
    index = open_index(language="en")
    index.add([{"id": "a", "text": "Häuser", "year": 1900}])
    with index.store.writer() as writer:
        writer.set_note("files", b"\0\xff")
    assert index.find("Haus").total == 0
    index.reindex(language="de")
    assert index.find("Haus year:1900").total == 1
    assert open_index().settings.language == "de"
    assert index.store.snapshot().note("files") == b"\0\xff"
