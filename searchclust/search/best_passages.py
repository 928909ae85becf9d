"""Finds the passages of each document that best answer a query."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from searchclust.arrays import Array
from searchclust.lazy import cached_property
from searchclust.search.expansion import LikeWord
from searchclust.search.passage_scores import score_passages
from searchclust.search.question import Question
from searchclust.text import LONG_TEXT, AnalysedDocuments, Corpus

MOST_PASSAGES = 3  # that a hit lists, and that it is grouped by


@dataclass(frozen=True)
class BestPassages:
    """`numbers` is documents × `MOST_PASSAGES`: each one's best passages first, then -1.

    A passage's number counts from 0 in its document. With no match, the first is the best.
    """

    documents: AnalysedDocuments
    numbers: Array

    @classmethod
    def find(
        cls, documents: AnalysedDocuments, question: Question, like: Sequence[LikeWord] = ()
    ) -> "BestPassages":
        numbers = np.full((len(documents), MOST_PASSAGES), -1)
        numbers[:, 0] = 0
        for corpus, places in documents.by_corpus() if question.words else ():
            rows, bounds = documents.rows[places], corpus.passages.bounds
            if (several := bounds[rows + 1] - bounds[rows] > 1).any():
                owner, number, scores = score_passages(corpus, rows[several], question, like)
                order = np.lexsort((-scores, owner))
                rank = np.arange(len(order)) - owner.searchsorted(owner)
                best = order[rank < MOST_PASSAGES]
                numbers[places[several][owner[best]], rank[rank < MOST_PASSAGES]] = number[best]
        return cls(documents, numbers)

    def take(self, places: Array) -> "BestPassages":
        return BestPassages(self.documents.take(places), self.numbers[places])

    @cached_property
    def for_ranking(self) -> Corpus:
        """The documents, each long text cut to its best passage."""
        return self._cut(1, LONG_TEXT)

    @cached_property
    def for_snippets(self) -> Corpus:
        """The documents, every text cut to its best passage."""
        return self._cut(1, 0)

    def for_grouping(self, words: Sequence[str]) -> Corpus:
        """Excerpts around the words, those of very long texts from their best passages alone."""
        if self.documents.longest_text <= MOST_PASSAGES * LONG_TEXT:
            return self.documents.excerpts(words)
        return self._cut(MOST_PASSAGES, MOST_PASSAGES * LONG_TEXT).excerpts(None, words)

    def _cut(self, most: int, longest_whole: int) -> Corpus:
        """Each text of over `longest_whole` tokens keeps only its `most` best passages."""

        def cut(corpus: Corpus, places: Array) -> Corpus:
            rows = self.documents.rows[places]
            is_cut = corpus.text_lengths(rows) > longest_whole
            if not is_cut.any():
                return corpus.take(rows)
            bounds, starts, ends, _ = corpus.passages
            numbers = np.sort(self.numbers[places, :most], axis=1)
            kept = (numbers >= 0) & (is_cut[:, None] | (np.arange(most) == most - 1))
            counts, passages = kept.sum(axis=1), (bounds[rows, None] + numbers)[kept]
            whole, owner = ~is_cut.repeat(counts), rows.repeat(counts)
            firsts = np.where(whole, bounds[owner], passages)
            lasts = np.where(whole, bounds[owner + 1] - 1, passages)
            return corpus.with_texts(rows, starts[firsts], ends[lasts], counts)

        return self.documents.gather(cut)
