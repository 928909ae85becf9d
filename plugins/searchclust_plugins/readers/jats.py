"""JATS articles, as PubMed Central and publishers give them, with their full text."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from searchclust import Document, hookimpl
from searchclust.reading import Reader, Source
from searchclust.reading.anchored import AnchoredText
from searchclust.reading.catalogue import (
    Paths,
    joined,
    paper,
    require_records,
    source_elements,
    xml_values,
)
from searchclust.reading.markup import xml_root
from searchclust.reading.wrapping import unwrap

_META = "front/article-meta"
_BLOCKS = ("p", "title", "label", "td", "th", "term", "def", "list-item", "disp-formula", "break")
_NOT_SHOWN = ("tex-math", "object-id", "annotation")


def _abstract(article: Element) -> list[str]:
    """The main abstract. Others have a type, such as "graphical" or "teaser"."""
    abstracts = article.findall(f"{_META}/abstract")
    main = min(abstracts, key=lambda found: "abstract-type" in found.attrib, default=None)
    text = AnchoredText()
    if main is not None:
        _add(text, main)
    return [str(text).removeprefix("Abstract\n\n")] if text else []


def _authors(article: Element) -> list[str]:
    person = joined(".//name", "surname", "given-names")
    other = joined(".", "string-name", "collab")
    return [
        name
        for author in article.iterfind(f"{_META}/contrib-group/contrib")
        if author.get("contrib-type", "author") == "author"
        for name in _groups(author) or person(author)[:1] or other(author)
    ]


def _groups(parent: Element, path: str = "collab") -> list[str]:
    """The name alone, since the element may go on to list a group's members."""
    return [name for group in parent.iterfind(path) if (name := unwrap(group.text or ""))]


PATHS: Paths = {
    "title": [f"{_META}/title-group/article-title"],
    "text": [_abstract],
    "authors": [_authors],
    "group_authors": [lambda article: _groups(article, f"{_META}/contrib-group/contrib/collab")],
    "year": [f"{_META}/pub-date/year"],
    "venue": ["front/journal-meta//journal-title"],
    "keywords": [f"{_META}/kwd-group//kwd"],
    "doi": [f"{_META}/article-id[@pub-id-type='doi']"],
    "pmid": [f"{_META}/article-id[@pub-id-type='pmid']"],
    "volume": [f"{_META}/volume"],
    "issue": [f"{_META}/issue"],
    "pages": [f"{_META}/fpage"],
    "last_page": [f"{_META}/lpage"],
    "publisher": ["front/journal-meta/publisher/publisher-name"],
    "standard_number": ["front/journal-meta/issn", f"{_META}/isbn"],
}


def read(source: Source) -> Iterator[Document]:
    for place, article in require_records(source, source_elements(source, "article")):
        for record in paper(source, place, xml_values(article, PATHS)):
            text = AnchoredText()
            text.add(record.text)
            for part in ("body", "back/app-group", "floats-group"):
                for element in article.iterfind(part):
                    text.start_section("")
                    _add(text, element)
            yield replace(record, text=str(text), anchors=tuple(text.anchors))


def _add(text: AnchoredText, parent: Element) -> None:
    if parent.tag in ("p", "tr", "title") or (parent.text or "").strip():
        text.add(unwrap("".join(_shown(parent))))
        return
    for child in parent:
        if child.tag == "title" and parent.tag in ("sec", "app"):
            text.add_heading(unwrap("".join(_shown(child))))
        elif child.tag not in (*_NOT_SHOWN, "label"):
            _add(text, child)


def _shown(element: Element) -> Iterator[str]:
    space = " " if element.tag in _BLOCKS else ""
    before = element.text or ""
    yield space + before
    for child in element:
        if (child.tag == "xref" or child.find("xref") is not None) and before[-1:].isalpha():
            yield " "  # a citation's mark is no part of the word before it
        before = child.tail or ""
        if child.tag not in _NOT_SHOWN:
            yield from _shown(child)
        yield before
    yield space


def _is_jats(head: str) -> object:
    root = xml_root(head)
    return root == "pmc-articleset" or (root == "article" and re.search(r"<front[\s>]", head))


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("jats", read, (".nxml", ".jats"), "JATS articles, as from PMC", _is_jats)]
