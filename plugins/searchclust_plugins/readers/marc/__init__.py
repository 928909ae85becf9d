"""MARC 21 and UNIMARC catalogue records: binary, MARCXML, MARC-in-JSON, or MarcEdit's text."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from searchclust import hookimpl
from searchclust.reading import Reader, Record, Source, Withdrawn
from searchclust.reading.catalogue import paper, require_records
from searchclust.reading.markup import xml_root
from searchclust.reading.values import line_of
from searchclust_plugins.readers.marc import syntax
from searchclust_plugins.readers.marc.fields import Fields, is_deleted, values
from searchclust_plugins.readers.marc.syntax import xml_fields

__all__ = ["is_deleted", "is_json", "json_records", "values", "xml_fields"]

_BINARY = re.compile(r"\d{5}[a-z ]{3}[a-z\d #]{2}[2 ]{2}\d{5}.{3}45")
_XML_FIELD = re.compile(r"<(\w+:)?(controlfield|datafield) ")
_JSON_FIELDS = re.compile(r'"fields"\s*:\s*\[\s*\{\s*"\d{3}"\s*:')


def read(source: Source) -> Iterator[Record]:
    if xml_root(source.head):
        return _records(source, syntax.xml_records(source))
    is_text = source.head.lstrip().startswith("=")
    return _records(source, (syntax.text_records if is_text else syntax.binary_records)(source))


def is_json(head: str) -> bool:
    return bool(_JSON_FIELDS.search(head))


def json_records(source: Source, objects: Iterable[tuple[int, Any]]) -> Iterator[Record]:
    return _records(source, ((f"record {n}", syntax.json_fields(each)) for n, each in objects))


def _records(source: Source, records: Iterable[tuple[str, Fields]]) -> Iterator[Record]:
    for place, fields in require_records(source, records):
        found = values(fields)
        if is_deleted(fields):
            yield Withdrawn(*(line_of(found[name]) for name in ("id", "datestamp", "title")))
        else:
            yield from paper(source, place, found)


def _is_marc(head: str) -> object:
    if root := xml_root(head):
        return root != "OAI-PMH" and _XML_FIELD.search(head)  # that has a reader of its own
    return _BINARY.match(head) or head.lstrip().startswith("=LDR  ")


@hookimpl
def searchclust_readers() -> list[Reader]:
    suffixes = (".mrc", ".marc", ".marcxml", ".mrk", ".unimarc")
    return [Reader("marc", read, suffixes, "MARC 21 and UNIMARC records", _is_marc)]
