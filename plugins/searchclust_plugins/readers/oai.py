"""Dublin Core as OAI-PMH delivers it, and MARC delivered the same way."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from searchclust import hookimpl
from searchclust.errors import InputError
from searchclust.reading import Reader, Record, Source, Withdrawn
from searchclust.reading.catalogue import paper
from searchclust.reading.markup import elements, texts, xml_with
from searchclust.reading.values import line_of, year_of
from searchclust_plugins.readers import marc

_IS_OAI = xml_with(r"<(\w+:)?(OAI-PMH|dc)[\s>]")
_DOI = re.compile(r"(?i)(doi:\s*|https?://(dx\.)?doi\.org/|info:doi/)?10\.\d{4,9}/")


def read(source: Source) -> Iterator[Record]:
    with source.open_text() as stream:
        for number, record in enumerate(elements(stream, "record", "dc", "error"), 1):
            id_, datestamp = (
                line_of(texts(record, f"header/{n}")) for n in ("identifier", "datestamp")
            )
            if record.tag == "error":
                if record.get("code") != "noRecordsMatch":
                    raise InputError(f"it is an OAI-PMH error response ({record.get('code')})")
            elif record.find("header[@status='deleted']") is not None:
                yield Withdrawn(id_, datestamp)
            else:
                fields = marc.xml_fields(record)
                values = marc.values(fields) if fields else _dublin_core(record)
                header = {"id": id_, "datestamp": datestamp}
                yield from paper(source, f"record {number}", values | header)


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
        "type": named("type"),
        "publisher": named("publisher"),
        "language": named("language")[:1],
    }


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("oai", read, (), "Dublin Core, from OAI-PMH or alone", _IS_OAI)]
