"""HTML as a visitor sees it, and XML without its dangers."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from typing import IO, TYPE_CHECKING, Any

from searchclust.errors import InputError, LimitError
from searchclust.reading.limits import MAX_NESTING

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_UNSEEN = {"script", "style", "template", "noscript", "title", "rt", "rp", "iframe"}
_INLINE = {
    *("a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "del", "dfn", "em", "font", "i"),
    *("ins", "kbd", "mark", "q", "rb", "ruby", "s", "samp", "small", "span", "strong", "sub"),
    *("sup", "time", "tt", "u", "var", "wbr"),
}
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


class Page:
    """An HTML page: its visible `text`, its `title`, its first `heading` and its `meta` tags.

    `rows` are those of its tables.
    """

    def __init__(self, html: str) -> None:
        from lxml import etree

        self.title = self.heading = ""
        self.meta: dict[str, list[str]] = {}
        self.rows: list[list[str]] = []
        self._pieces: list[str] = []
        self._open: list[tuple[str, int, bool]] = []  # tag, first piece, whether it is unseen
        self._in_drawing = 0
        # Events in place of a tree: the cost stays linear however deeply the page is nested.
        parser = etree.HTMLParser(target=self, huge_tree=True)
        parser.feed(html or " ")
        self.text: str = parser.close()

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        unseen = tag in _UNSEEN or "hidden" in attributes or self._is_unseen()
        unseen = unseen or bool(_HIDING_STYLE.search(attributes.get("style", "")))
        self._open.append((tag, len(self._pieces), unseen))
        self._in_drawing += tag == "svg"
        if tag == "meta" and (name := attributes.get("name") or attributes.get("property")):
            self.meta.setdefault(name.lower(), []).append(attributes.get("content", ""))
        elif tag == "tr":
            self.rows.append([])
        if not (unseen or tag in _INLINE):
            self._pieces.append("\n")

    def data(self, text: str) -> None:
        if not self._is_unseen():
            self._pieces.append(text.replace("\n", " "))
        elif self._open[-1][0] == "title" and not self._in_drawing:
            self.title += text

    def end(self, _: str) -> None:
        tag, first, unseen = self._open.pop()
        self._in_drawing -= tag == "svg"
        if len(self._open) <= MAX_NESTING:
            if tag == "h1" and not self.heading:
                self.heading = _tidy(self._pieces[first:])
            elif tag in ("td", "th") and self.rows:
                self.rows[-1].append(_tidy(self._pieces[first:]))
        if not (unseen or tag in _INLINE):
            self._pieces.append("\n")

    def close(self) -> str:
        return _tidy(self._pieces)

    def _is_unseen(self) -> bool:
        return bool(self._open) and self._open[-1][2]


def elements(stream: IO[Any], *names: str) -> Iterator[Element]:
    """The outermost elements of these names, each forgotten when the next is asked for.

    Tags lose their namespaces. A file that defines entities is refused.
    """
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import ParseError, iterparse

    path: list[Element] = []
    within = 0
    try:
        for event, element in iterparse(stream, ("start", "end")):
            if event == "start":
                element.tag = element.tag.rpartition("}")[2]
                within += element.tag in names
                path.append(element)
                if len(path) > MAX_NESTING:
                    raise LimitError(f"its XML is nested over the limit of {MAX_NESTING} levels")
                continue
            path.pop()
            within -= element.tag in names
            if not within:
                if element.tag in names:
                    yield element
                if path:
                    path[-1].remove(element)
    except DefusedXmlException:
        raise LimitError("its XML defines entities, which could expand past any limit") from None
    except ParseError as error:
        raise InputError(f"not valid XML ({error})") from None


def xml_with(pattern: str) -> Callable[[str], object]:
    """A `recognise` for XML whose start holds a regular expression."""
    return lambda head: head.lstrip().startswith("<") and re.search(pattern, head)


def attribute(element: Element | None, name: str) -> str:
    """An attribute in any namespace, or "" if it or the element is missing."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), "")


def texts(element: Element, path: str) -> list[str]:
    """The distinct texts at a path below an element, each on one line."""
    found = (" ".join("".join(match.itertext()).split()) for match in element.iterfind(path))
    return list(dict.fromkeys(filter(None, found)))


def _tidy(pieces: list[str]) -> str:
    lines = (" ".join(line.split()) for line in "".join(pieces).split("\n"))
    return "\n".join(filter(None, lines))
