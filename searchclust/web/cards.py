"""Hits as the templates show them, for the pages and the report alike."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from markupsafe import Markup

from searchclust.document import Document
from searchclust.search import snippets
from searchclust.search.hits import Hit
from searchclust.search.passages import Passage
from searchclust.text import Analyzer, fold
from searchclust.text.stopwords import stop_words
from searchclust.web.rendering import Spans, document_href, heading, marked
from searchclust.web.tree import Node, walk

_EXCERPT, _LEAD = 200, 60  # characters of a further passage, and of those before its first mark
_FIRST_SCREEN = 1500  # characters. A link to a place so early opens at the title instead.


class Excerpt(NamedTuple):
    """A passage with its page or heading, if it has one, and its link in the site."""

    text: Markup
    page: int | None
    heading: str | None
    href: str


class Card(NamedTuple):
    """`excerpts` starts with the snippet. `reasons` are words that tie it to the open folder."""

    document: Document
    exact: bool
    title: Markup
    href: str
    excerpts: list[Excerpt]
    folders: list[Node]
    reasons: list[str]


@dataclass
class Reasons:
    """Why hits are in the open folder: the words of its label, and `words` of each hit's own."""

    analyzer: Analyzer
    label: str
    words: dict[str, list[str]] = field(default_factory=dict)

    def spans(self, hit: Hit, text: str) -> Spans:
        """Where those words are in a text."""
        ignored = stop_words("en") | stop_words(self.analyzer.language or "zh")
        named = [word for word in self.analyzer.words(self.label) if fold(word) not in ignored]
        words = named + self.words.get(hit.id, [])
        [(analysed, marks)] = snippets.titles(self.analyzer.phrases([text]), words)
        return [(start, end) for start, end in marks if analysed[:end] == text[:end]]


def cards(
    hits: Sequence[Hit], nodes: Sequence[Node] = (), query: str = "", why: Reasons | None = None
) -> list[Card]:
    """A card for each hit, with those of the `nodes` that hold it."""
    homes, shown = defaultdict[str, list[Node]](list), {hit.id for hit in hits}
    for node in walk(nodes):
        for id_ in shown.intersection(node.ids):
            homes[id_].append(node)
    return [_card(hit, homes[hit.id], query, why) for hit in hits]


def hit_href(hit: Hit, query: str, passage: Passage | None = None) -> str:
    """The link to a hit's document in the site, at one of its passages or else at the best."""
    passage = passage or next(iter(hit.passages), None)
    if not passage or (passage.document_id == hit.id and passage.text == hit.document.text.strip()):
        return document_href(hit.id, query)
    href = document_href(passage.document_id, query, passage.start)
    return href if passage.start > _FIRST_SCREEN else href.removesuffix("#match")


def _card(hit: Hit, homes: list[Node], query: str, why: Reasons | None) -> Card:
    def shown(text: str, marks: Spans) -> Markup:
        return marked(text, marks, why.spans(hit, text) if why else ())

    def excerpt(text: str, marks: Spans, passage: Passage) -> Excerpt:
        href = hit_href(hit, query, passage)
        return Excerpt(shown(text, marks), passage.page, passage.heading, href)

    best, *others = hit.passages
    excerpts = [excerpt(hit.snippet, hit.marks, best)]
    for passage in others:
        text = _around_first_mark(passage)
        excerpts.append(excerpt(text, passage.marks_in(text), passage))
    title = heading(hit.document)
    title_marks = hit.title_marks if title == hit.title else best.marks_in(title)
    reasons = why.words.get(hit.id, []) if why else []
    headline = shown(title, title_marks)
    return Card(hit.document, hit.exact, headline, excerpts[0].href, excerpts, homes, reasons)


def _around_first_mark(passage: Passage) -> str:
    text, first = passage.text, passage.marks[0][0] if passage.marks else 0
    start = max(first - _LEAD, 0)
    start = max(text.find(" ", start, first) + 1, start) if start else 0
    end = min(start + _EXCERPT, len(text))
    if end < len(text) and (space := text.rfind(" ", end - _LEAD, end)) > first:
        end = space
    return "… " * bool(start) + " ".join(text[start:end].split()) + " …" * (end < len(text))
