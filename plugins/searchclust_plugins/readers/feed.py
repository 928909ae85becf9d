"""Atom and RSS feeds, including the answers of arXiv's API."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from searchclust import Document, hookimpl
from searchclust.errors import InputError
from searchclust.reading import Reader, Source
from searchclust.reading.catalogue import Paths, attributes, paper, source_elements, xml_values
from searchclust.reading.markup import texts, xml_root


def _fullest_text(entry: Element) -> list[str]:
    """An entry may have both a summary and its whole content."""
    found = (
        text
        for tag in ("content", "encoded", "summary", "description")
        for text in texts(entry, tag)
    )
    return [max(found, key=len, default="")]


_PATHS: Paths = {
    "id": ["id", "guid"],
    "title": ["title"],
    "text": [_fullest_text],
    "url": [attributes("link[@rel='alternate']", "href"), attributes("link", "href"), "link"],
    "authors": ["author/name", "creator", "author"],
    "year": ["published", "pubDate", "date", "updated"],
    "venue": ["journal_ref", "publicationName"],
    "keywords": [attributes("category", "term"), "category"],
    "doi": ["doi"],
}


def read(source: Source) -> Iterator[Document]:
    for place, entry in source_elements(source, "entry", "item"):
        values = xml_values(entry, _PATHS)
        if any("/api/errors" in id_ for id_ in values["id"]):
            raise InputError(f"it is an error response: {' '.join(texts(entry, 'summary'))}")
        yield from paper(source, place, values)


def _is_feed(head: str) -> bool:
    root = xml_root(head)
    return root in ("feed", "rss") or (root == "RDF" and "purl.org/rss/1.0" in head)


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("feed", read, (".atom", ".rss"), "Atom and RSS, as from arXiv", _is_feed)]
