"""The hits of one search. Snippets, passages and facets are worked out when first read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from searchclust.arrays import Array
from searchclust.backend import Facets, Matches, commonest
from searchclust.document import Document
from searchclust.lazy import cached_property
from searchclust.query.syntax import resolve_field
from searchclust.search.facets import (
    ALL_VALUES,
    FACET_VALUES,
    HITS_TO_JUDGE,
    facet_fields,
    facet_values,
)
from searchclust.search.matches import Computed
from searchclust.search.passages import Marker, Passage
from searchclust.search.snippets import Marked, snippets, titles
from searchclust.text import Corpus, fold
from searchclust.text.passages import passage_spans

if TYPE_CHECKING:
    from searchclust.formats.shapes import HitData

_BLOCK = 1000  # hits


@dataclass(frozen=True)
class Findings:
    """What ranking found out about its matches. Each function does its work on demand."""

    snippet_corpus: Callable[[Array], Corpus]  # of the hits with these ranks
    passages: Callable[[int], list[Passage]]  # of the hit with this rank
    exact_total: Callable[[], int] | None = None  # None if there are no near matches
    exact_hits: Callable[[], Sequence[bool]] | None = None


def with_near_matches(
    matches: Matches, exact_total: Callable[[], int], exact_hits: Callable[[], Sequence[bool]]
) -> Matches:
    """The same matches, which have `Findings`, and which of them hold every word."""
    findings = matches.findings and replace(
        matches.findings, exact_total=exact_total, exact_hits=exact_hits
    )
    return replace(matches, findings=findings)


class Ranking:
    """The hits of one search, and what is computed for all of them at once."""

    def __init__(self, matches: Matches) -> None:
        self.matches = matches
        self.findings = matches.findings or Findings(
            lambda ranks: self.corpus.take(ranks), self._first_marked
        )

    def __reduce__(self) -> tuple[Any, ...]:
        from searchclust.search.detached import reduce_ranking

        return reduce_ranking(self)

    def hits(self) -> list[Hit]:
        pairs = zip(self.matches.ids, self.matches.scores, strict=True)
        return [Hit(id_, score, rank, self) for rank, (id_, score) in enumerate(pairs)]

    @cached_property
    def exact(self) -> int:
        count = self.findings.exact_total
        return count() if count else self.matches.total

    @cached_property
    def exact_hits(self) -> Sequence[bool]:
        flags = self.findings.exact_hits
        return flags() if flags else [True] * len(self.matches.ids)

    @cached_property
    def corpus(self) -> Corpus:
        return self.matches.corpus()

    @cached_property
    def snippets(self) -> Sequence[Marked]:
        return self._rendered(snippets)

    @cached_property
    def titles(self) -> Sequence[Marked]:
        return self._rendered(titles)

    @cached_property
    def facet_fields(self) -> list[str]:
        return facet_fields(self.matches.documents)

    def facets(self, hits: Sequence[Hit]) -> Facets:
        """The commonest values of each field among some of the hits."""
        return {
            name: commonest(Counter(chain(*[values[hit.rank] for hit in hits])), FACET_VALUES)
            for name, values in self._facet_values.items()
        }

    def facet(
        self, name: str, containing: str = "", most: int | None = None
    ) -> list[tuple[str, int]]:
        """A field's values among all the matches that contain some text, the commonest first."""
        matches, wanted = self.matches, fold(containing)
        name = resolve_field(name, self._field_names) or name
        if matches.facets:
            counts = matches.facets([name], most if most and not wanted else ALL_VALUES)[name]
        else:
            values = facet_values([document.values(name) for document in matches.documents])
            counts = commonest(Counter(chain(*values)), ALL_VALUES)
        return [pair for pair in counts if not wanted or wanted in fold(pair[0])][:most]

    @cached_property
    def _field_names(self) -> set[str]:
        return {
            name for document in self.matches.documents[:HITS_TO_JUDGE] for name in document.fields
        }

    @cached_property
    def _facet_values(self) -> dict[str, list[tuple[str, ...]]]:
        documents = list(self.matches.documents) if self.facet_fields else []
        return {
            name: facet_values(document.values(name) for document in documents)
            for name in self.facet_fields
        }

    def _rendered(
        self, render: Callable[[Corpus, Sequence[str]], list[Marked]]
    ) -> Sequence[Marked]:
        """Hits are rendered a block at a time, so a page of a long list costs little."""
        size = len(self.matches.ids)

        @cache
        def block(start: int) -> list[Marked]:
            ranks = np.arange(start, min(start + _BLOCK, size))
            return render(self.findings.snippet_corpus(ranks), self.matches.words)

        return Computed(size, lambda rank: block(rank - rank % _BLOCK)[rank % _BLOCK])

    def _first_marked(self, rank: int) -> list[Passage]:
        """For documents that no index ranked: the first passage with one of the words."""
        document = self.matches.documents[rank]
        passages = [
            Passage.of(document, span, self._marker)
            for span in passage_spans(document)[: None if self.matches.words else 1]
        ]
        return [next((p for p in passages if len(passages) == 1 or p.marks), passages[0])]

    @cached_property
    def _marker(self) -> Marker:
        return Marker([self.corpus] if self.matches.words else [], self.matches.words)


@dataclass(slots=True, eq=False)
class Hit:
    """A document that matched. `rank` counts from 0."""

    id: str
    score: float
    rank: int
    _ranking: Ranking = field(repr=False)

    @property
    def document(self) -> Document:
        return self._ranking.matches.documents[self.rank]

    @property
    def title(self) -> str:
        return self.document.title

    @property
    def url(self) -> str | None:
        return self.document.url

    @property
    def fields(self) -> dict[str, Any]:
        return self.document.fields

    @property
    def exact(self) -> bool:
        """False for a near match, which lacks a word of the query."""
        return self._ranking.exact_hits[self.rank]

    @property
    def passages(self) -> list[Passage]:
        """Up to three parts of the text that answer the query, the best first."""
        return self._ranking.findings.passages(self.rank)

    @property
    def snippet(self) -> str:
        """Plain text from around the query's words, in the best passage."""
        return self._ranking.snippets[self.rank].text

    @property
    def marks(self) -> list[tuple[int, int]]:
        """Where those words start and end in `snippet`, in characters."""
        return self._ranking.snippets[self.rank].marks

    @property
    def title_marks(self) -> list[tuple[int, int]]:
        """The same for `title`."""
        text, marks = self._ranking.titles[self.rank]
        return [(start, end) for start, end in marks if text[:end] == self.title[:end]]

    def to_dict(self) -> HitData:
        document, (snippet, marks) = self.document, self._ranking.snippets[self.rank]
        return {
            "id": self.id,
            "title": document.title,
            "snippet": snippet,
            "marks": [list(mark) for mark in marks],
            "url": document.url,
            "score": self.score,
            "exact": self.exact,
            "passages": [passage.to_dict() for passage in self.passages],
            "fields": document.fields,
        }
