"""EPUB books: the chapters in reading order."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from searchclust import Document, hookimpl
from searchclust.errors import InputError
from searchclust.reading import Reader, Source
from searchclust.reading.anchored import AnchoredText
from searchclust.reading.archive import Archive
from searchclust.reading.encoding import decode
from searchclust.reading.markup import Page, attribute, texts
from searchclust.reading.values import line_of, year_of


def read(source: Source) -> Iterator[Document]:
    text = AnchoredText()
    with source.archive() as archive:
        path = archive.element("META-INF/container.xml", "rootfile").get("full-path", "")
        package = archive.element(path, "package")
        items = {item.get("id"): item for item in package.iterfind("manifest/item")}
        spine = (items.get(entry.get("idref")) for entry in package.iterfind("spine/itemref"))
        chapters = dict.fromkeys(
            _resolve(path, item.get("href", ""))
            for item in spine
            if item is not None and not _is_contents(item)
        )
        # Often only the fonts are encrypted.
        locks = archive.elements("META-INF/encryption.xml", "CipherReference")
        if any(unquote(lock.get("URI", "")) in chapters for lock in locks):
            raise InputError("it is encrypted")
        names: dict[str, str] = {}
        for item in filter(_is_contents, items.values()):
            names |= _chapter_names(archive, _resolve(path, item.get("href", "")))
        for chapter in chapters:
            if chapter in names:
                text.start_section(names[chapter])
            Page(decode(archive.part(chapter))).add_to(text)
    if not text:
        raise InputError("it has no text; if it holds scanned pages, run OCR on it first")
    yield source.document(
        line_of(texts(package, "metadata//title")),
        text,
        authors=texts(package, "metadata//creator"),
        year=year_of(texts(package, "metadata//date")),
        keywords=texts(package, "metadata//subject"),
        publisher=line_of(texts(package, "metadata//publisher")),
    )


def _is_contents(item: Element) -> bool:
    """Whether a part is the table of contents, of EPUB 3 or of EPUB 2."""
    is_ncx = item.get("media-type") == "application/x-dtbncx+xml"
    return is_ncx or "nav" in item.get("properties", "").split()


def _chapter_names(archive: Archive, contents: str) -> dict[str, str]:
    """What the table of contents calls each part. A chapter may have no heading of its own."""
    entries = []
    with suppress(InputError):  # the book can be read without it
        for top in archive.elements(contents, "navMap", "nav"):
            entries += [(link.get("href", ""), texts(link, ".")) for link in top.iter("a")]
            entries += [
                (attribute(point.find("content"), "src"), texts(point, "navLabel"))
                for point in top.iter("navPoint")
            ]
            break  # any further lists are of pages or of figures
    return {_resolve(contents, link): line_of(name) for link, name in reversed(entries)}


def _resolve(part: str, link: str) -> str:
    """The name of the part that a link in another part leads to."""
    target = unquote(link.partition("#")[0])
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), target))


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("epub", read, (".epub",), "EPUB books")]
