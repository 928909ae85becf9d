"""The hits that a page lists. Their counts and the links that narrow them come from here alone."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

from searchclust.backend import Facets, commonest
from searchclust.document import Document
from searchclust.lazy import cached_property
from searchclust.query import UNDATED, sort_date
from searchclust.result import Result
from searchclust.search.facets import FACET_VALUES, facet_fields, facet_values
from searchclust.search.hits import Hit, Ranking
from searchclust.settings import DEFAULT_HITS, MAX_HITS
from searchclust.text import fold
from searchclust.web import tree
from searchclust.web.limits import MANY_HITS
from searchclust.web.pages import grouping
from searchclust.web.pages.state import VERSUS, PageState
from searchclust.web.parsing import read_condition
from searchclust.web.served import ServedSnapshot

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


class Listing(ABC):
    """`total` hits, of which the first `reachable` can be paged to."""

    total: int
    reachable: int

    @abstractmethod
    def hits(self, start: int, end: int) -> list[Hit]:
        """Some of the hits, in the order that the page shows."""

    @abstractmethod
    def facets(self) -> Facets:
        """The commonest values of each field among all the hits, with their counts."""

    @abstractmethod
    def values(self, field: str, containing: str = "") -> list[tuple[str, int]]:
        """All values of one field, the commonest first."""


def listing_of(served: ServedSnapshot, state: PageState, without: str = "") -> Listing:
    """What a state lists, or would list `without` its conditions on a field.

    Its references must be up to date.
    """
    holds_hits = state.condition_name == "only"
    state = state.replacing(without, []) if without else state
    if state.is_browsing:
        return TopicListing(served, state)
    if not holds_hits:
        return MatchListing(served, state)
    side = VERSUS if state["folder"].startswith(VERSUS) else ""
    outline = grouping.outline_of(served, state, side)
    hits = passing(outline.hits, state)
    if trail := tree.trail_to(outline.nodes, tree.id_in(state["folder"])):
        members = set(trail[-1].ids)
        hits = [hit for hit in hits if hit.id in members]
    return HeldListing(hits, state["sort"])


class MatchListing(Listing):
    """All the matches of a search, not only those that were grouped. The index counts them."""

    def __init__(self, served: ServedSnapshot, state: PageState) -> None:
        self._served, self._state = served, state
        self.total = self.result.total
        self.reachable = min(self.total, MAX_HITS)

    @cached_property
    def result(self) -> Result:
        """One whose counts are of all the matches. The grouped one will do, if it is kept."""
        wanted = grouping.hits_wanted(self._state)
        if self._state["q"] and isinstance(wanted, int) and wanted <= MANY_HITS:
            return grouping.result_of(self._served, self._state)
        return self._find(DEFAULT_HITS, "best")

    def hits(self, start: int, end: int) -> list[Hit]:
        end = min(end, self.reachable)
        if not self._state["sort"] and end <= len(self.result.hits):
            return self.result.hits[start:end]
        enough = DEFAULT_HITS  # grows in large steps, so that many pages share one search
        while enough < end:
            enough *= 5
        return self._find(min(enough, MAX_HITS), self._state["sort"] or "best").hits[start:end]

    def facets(self) -> Facets:
        return self.result.facets

    def values(self, field: str, containing: str = "") -> list[tuple[str, int]]:
        return self.result.facet(field, containing)

    def _find(self, hits: int, sort: str) -> Result:
        query, scope = self._state["q"] or "*", grouping.scope(self._state)
        scope["sort"] = sort
        return self._served.remember(
            ("found", query, repr(scope), hits),
            lambda: self._served.index.find(query, hits=hits, **scope),
            lambda found: grouping.size_of(found.hits),
        )


class TopicListing(MatchListing):
    """The documents of a topic. Unless they are sorted, they come in the order of the tree."""

    def __init__(self, served: ServedSnapshot, state: PageState) -> None:
        super().__init__(served, state)
        root = grouping.topics_of(served, state)
        self._ids = [root, *tree.trail_to(root.children, tree.id_in(state["folder"]))][-1].ids
        if not state["sort"]:
            self.reachable = self.total

    def hits(self, start: int, end: int) -> list[Hit]:
        if self._state["sort"]:
            return super().hits(start, end)
        return Ranking(self._served.snapshot().fetch(self._ids[start:end])).hits()


class HeldListing(Listing):
    """Hits that are in memory already, such as those of a folder."""

    def __init__(self, hits: Sequence[Hit], sort: str) -> None:
        self._hits = list(hits)
        if sign := {"newest": -1, "oldest": 1}.get(sort):
            dates = {hit: sort_date(hit.document) for hit in hits}
            self._hits.sort(key=lambda hit: (dates[hit] == UNDATED, sign * dates[hit]))
        self.total = self.reachable = len(hits)

    def hits(self, start: int, end: int) -> list[Hit]:
        return self._hits[start:end]

    def facets(self) -> Facets:
        fields = facet_fields(hit.document for hit in self._hits)
        return {field: self.values(field)[:FACET_VALUES] for field in fields}

    def values(self, field: str, containing: str = "") -> list[tuple[str, int]]:
        counts = Counter(chain(*facet_values([hit.document.values(field) for hit in self._hits])))
        values, wanted = commonest(counts, len(counts)), fold(containing)
        return [each for each in values if wanted in fold(each[0])] if wanted else values


def passing(hits: list[Hit], state: PageState) -> list[Hit]:
    """The hits that meet the state's `only` conditions."""
    for condition in map(read_condition, state.all("only")):
        for field, wanted in condition.items():
            hits = [hit for hit in hits if _has(hit.document, field, wanted)]
    return hits


def _has(document: Document, field: str, wanted: Any) -> bool:
    values = document.values(field)
    if isinstance(wanted, list):
        return not {v.casefold() for v in values}.isdisjoint(str(w).casefold() for w in wanted)
    low, high = _leading_number(wanted["from"]), _leading_number(wanted["to"])
    numbers = (number for number in map(_leading_number, values) if number is not None)
    return any((low is None or low <= n) and (high is None or n <= high) for n in numbers)


def _leading_number(text: str | None) -> float | None:
    """A date counts as its year."""
    found = _NUMBER.match(text or "")
    return float(found[0]) if found else None
