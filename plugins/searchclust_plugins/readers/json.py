"""JSON: a list of records, or the saved response of a search engine."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from searchclust import Document, hookimpl
from searchclust.errors import InputError
from searchclust.reading import Reader, Source, starts_like
from searchclust.reading.column_names import role_of
from searchclust.reading.objects import line_documents, object_documents, parse_json, unmarked

_SUMMARY = "JSON, and saved responses of Elasticsearch, OpenSearch and Solr"
_IS_JSON = starts_like(r'\{\s*"|\[\s*[{"]|\[\s*\]\s*$')
is_one_value = starts_like(r'\[\s*[{"\]]|\{(.*\[)?\s*\n')  # a list, or an object over several lines
_LIST_NAMES = ("hits", "docs", "documents", "records", "results", "items", "data", "rows")
_SOLR_TYPE = re.compile(r"_(s|ss|t|txt|txt_[a-z]+|i|is|l|dt|str)$")


def read(source: Source) -> Iterator[Document]:
    if not is_one_value(source.head) and _has_object_lines(source):
        return line_documents(source)
    text = source.text()
    records = _records(parse_json(text)) if text.strip() else []
    return object_documents(source, enumerate(records, 1), "record")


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
    for name in _LIST_NAMES:
        if isinstance(inner := value.get(name), dict) and inner.keys() & _LIST_NAMES:
            return _records(inner)
        if isinstance(inner, list) and (_holds_records(inner) or not _is_record(value)):
            return inner
    if _is_record(value):
        return [value]
    items = value.values()
    if all(isinstance(item, dict) for item in items) and any(map(_is_record, items)):
        return [{"id": key} | item for key, item in value.items()]
    lists = [found for found in _lists(value) if isinstance(found[0], dict)]
    return max(lists, key=len, default=[value])


def _is_record(value: dict[str, Any]) -> bool:
    roles = (role_of(key) for key, item in value.items() if isinstance(item, str))
    return any(found and found[0] in ("title", "text") for found in roles)


def _holds_records(items: list[Any]) -> bool:
    return any(isinstance(item, dict) and _is_record(item) for item in items)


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
        plain[key] if role_of(plain[key]) and plain[key] not in record else key: value
        for key, value in record.items()
    }


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("json", read, (".json",), _SUMMARY, _IS_JSON)]
