"""MODS, the Library of Congress's XML for catalogue records, which Zotero also writes."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from searchclust import Document, hookimpl
from searchclust.reading import Reader, Source
from searchclust.reading.catalogue import Paths, joined, xml_papers
from searchclust.reading.markup import texts, xml_root

_HOST = "relatedItem[@type='host']"


def _title(record: Element) -> list[str]:
    """The main title. Others have a type, such as "translated" or "abbreviated"."""
    titles = sorted(record.iterfind("titleInfo"), key=lambda title: "type" in title.attrib)
    main = joined(".", "nonSort", "title", separator=" ")
    return [": ".join([*main(title), *texts(title, "subTitle")]) for title in titles[:1]]


def _authors(record: Element) -> list[str]:
    in_parts = joined(".", "namePart[@type='family']", "namePart[@type='given']")
    names = []
    for name in record.iterfind("name"):
        whole = (part.text or "" for part in name.iterfind("namePart") if "type" not in part.attrib)
        names += in_parts(name) or [", ".join(part.strip(" ,\n") for part in whole)]
    return list(filter(None, names))


PATHS: Paths = {
    "id": ["recordInfo/recordIdentifier", "identifier[@type='citekey']"],
    "title": [_title],
    "text": ["abstract", "tableOfContents"],
    "url": ["location/url", "identifier[@type='uri']"],
    "authors": [_authors],
    "group_authors": [joined("name[@type='corporate']", "namePart")],
    "year": [
        *("originInfo/dateIssued", f"{_HOST}/originInfo/dateIssued", ".//part/date"),
        *("originInfo/copyrightDate", "originInfo/dateCreated"),
    ],
    "venue": [f"{_HOST}/titleInfo/title"],
    "keywords": [
        *("subject/topic", "subject/geographic", "subject/temporal", "subject/genre"),
        joined("subject/name", "namePart"),
    ],
    "doi": ["identifier[@type='doi']"],
    "type": ["genre", f"{_HOST}/genre"],
    "volume": [".//part/detail[@type='volume']/number"],
    "issue": [".//part/detail[@type='issue']/number"],
    "pages": [".//part/extent/start"],
    "last_page": [".//part/extent/end"],
    "publisher": ["originInfo/publisher", f"{_HOST}/originInfo/publisher"],
    "language": ["language/languageTerm"],
    "standard_number": [
        f"{parent}/identifier[@type='{kind}']"
        for parent in (".", _HOST)
        for kind in ("isbn", "issn")
    ],
}


def read(source: Source) -> Iterator[Document]:
    return xml_papers(source, "mods", PATHS)


def _is_mods(head: str) -> object:
    # An SRU response wraps its records. OAI-PMH does too, but has a reader of its own.
    return xml_root(head) not in ("", "OAI-PMH") and re.search(
        r"<(\w+:)?mods(Collection)?[\s>]", head
    )


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("mods", read, (".mods",), "MODS records", _is_mods)]
