"""Folders and hits as the templates show them, for the pages and the report alike."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from markupsafe import Markup

from searchclust.document import Document
from searchclust.folders.browse import Topic
from searchclust.result import Folder, Result
from searchclust.search import snippets
from searchclust.search.hits import Hit
from searchclust.text import Analyzer, fold
from searchclust.text.stopwords import stop_words
from searchclust.web.rendering import heading, marked

_COLOURS = 12
_PAGE = 20


@dataclass(eq=False)
class Node:
    """A folder or a topic in a tree. A sub-folder has the `colour` of its parent, a CSS class."""

    id: str
    label: str
    count: int
    href: str
    colour: str
    children: list["Node"]
    ids: frozenset[str] = frozenset()

    @property
    def is_top(self) -> bool:
        return not self.id.rpartition(".")[0][-1:].isdecimal()

    def leads_to(self, id: str) -> bool:
        return f"{id}.".startswith(f"{self.id}.")


class Card(NamedTuple):
    document: Document
    title: Markup
    snippet: Markup
    folders: list[Node]
    reasons: list[str]


@dataclass(frozen=True)
class Page:
    """One page of `total` hits. A `number` past the end gives the last."""

    total: int
    number: int

    @classmethod
    def of(cls, total: int, number: int) -> "Page":
        return cls(total, min(number, cls(total, number).last))

    @property
    def last(self) -> int:
        return max(-(-self.total // _PAGE), 1)

    @property
    def span(self) -> slice:
        return slice((self.number - 1) * _PAGE, self.number * _PAGE)

    @property
    def nearby(self) -> list[int]:
        numbers = {1, *range(self.number - 2, self.number + 3), self.last}
        return sorted(number for number in numbers if 1 <= number <= self.last)


def folder_nodes(result: Result, href: Callable[[str], str], prefix: str = "") -> list[Node]:
    """A result's folders, then Other. `href` gives the link for an id."""

    def node(id_: str, label: str, hits: list[Hit], below: Sequence[Folder]) -> Node:
        children = [node(each.id, each.label, each.hits, each.folders) for each in below]
        ids = frozenset(hit.id for hit in hits)
        return Node(prefix + id_, label, len(hits), href(prefix + id_), _colour(id_), children, ids)

    nodes = [node(each.id, each.label, each.hits, each.folders) for each in result.folders]
    return nodes + [node("other", "Other", result.other, [])] * bool(nodes and result.other)


def topic_nodes(trail: list[Topic], href: Callable[[str], str]) -> list[Node]:
    """The topics along a trail and beside it, each with one more level."""
    opened = {topic.id for topic in trail}

    def node(topic: Topic, levels: int) -> Node:
        levels = 2 if topic.id in opened else levels
        below = [node(each, levels - 1) for each in topic.topics] if levels else []
        return Node(topic.id, topic.label, topic.size, href(topic.id), _colour(topic.id), below)

    root = trail[0]
    return node(root, 2).children + [node(root.other, 0)] * bool(root.topics and root.other.size)


def walk(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        yield from walk(node.children)


@dataclass
class Reasons:
    """Why hits are in the open folder: the words of its label, and `words` of each hit's own."""

    analyzer: Analyzer
    label: str
    words: dict[str, list[str]] = field(default_factory=dict)

    def spans(self, hit: Hit, texts: list[str]) -> list[list[tuple[int, int]]]:
        ignored = stop_words("en") | stop_words(self.analyzer.language or "zh")
        named = [word for word in self.analyzer.words(self.label) if fold(word) not in ignored]
        found = snippets.titles(self.analyzer.phrases(texts), named + self.words.get(hit.id, []))
        return [
            [(start, end) for start, end in marks if text[:end] == own[:end]]
            for own, (text, marks) in zip(texts, found, strict=True)
        ]


def cards(hits: Sequence[Hit], nodes: Sequence[Node], why: Reasons | None = None) -> list[Card]:
    homes, shown = defaultdict[str, list[Node]](list), {hit.id for hit in hits}
    for node in walk(nodes):
        for id_ in node.ids & shown:
            homes[id_].append(node)

    def card(hit: Hit) -> Card:
        texts = [heading(hit.document), hit.snippet]
        spans = why.spans(hit, texts) if why else [[], []]
        title, snippet = map(marked, texts, [hit.title_marks, hit.marks], spans)
        return Card(
            hit.document, title, snippet, homes[hit.id], why.words.get(hit.id, []) if why else []
        )

    return list(map(card, hits))


def year_of(document: Document) -> int | None:
    text = next(iter(document.values("year")), "")[:4]
    return int(text) if text.isdecimal() else None


def _colour(id: str) -> str:
    top = id.partition(".")[0]
    return f"c{(int(top) - 1) % _COLOURS}" if top.isdecimal() else "grey"
