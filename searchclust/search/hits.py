"""The hits of one search. Snippets and facets are worked out when first read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from searchclust.backend import Facets, Matches
from searchclust.document import Document
from searchclust.lazy import cached_property
from searchclust.search.facets import FACET_VALUES, commonest, facet_fields, facet_values
from searchclust.search.snippets import Marked, snippets, titles
from searchclust.text import Corpus


class Ranking:
    """The hits of one search, and what is computed for all of them at once."""

    def __init__(self, matches: Matches) -> None:
        self.matches, self.exact = matches, matches.total

    def hits(self) -> list[Hit]:
        pairs = zip(self.matches.ids, self.matches.scores, strict=True)
        return [Hit(id_, score, rank, self) for rank, (id_, score) in enumerate(pairs)]

    @cached_property
    def corpus(self) -> Corpus:
        return self.matches.corpus()

    @cached_property
    def snippets(self) -> Sequence[Marked]:
        return snippets(self.corpus, self.matches.words)

    @cached_property
    def titles(self) -> Sequence[Marked]:
        return titles(self.corpus, self.matches.words)

    @cached_property
    def facet_fields(self) -> list[str]:
        return facet_fields(self.matches.documents)

    def facets(self, hits: Sequence[Hit]) -> Facets:
        """The commonest values of each field among some of the hits."""
        return {
            name: commonest(Counter(chain(*[values[hit.rank] for hit in hits])), FACET_VALUES)
            for name, values in self._facet_values.items()
        }

    @cached_property
    def _facet_values(self) -> dict[str, list[set[str]]]:
        names = self.facet_fields
        rows = [list(map(document.values, names)) for document in self.matches.documents if names]
        return {name: facet_values([row[n] for row in rows]) for n, name in enumerate(names)}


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
    def snippet(self) -> str:
        """Plain text from around the query's words."""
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

    def to_dict(self) -> dict[str, Any]:
        document, (snippet, marks) = self.document, self._ranking.snippets[self.rank]
        return {
            "id": self.id,
            "title": document.title,
            "snippet": snippet,
            "marks": [list(mark) for mark in marks],
            "url": document.url,
            "score": self.score,
            "fields": document.fields,
        }
