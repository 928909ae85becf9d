"""HTML as a visitor sees it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from searchclust.reading.anchored import AnchoredText
from searchclust.reading.limits import MAX_NESTING
from searchclust.reading.markup.navigation import Region, is_navigation, region_kind
from searchclust.reading.wrapping import unwrap

UNSEEN_TAGS = frozenset(
    {"script", "style", "template", "noscript", "title", "rt", "rp", "iframe", "select"}
    | {"annotation", "annotation-xml"}  # MathML's second copy of a formula
)
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
BLOCK_TAGS = _HEADINGS | {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header"),
    *("hgroup", "hr", "legend", "li", "main", "menu", "nav", "ol", "p", "pre", "section"),
    *("summary", "table", "tr", "ul"),
}
_LINE_TAGS = frozenset({"br", "td", "th", "button", "label", "textarea", "text"})
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_FOOTNOTE_MARKS = (("sup", "a"), ("a", "sup"))  # a raised link is no part of the word before it
_SKIP_LINKS = ("skip-link", "skip-to-", "skiplink")  # shown only while they have the focus
_PERMALINK_SIGNS = ("¶", "#", "§", "🔗")
_LINE_BREAK = "\0"  # parsers never pass this character on


@dataclass(slots=True)
class _Paragraph:
    text: str
    tag: str
    fragment: str
    in_main: bool
    is_navigation: bool = False


@dataclass(slots=True)
class _Element:
    """An element that is open, and how much of the page came before it."""

    tag: str
    unseen: bool
    block: str
    kind: Region | None = None
    paragraphs_before: int = 0
    characters_before: int = 0
    linked_before: int = 0


class Page:
    """An HTML page: its visible `text`, its `title`, its first `heading` and its `meta` tags.

    `rows` are those of its tables.
    """

    def __init__(self, html: str) -> None:
        from lxml import etree

        # Events in place of a tree: the cost stays linear however deeply the page is nested.
        events = _Events()
        parser = etree.HTMLParser(target=events, huge_tree=True)
        parser.feed(html.replace("\0", "") or " ")
        parser.close()
        self.title, self.meta, self.rows = events.title, events.meta, events.rows
        self._paragraphs = events.paragraphs
        self.heading = next((unwrap(p.text) for p in self._main() if p.tag == "h1"), "")

    @cached_property
    def text(self) -> str:
        return "\n\n".join(paragraph.text for paragraph in self._paragraphs)

    def add_to(self, text: AnchoredText) -> AnchoredText:
        """Add all that is visible to a longer text, such as a book. Ids mean nothing there."""
        for paragraph in self._paragraphs:
            (text.add_heading if paragraph.tag in _HEADINGS else text.add)(paragraph.text)
        return text

    def main_content(self) -> AnchoredText:
        """The text without the navigation, with anchors at headings and at defined terms."""
        text = AnchoredText()
        for paragraph in self._main():
            if paragraph.tag in _HEADINGS:
                text.start_section(paragraph.text, paragraph.fragment)
            elif paragraph.tag == "dt" and paragraph.fragment:
                text.start_target(paragraph.fragment)
            text.add(paragraph.text)
        return text

    def _main(self) -> list[_Paragraph]:
        """What the page marks as its main part, or else all of it, less any navigation."""
        content = [paragraph for paragraph in self._paragraphs if not paragraph.is_navigation]
        return [p for p in content if p.in_main] or content or self._paragraphs


class _Events:
    """Takes the parser's events, and gathers a page's paragraphs and facts."""

    def __init__(self) -> None:
        self.title = ""
        self.meta: dict[str, list[str]] = {}
        self.rows: list[list[str]] = []
        self.paragraphs: list[_Paragraph] = []
        self._open = [_Element("", unseen=False, block="")]
        self._depth = dict.fromkeys(("a", "pre", "svg", "article", "section", "td", "th"), 0)
        self._main_depth = 0
        self._pieces: list[str] = []  # of the paragraph being read
        self._cell: list[str] = []
        self._fragment = ""  # the id that leads to the paragraph being read
        self._characters = self._linked = 0
        self._regions: list[tuple[Region, slice, int, int]] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        parent = self._open[-1]
        unseen = parent.unseen or tag in UNSEEN_TAGS or (bool(attributes) and _hides(attributes))
        element = _Element(tag, unseen, parent.block)
        if tag == "meta" and (name := attributes.get("name") or attributes.get("property")):
            self.meta.setdefault(name.lower(), []).append(attributes.get("content", ""))
        elif tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self._cell = []
        if not unseen:
            self._separate(tag)
            if (parent.tag, tag) in _FOOTNOTE_MARKS:
                self._pieces.append(" ")
            if tag in BLOCK_TAGS:
                self._start_block(element, attributes)
            if attributes and (tag in BLOCK_TAGS or not self._fragment):
                name = attributes.get("name", "") if tag == "a" else ""
                self._fragment = attributes.get("id") or name or self._fragment
        if tag in self._depth:
            self._depth[tag] += 1
        self._open.append(element)

    def data(self, text: str) -> None:
        element = self._open[-1]
        if element.unseen:
            if element.tag == "title" and not self._depth["svg"]:
                self.title += text
        elif not (self._depth["a"] and text in _PERMALINK_SIGNS):
            self._pieces.append(text.replace("\n", _LINE_BREAK) if self._depth["pre"] else text)
            if self._depth["td"] or self._depth["th"]:
                self._cell.append(text)
            size = len(text.strip())
            self._characters += size
            self._linked += size if self._depth["a"] else 0

    def end(self, _: str) -> None:
        element = self._open[-1]
        if not element.unseen and element.tag != "br":
            self._separate(element.tag)
        self._open.pop()
        if element.tag in self._depth:
            self._depth[element.tag] -= 1
        if element.tag in ("td", "th") and self.rows:
            self.rows[-1].append(_tidy(self._cell))
            self._cell = []
        if element.kind is Region.MAIN:
            self._main_depth -= 1
        elif element.kind and len(self._open) <= MAX_NESTING:
            span = slice(element.paragraphs_before, len(self.paragraphs))
            characters = self._characters - element.characters_before
            self._regions.append(
                (element.kind, span, characters, self._linked - element.linked_before)
            )

    def close(self) -> None:
        self._end_paragraph()
        unlinked = self._characters - self._linked
        for kind, span, characters, linked in self._regions:
            if kind is Region.HEADER and any(p.tag == "h1" for p in self.paragraphs[span]):
                kind = Region.MAYBE_MENU
            if is_navigation(kind, characters, linked, unlinked):
                for paragraph in self.paragraphs[span]:
                    paragraph.is_navigation = True

    def _start_block(self, element: _Element, attributes: Mapping[str, str]) -> None:
        if element.block not in _HEADINGS:
            element.block = element.tag
        in_content = bool(self._main_depth or self._depth["article"] or self._depth["section"])
        element.kind = region_kind(element.tag, attributes, in_content)
        self._main_depth += element.kind is Region.MAIN
        element.paragraphs_before = len(self.paragraphs)
        element.characters_before, element.linked_before = self._characters, self._linked

    def _separate(self, tag: str) -> None:
        if tag in BLOCK_TAGS:
            self._end_paragraph()
        elif tag in _LINE_TAGS:
            self._pieces.append(_LINE_BREAK)
        else:
            return
        if self._cell:
            self._cell.append(_LINE_BREAK)

    def _end_paragraph(self) -> None:
        if text := _tidy(self._pieces):
            block = self._open[-1].block
            self.paragraphs.append(_Paragraph(text, block, self._fragment, self._main_depth > 0))
            self._fragment = ""
        self._pieces = []


def _hides(attributes: Mapping[str, str]) -> bool:
    # A browser's own search does look into what is hidden "until-found".
    is_hidden = attributes.get("hidden", "until-found") != "until-found"
    is_hidden |= attributes.get("class", "").startswith(_SKIP_LINKS)
    return is_hidden or ("style" in attributes and bool(_HIDING_STYLE.search(attributes["style"])))


def _tidy(pieces: list[str]) -> str:
    return "\n".join(filter(None, map(unwrap, "".join(pieces).split(_LINE_BREAK))))
