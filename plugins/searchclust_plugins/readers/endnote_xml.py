"""EndNote's XML, which Mendeley and Zotero also write."""

from collections.abc import Iterator

from searchclust import Document, hookimpl
from searchclust.reading import Reader, Source
from searchclust.reading.catalogue import Paths, attributes, xml_papers
from searchclust.reading.markup import xml_with

_PATHS: Paths = {
    "title": ["titles/title"],
    "text": ["abstract"],
    "url": ["urls/related-urls/url", "urls/web-urls/url"],
    "authors": ["contributors/authors/author"],
    "year": ["dates/year", "dates/pub-dates/date"],
    "venue": ["periodical/full-title", "titles/secondary-title"],
    "keywords": ["keywords/keyword"],
    "notes": ["notes", "research-notes"],
    "doi": ["electronic-resource-num"],
    "volume": ["volume"],
    "issue": ["number", "issue"],
    "pages": ["pages"],
    "publisher": ["publisher"],
    "standard_number": ["isbn"],
    "type": [attributes("ref-type", "name")],
    "genre": ["work-type"],
    "language": ["language"],
}


def read(source: Source) -> Iterator[Document]:
    return xml_papers(source, "record", _PATHS)


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("endnote-xml", read, (), "EndNote XML", xml_with(r"<xml>\s*<records>"))]
