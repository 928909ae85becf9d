"""EPUB books: the chapters in reading order."""

import posixpath
from collections.abc import Iterator
from io import BytesIO
from urllib.parse import unquote
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from searchclust import Document, hookimpl
from searchclust.errors import InputError
from searchclust.reading import Reader, Source
from searchclust.reading.markup import Page, elements, texts
from searchclust.reading.source import decode, read_member
from searchclust.reading.values import line_of, year_of

_LOCKS = "META-INF/encryption.xml"


def read(source: Source) -> Iterator[Document]:
    with source.archive() as archive:
        path = _first(archive, "META-INF/container.xml", "rootfile").get("full-path", "")
        package = _first(archive, path, "package")
        chapters = _chapters(package, posixpath.dirname(path))
        if _LOCKS in archive.namelist():  # often only fonts are listed there
            locks = _first(archive, _LOCKS, "encryption").iter("CipherReference")
            if any(unquote(lock.get("URI", "")) in chapters for lock in locks):
                raise InputError("it is encrypted")
        text = "\n".join(Page(decode(read_member(archive, name))).text for name in chapters)
    if not text.strip():
        raise InputError("it has no text; if it holds scanned pages, run OCR on it first")
    yield source.document(
        line_of(texts(package, "metadata//title")),
        text,
        authors=texts(package, "metadata//creator"),
        year=year_of(texts(package, "metadata//date")),
        keywords=texts(package, "metadata//subject"),
        publisher=line_of(texts(package, "metadata//publisher")),
    )


def _chapters(package: Element, folder: str) -> dict[str, None]:
    files = {item.get("id"): item.get("href", "") for item in package.iterfind("manifest/item")}
    links = (files.get(item.get("idref")) for item in package.iterfind("spine/itemref"))
    return {posixpath.normpath(posixpath.join(folder, unquote(to))): None for to in links if to}


def _first(archive: ZipFile, name: str, tag: str) -> Element:
    for element in elements(BytesIO(read_member(archive, name)), tag):
        return element
    raise InputError(f"its part {name} has no {tag}")


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("epub", read, (".epub",), "EPUB books")]
