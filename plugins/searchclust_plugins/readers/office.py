"""What Word and PowerPoint files share: links between their parts, metadata, and runs of text."""

import posixpath
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from searchclust.reading.archive import Archive
from searchclust.reading.markup import texts
from searchclust.reading.values import keywords_of, line_of

_BREAKS = {"tab": " ", "br": "\n", "cr": "\n", "p": "\n", "noBreakHyphen": "-"}
# A text box's second copy, moved text, tab stops, and the readings printed over characters.
_NOT_SHOWN = ("Fallback", "moveFrom", "pPr", "rt")


def links(archive: Archive, part: str = "") -> dict[str, tuple[str, str]]:
    """The parts that one part, or the whole file, links to: by id, their kind and their name."""
    folder, name = posixpath.split(part)
    found = {}
    for link in archive.elements(posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship"):
        target = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
        found[link.get("Id", "")] = link.get("Type", "").rpartition("/")[2], target
    return found


def linked_parts(archive: Archive, kind: str, part: str = "") -> list[str]:
    return [target for its_kind, target in links(archive, part).values() if its_kind == kind]


def metadata(archive: Archive) -> dict[str, Any]:
    facts = next(archive.elements("docProps/core.xml", "coreProperties"), Element(""))
    return {
        "title": line_of(texts(facts, "title")),
        "keywords": keywords_of("".join(texts(facts, "keywords"))),
    }


def shown_text(element: Element) -> str:
    return "".join(_shown(element)).strip()


def _shown(element: Element) -> Iterator[str]:
    yield (element.text or "") if element.tag == "t" else _BREAKS.get(element.tag, "")
    for child in element:
        if child.tag not in _NOT_SHOWN:
            yield from _shown(child)
