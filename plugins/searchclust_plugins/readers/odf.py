"""OpenDocument texts and presentations, as LibreOffice writes them."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from searchclust import Document, hookimpl
from searchclust.errors import InputError
from searchclust.reading import Reader, Source
from searchclust.reading.anchored import AnchoredText
from searchclust.reading.markup import attribute, texts
from searchclust.reading.values import keywords_of, line_of

_BREAKS = {"s": " ", "tab": " ", "line-break": "\n", "p": "\n", "h": "\n"}
# Deleted text, comments, footnotes (added later), readings over characters, and repetitions.
_NOT_SHOWN = (
    *("tracked-changes", "annotation", "note", "ruby-text", "binary-data"),
    *("table-of-content", "page-number"),
)
_REPEATED = ("page-number", "date-time", "footer", "header")


def read(source: Source) -> Iterator[Document]:
    text = AnchoredText()
    titles = []
    with source.archive() as archive:
        if any(True for _ in archive.elements("META-INF/manifest.xml", "encryption-data")):
            raise InputError("it is encrypted")
        if "content.xml" not in archive:
            raise InputError("its part content.xml is missing")
        slides = 0
        for element in archive.elements("content.xml", "page", "h", "p", *_NOT_SHOWN):
            if element.tag == "page":
                slides += 1
                titles.append(_add_slide(text, element, slides))
            elif element.tag == "h":
                titles.append(_line(element))
                text.add_heading(titles[-1])
            elif element.tag == "p":
                text.add(line := _line(element))
                if attribute(element, "style-name") == "Title":
                    titles.insert(0, line)
        facts = next(archive.elements("meta.xml", "meta"), Element(""))
    if not text:
        raise InputError("it has no text; if it holds scanned pages, run OCR on it first")
    title = line_of(texts(facts, "title") or titles)
    yield source.document(title, text, keywords=keywords_of(", ".join(texts(facts, "keyword"))))


def _add_slide(text: AnchoredText, slide: Element, number: int) -> str:
    """Add a slide and its notes. Gives its title."""
    frames = [frame for frame in slide if attribute(frame, "class") == "title"]
    title = " ".join(map(_line, frames))
    text.start_page(number)
    text.add_heading(title)
    for shape in slide:
        if shape not in frames:
            for paragraph in _paragraphs(shape):
                text.add(_line(paragraph))
    return title


def _paragraphs(element: Element) -> Iterator[Element]:
    if element.tag in ("p", "h"):
        yield element
    elif element.tag not in _NOT_SHOWN and attribute(element, "class") not in _REPEATED:
        for child in element:
            yield from _paragraphs(child)


def _line(element: Element) -> str:
    """A paragraph's text, and after it that of its footnotes."""
    parts = [element, *element.iter("note-body")]
    lines = "\n".join("".join(_shown(part)) for part in parts).split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))


def _shown(element: Element) -> Iterator[str]:
    yield _BREAKS.get(element.tag, "") + (element.text or "").replace("\n", " ")
    for child in element:
        if child.tag not in _NOT_SHOWN:
            yield from _shown(child)
        # A text box is a paragraph inside this one.
        yield "\n" * (child.tag in ("p", "h")) + (child.tail or "").replace("\n", " ")


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("odf", read, (".odt", ".odp"), "OpenDocument texts and presentations")]
