"""The ways in which a MARC record is written down, each read as the same list of fields."""

import logging
import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any
from xml.etree.ElementTree import Element

from searchclust.errors import InputError, LimitError
from searchclust.reading import Source
from searchclust.reading.catalogue import source_elements
from searchclust_plugins.readers.marc.fields import Fields, is_unimarc

_END_OF_RECORD = b"\x1d"
_LONGEST_RECORD = 1_000_000
# MARC-8 needs an escape for other scripts, and puts an accent before its letter.
_NOT_MARC_8 = re.compile(rb"[\x80-\xff]{4}|[\xe0-\xfe](?![A-Za-z\xa1-\xfe])")
_CONTROL_TAGS = re.compile(r"LDR|00\d")


def binary_records(source: Source) -> Iterator[tuple[str, Fields]]:
    from pymarc import Record

    logging.getLogger("pymarc").setLevel(logging.CRITICAL)
    for number, data in enumerate(_chunks(source), 1):
        try:
            record: Any = Record(data, to_unicode=False)
            decode = _decoder(data, record, source)
            fields: Fields = [("LDR", [("", str(record.leader))])]
            for field in record:
                parts = field.subfields or [("", field.data or b"")]
                fields.append((field.tag, [(code, decode(value)) for code, value in parts]))
        except InputError as error:
            source.skip(f"record {number}", str(error))
        except Exception as error:  # pymarc raises built-in errors as well as its own
            source.skip(f"record {number}", f"not valid MARC ({error})")
        else:
            yield f"record {number}", fields


def _decoder(data: bytes, record: Any, source: Source) -> Callable[[bytes], str]:
    """The leader says Unicode or MARC-8, but many catalogues write a local code page regardless."""
    from pymarc import marc8_to_unicode

    has_escapes = b"\x1b" in data
    if not has_escapes and data.decode(errors="ignore").encode() == data:
        return lambda value: value.decode(errors="replace")
    if is_unimarc(record):  # which names its character sets in field 100
        general = record["100"].get("a", b"") if "100" in record else b""
        if general[26:30] in (b"0103", b"03  ") and re.search(rb"[\xc1-\xd8][A-Za-z]", data):
            raise InputError("its characters are in ISO 5426; export the records as UTF-8")
    elif record.leader[9] != "a" and (has_escapes or not _NOT_MARC_8.search(data)):
        return lambda value: marc8_to_unicode(value, hide_utf8_warnings=True)
    return lambda value: value.decode(source.encoding, "replace")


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


def xml_records(source: Source) -> Iterator[tuple[str, Fields]]:
    for place, record in source_elements(source, "record"):
        if fields := xml_fields(record):
            yield place, fields


def xml_fields(record: Element) -> Fields:
    return [
        (tag, [(part.get("code", ""), part.text or "") for part in list(field) or [field]])
        for field in record.iter()
        if (tag := "LDR" if field.tag == "leader" else field.get("tag"))
    ]


def json_fields(record: Any) -> Fields:
    """A record of another shape has no fields, and is reported as empty."""
    try:
        fields: Fields = [("LDR", [("", str(record.get("leader", "")))])]
        for field in record["fields"]:
            for tag, content in field.items():
                parts = [{"": content}] if isinstance(content, str) else content["subfields"]
                fields.append((tag, [(c, str(v)) for part in parts for c, v in part.items()]))
    except (AttributeError, KeyError, TypeError):
        return []
    return fields


def text_records(source: Source) -> Iterator[tuple[str, Fields]]:
    """Lines such as "=245  10$aTitle", where a backslash stands for a blank."""
    lines = enumerate(source.lines(), 1)
    for is_record, group in groupby(lines, lambda numbered: numbered[1].startswith("=")):
        if is_record:
            numbers, texts = zip(*group, strict=True)
            yield (
                f"line {numbers[0]}",
                [(text[1:4], _text_parts(text.rstrip("\n"))) for text in texts],
            )


def _text_parts(line: str) -> list[tuple[str, str]]:
    if _CONTROL_TAGS.match(line, 1):
        return [("", line[6:].replace("\\", " "))]
    return [(part[:1], part[1:].replace("{dollar}", "$")) for part in line.split("$")[1:]]
