"""Word documents: paragraphs, tables, text boxes and notes."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from searchclust import Document, hookimpl
from searchclust.errors import InputError
from searchclust.reading import Reader, Source
from searchclust.reading.anchored import AnchoredText
from searchclust.reading.archive import Archive
from searchclust.reading.markup import attribute
from searchclust_plugins.readers import office

_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_BODY_LEVELS = ("", "9")


def read(source: Source) -> Iterator[Document]:
    text = AnchoredText()
    first_in_style: dict[str, str] = {}
    with source.archive() as archive:
        styles = _style_names(archive)
        [main, *_] = [*office.linked_parts(archive, "officeDocument"), "word/document.xml"]
        for paragraph in archive.elements(main, "p"):
            if line := office.shown_text(paragraph):
                style_id = attribute(paragraph.find("pPr/pStyle"), "val")
                style = styles.get(style_id, style_id).lower().replace(" ", "")
                first_in_style.setdefault(style, line)
                is_heading = style.startswith("heading") or _is_in_outline(paragraph)
                (text.add_heading if is_heading else text.add)(line)
        text.start_section("")  # the notes are not under the last heading
        for part in _NOTES:
            for paragraph in archive.elements(part, "p"):
                text.add(office.shown_text(paragraph))
        facts = office.metadata(archive)
    if not text:
        raise InputError("it has no text; if it holds scanned pages, run OCR on it first")
    title = facts.pop("title") or first_in_style.get("title") or first_in_style.get("heading1", "")
    yield source.document(title, text, **facts)


def _style_names(archive: Archive) -> dict[str, str]:
    """A style's id is in the author's language, but its name is not."""
    names = {}
    for style in archive.elements("word/styles.xml", "style"):
        name = attribute(style.find("name"), "val")
        is_own_heading = _is_in_outline(style) and not name.lower().startswith(("heading", "title"))
        names[attribute(style, "styleId")] = "heading" if is_own_heading else name
    return names


def _is_in_outline(paragraph_or_style: Element) -> bool:
    return attribute(paragraph_or_style.find("pPr/outlineLvl"), "val") not in _BODY_LEVELS


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("docx", read, (".docx", ".docm"), "Word documents")]
