"""Dublin Core as OAI-PMH delivers it, and MARC, MODS or JATS delivered the same way."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from searchclust import hookimpl
from searchclust.errors import InputError
from searchclust.reading import Reader, Record, Source, Withdrawn
from searchclust.reading.catalogue import paper, source_elements, xml_values
from searchclust.reading.markup import texts, xml_with
from searchclust.reading.values import line_of, year_of
from searchclust_plugins.readers import jats, marc, mods

_IS_OAI = xml_with(r"<(\w+:)?(OAI-PMH|dc)[\s>]")
_ISBN = re.compile(r"(?i)(urn:)?isbn|97[89][\d-]{10,14}$")
_DOI = re.compile(r"(?i)(doi:\s*|https?://(dx\.)?doi\.org/|info:doi/)?10\.\d{4,9}/")


def read(source: Source) -> Iterator[Record]:
    for place, record in source_elements(source, "record", "dc", "error"):
        id_, datestamp = (
            line_of(texts(record, f"header/{n}")) for n in ("identifier", "datestamp")
        )
        fields = marc.xml_fields(record)
        if record.tag == "error":
            if record.get("code") != "noRecordsMatch":
                raise InputError(f"it is an OAI-PMH error response ({record.get('code')})")
        elif record.find("header[@status='deleted']") is not None or marc.is_deleted(fields):
            yield Withdrawn(id_, datestamp)
        else:
            values = marc.values(fields) if fields else _metadata(record)
            yield from paper(source, place, values | {"id": id_, "datestamp": datestamp})


def _metadata(record: Element) -> dict[str, Any]:
    for tag, paths in ("mods", mods.PATHS), ("article", jats.PATHS):
        if (inner := record.find(f"metadata//{tag}")) is not None:
            return xml_values(inner, paths)
    return _dublin_core(record)


def _dublin_core(record: Element) -> dict[str, Any]:
    metadata = next(record.iter("metadata"), record)

    def named(name: str) -> list[str]:
        return texts(metadata, f".//{name}")

    identifiers = named("identifier")
    # Repositories add the dates of deposit, which come after that of publication.
    years = filter(None, map(year_of, named("issued") or named("date")))
    return {
        "title": named("title"),
        "text": named("abstract") or named("description"),
        "url": [link for link in identifiers if link.startswith(("http://", "https://"))],
        "authors": named("creator") or named("contributor"),
        "year": min(years, default=None),
        "venue": named("source"),
        "keywords": named("subject"),
        "doi": [id_ for id_ in identifiers if _DOI.match(id_)],
        "isbn": [id_ for id_ in identifiers if _ISBN.match(id_)],
        "type": named("type"),
        "publisher": named("publisher"),
        "language": named("language")[:1],
    }


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("oai", read, (), "Dublin Core, from OAI-PMH or alone", _IS_OAI)]
