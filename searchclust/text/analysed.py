"""Whole documents that lie in several corpora, such as an index's segments, and are not copied."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from searchclust.arrays import Array
from searchclust.lazy import cached_property
from searchclust.text.corpus import Corpus


@dataclass(frozen=True)
class AnalysedDocuments:
    """Document `n` is row `rows[n]` of `corpora[homes[n]]`."""

    corpora: Sequence[Corpus]
    homes: Array
    rows: Array

    @classmethod
    def of(cls, corpora: Sequence[Corpus]) -> "AnalysedDocuments":
        """Every document of these corpora, in order."""
        sizes = [len(corpus) for corpus in corpora]
        rows = np.concatenate([np.arange(size) for size in sizes])
        return cls(corpora, np.repeat(np.arange(len(corpora)), sizes), rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __add__(self, other: "AnalysedDocuments") -> "AnalysedDocuments":
        corpora = {id(corpus): corpus for corpus in (*self.corpora, *other.corpora)}
        numbers = {identity: number for number, identity in enumerate(corpora)}
        homes = [
            np.array([numbers[id(corpus)] for corpus in each.corpora], np.intp)[each.homes]
            for each in (self, other)
        ]
        rows = np.append(self.rows, other.rows)
        return AnalysedDocuments(list(corpora.values()), np.concatenate(homes), rows)

    def take(self, places: Array) -> "AnalysedDocuments":
        return AnalysedDocuments(self.corpora, self.homes[places], self.rows[places])

    @cached_property
    def text_lengths(self) -> Array:
        """The number of tokens in each document's text."""
        lengths = np.zeros(len(self), np.int64)
        for corpus, places in self.by_corpus():
            lengths[places] = corpus.text_lengths(self.rows[places])
        return lengths

    @property
    def longest_text(self) -> int:
        return int(self.text_lengths.max(initial=0))

    def by_corpus(self) -> Iterator[tuple[Corpus, Array]]:
        """Each corpus that is in use, with the places of its documents among these."""
        for home in np.flatnonzero(np.bincount(self.homes)).tolist():
            yield self.corpora[home], np.flatnonzero(self.homes == home)

    def gather(self, cut: Callable[[Corpus, Array], Corpus]) -> Corpus:
        """One corpus in the documents' order, from what `cut` makes of each of `by_corpus`."""
        pieces = [cut(corpus, places) for corpus, places in self.by_corpus()]
        if not pieces:
            return Corpus.empty()
        if (np.diff(self.homes) >= 0).all():
            return Corpus.concat(pieces)
        return Corpus.concat(pieces).take(self.homes.argsort(kind="stable").argsort())

    def excerpts(self, words: Sequence[str] = ()) -> Corpus:
        """The documents, long ones cut to their start and the passages around `words`."""
        return self.gather(lambda corpus, places: corpus.excerpts(self.rows[places], words))
