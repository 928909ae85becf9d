"""Word documents: paragraphs, tables, text boxes and notes."""

from collections.abc import Iterator
from io import BytesIO
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from searchclust import Document, hookimpl
from searchclust.errors import InputError
from searchclust.reading import Reader, Source
from searchclust.reading.markup import attribute, elements, texts
from searchclust.reading.source import read_member
from searchclust.reading.values import keywords_of

_TITLE_STYLES = ("title", "heading 1")
_BREAKS = {"tab": " ", "br": "\n", "cr": "\n", "p": "\n", "noBreakHyphen": "-"}
_NOT_SHOWN = ("Fallback", "moveFrom", "pPr")  # a text box's second copy, moved text, tab stops


def read(source: Source) -> Iterator[Document]:
    lines = []
    headings: dict[str, str] = {}
    with source.archive() as archive:
        # A style's id is in the author's language, but its name is not.
        styles = {
            attribute(style, "styleId"): attribute(style.find("name"), "val").lower()
            for style in _part(archive, "word/styles.xml", "style")
        }
        for part in (_main_part(archive), "word/footnotes.xml", "word/endnotes.xml"):
            for paragraph in _part(archive, part, "p"):
                if line := "".join(_shown(paragraph)).strip():
                    lines.append(line)
                    style = attribute(paragraph.find("pPr/pStyle"), "val")
                    headings.setdefault(styles.get(style, style.lower()), line)
        facts = next(_part(archive, "docProps/core.xml", "coreProperties"), Element(""))
    if not lines:
        raise InputError("it has no text; if it holds scanned pages, run OCR on it first")
    titles = [*texts(facts, "title"), *(headings.get(style) for style in _TITLE_STYLES)]
    yield source.document(
        next(filter(None, titles), ""),
        "\n".join(lines),
        keywords=keywords_of("".join(texts(facts, "keywords"))),
    )


def _main_part(archive: ZipFile) -> str:
    for link in _part(archive, "_rels/.rels", "Relationship"):
        if link.get("Type", "").endswith("/officeDocument"):
            return link.get("Target", "").lstrip("/")
    return "word/document.xml"


def _part(archive: ZipFile, name: str, tag: str) -> Iterator[Element]:
    if name in archive.namelist():
        yield from elements(BytesIO(read_member(archive, name)), tag)


def _shown(element: Element) -> Iterator[str]:
    yield (element.text or "") if element.tag == "t" else _BREAKS.get(element.tag, "")
    for child in element:
        if child.tag not in _NOT_SHOWN:
            yield from _shown(child)


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("docx", read, (".docx", ".docm"), "Word documents")]
