"""JSON: a list of records, or the saved response of a search engine."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from searchclust import hookimpl
from searchclust.errors import InputError
from searchclust.reading import Reader, Record, Source, starts_like
from searchclust.reading.objects import (
    has_role,
    has_words,
    line_values,
    object_documents,
    parse_json,
    unmarked,
)
from searchclust_plugins.readers import marc

_SUMMARY = "JSON, and saved responses of Elasticsearch, OpenSearch and Solr"
_IS_JSON = starts_like(r'\{\s*"|\[\s*[{"]|\[\s*\]\s*$')
is_one_value = starts_like(r'\[\s*[{"\]]|\{(.*\[)?\s*\n')  # a list, or an object over several lines
_LIST_NAMES = ("hits", "docs", "documents", "records", "results", "items", "data", "rows")
_SOLR_TYPE = re.compile(r"_(s|ss|t|txt|txt_[a-z]+|i|is|l|dt|str)$")


def read(source: Source) -> Iterator[Record]:
    if not is_one_value(source.head) and _has_object_lines(source):
        return read_lines(source)
    text = source.text()
    records = enumerate(_records(parse_json(text)) if text.strip() else [], 1)
    if marc.is_json(source.head):
        return marc.json_records(source, records)
    return object_documents(source, records, "record")


def read_lines(source: Source) -> Iterator[Record]:
    if marc.is_json(source.head):
        return marc.json_records(source, line_values(source))
    return object_documents(source, line_values(source), "line")


def _has_object_lines(source: Source) -> bool:
    lines = list(islice((line.rstrip() for line in source.lines() if not line.isspace()), 5))
    return len(lines) > 1 and any(line[0] == "{" and line[-1] == "}" for line in lines)


def _records(value: Any) -> list[Any]:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if value.get("error") and value.keys() & {"status", "responseHeader"}:
        raise InputError(f"it is a search engine's error response: {str(value['error'])[:200]}")
    if isinstance(response := value.get("response"), dict) and "docs" in response:
        return [_solr_record(hit, value.get("highlighting", {})) for hit in response["docs"]]
    scopus = value.get("search-results")
    if isinstance(scopus, dict) and isinstance(scopus.get("entry"), list):
        # With no results, Scopus gives one entry that says so.
        return [entry for entry in scopus["entry"] if "error" not in entry]
    if "leader" in value:  # one MARC record
        return [value]
    if isinstance(message := value.get("message"), dict) and "status" in value:  # Crossref
        return _records(message)
    for name in _LIST_NAMES:
        if isinstance(inner := value.get(name), dict) and inner.keys() & _LIST_NAMES:
            return _records(inner)
        if isinstance(inner, list) and (_holds_records(inner) or not has_words(value)):
            return inner
    if has_words(value):
        return [value]
    items = value.values()
    if all(isinstance(item, dict) for item in items) and any(map(has_words, items)):
        return [{"id": key} | item for key, item in value.items()]
    lists = [found for found in _lists(value) if isinstance(found[0], dict)]
    return max(lists, key=lambda items: (_holds_records(items), len(items)), default=[value])


def _holds_records(items: list[Any]) -> bool:
    return any(isinstance(item, dict) and has_words(item) for item in items)


def _lists(value: dict[str, Any]) -> Iterator[list[Any]]:
    for item in value.values():
        if isinstance(item, dict):
            yield from _lists(item)
        elif isinstance(item, list) and item:
            yield item


def _solr_record(hit: dict[str, Any], highlights: dict[str, Any]) -> dict[str, Any]:
    """Highlights stand in for fields that were not asked for. "title_t" is the title."""
    record = unmarked(highlights.get(str(hit.get("id")), {})) | hit
    record.pop("_version_", None)
    plain = {key: _SOLR_TYPE.sub("", key) for key in record}
    return {
        plain[key] if has_role(plain[key]) and plain[key] not in record else key: value
        for key, value in record.items()
    }


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("json", read, (".json",), _SUMMARY, _IS_JSON)]
