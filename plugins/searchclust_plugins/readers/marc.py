"""MARC 21 catalogue records, binary or as MARCXML."""

import logging
import re
from collections.abc import Iterator
from typing import Any
from unicodedata import normalize
from xml.etree.ElementTree import Element

from searchclust import Document, hookimpl
from searchclust.errors import LimitError
from searchclust.reading import Reader, Source
from searchclust.reading.catalogue import papers
from searchclust.reading.markup import elements
from searchclust.reading.values import year_of

Field = tuple[str, list[tuple[str, str]]]
"""A tag and its subfields, each a code and a value. A control field has one, with no code."""
_END_OF_RECORD = b"\x1d"
_LONGEST_RECORD = 1_000_000
# The marks that cataloguers put between elements. An initial keeps its full stop.
_TRAILING_MARKS = re.compile(r"(?:[\s,;:/=]|(?<!\b[A-Z])(?<!\.)\.){1,8}$")


def read(source: Source) -> Iterator[Document]:
    records = _xml_records if source.head.lstrip().startswith("<") else _binary_records
    return papers(source, ((f"record {n}", values(fields)) for n, fields in records(source)))


def _is_marc(head: str) -> object:
    if "<OAI-PMH" in head:  # that reader knows which records are deleted
        return False
    is_xml = head.lstrip().startswith("<") and re.search(r"<(\w+:)?(controlfield|datafield) ", head)
    return is_xml or re.match(r"\d{5}[a-z ]{5}[2 ]{2}\d{5}.{3}45", head)


def _binary_records(source: Source) -> Iterator[tuple[int, list[Field]]]:
    from pymarc import Record

    logging.getLogger("pymarc").setLevel(logging.CRITICAL)
    for number, data in enumerate(_chunks(source), 1):
        try:
            record = Record(data, hide_utf8_warnings=True, utf8_handling="replace")
        except Exception as error:  # pymarc raises built-in errors as well as its own
            source.skip(f"record {number}", f"not valid MARC ({error})")
        else:
            yield number, [(f.tag, list(f.subfields) or [("", f.data or "")]) for f in record]


def _chunks(source: Source) -> Iterator[bytes]:
    """Records cut at their end marks. Cutting by stated length would stop at one wrong length."""
    rest = b""
    with source.open() as stream:
        while len(rest) < _LONGEST_RECORD and (block := stream.read(1 << 16)):
            *whole, rest = (rest + block).split(_END_OF_RECORD)
            yield from (data.lstrip() + _END_OF_RECORD for data in whole)
    if len(rest) >= _LONGEST_RECORD:
        raise LimitError(f"a record is over the limit of {_LONGEST_RECORD:,} bytes")
    if rest.strip(b" \r\n\0\x1a"):
        yield rest


def _xml_records(source: Source) -> Iterator[tuple[int, list[Field]]]:
    with source.open_text() as stream:
        for number, record in enumerate(elements(stream, "record"), 1):
            if fields := xml_fields(record):
                yield number, fields


def xml_fields(record: Element) -> list[Field]:
    return [
        (tag, [(part.get("code", ""), part.text or "") for part in list(field) or [field]])
        for field in record.iter()
        if (tag := field.get("tag"))
    ]


def values(fields: list[Field]) -> dict[str, Any]:
    def joined(tags: str, codes: str) -> list[str]:
        wanted = (parts for tag, parts in fields if tag in tags)
        found = (" ".join(value.strip() for code, value in p if code in codes) for p in wanted)
        return [normalize("NFC", text) for text in found if text]

    def plain(tags: str, codes: str) -> list[str]:
        return [_TRAILING_MARKS.sub("", text) for text in joined(tags, codes)]

    fixed = next((parts[0][1] for tag, parts in fields if tag == "008"), "")
    return {
        "id": joined("001", ""),
        "title": [title.replace(" : ", ": ") for title in plain("245", "abnp")],
        "text": joined("520", "ab") + joined("505", "at"),
        "url": joined("856", "u"),
        "authors": list(dict.fromkeys(plain("100 110 111 700 710 711", "ab"))),
        "year": year_of(fixed[7:11]) or year_of(joined("260 264", "c")),
        "venue": plain("773", "t"),
        "keywords": plain("600 610 611 630 650 651 653", "a"),
        "doi": joined("024", "a"),
        "publisher": plain("260 264", "b")[:1],
        "isbn": [number.split()[0] for number in joined("020", "a") if number.strip()],
        "language": fixed[35:38].strip(" |"),
    }


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [
        Reader("marc", read, (".mrc", ".marc", ".marcxml"), "MARC 21, binary and XML", _is_marc)
    ]
