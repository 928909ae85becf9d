"""Finds the passages of each document that best answer a query."""

from collections.abc import Sequence

import numpy as np

from searchclust.arrays import Array
from searchclust.search.expansion import LikeWord
from searchclust.search.passage_scores import score_passages
from searchclust.search.question import Question
from searchclust.text import LONG_TEXT, AnalysedDocuments, Corpus

MOST_PASSAGES = 3  # that a hit lists, and that a very long one is grouped by
_VERY_LONG = 10 * LONG_TEXT
_NONE, _UNKNOWN = -1, -2


class BestPassages:
    """A document's passages are scored when they are first needed, which for most is never."""

    def __init__(
        self, documents: AnalysedDocuments, question: Question, like: Sequence[LikeWord] = ()
    ) -> None:
        self.documents, self._question, self._like = documents, question, like
        self._numbers = np.full((len(documents), MOST_PASSAGES), _UNKNOWN)

    def learn_from(self, other: "BestPassages", places: Sequence[int]) -> None:
        """Take over what `other` found. The first documents are its documents at these places."""
        self._numbers[: len(places)] = other._numbers[list(places)]

    def numbers(self, longer_than: int = -1) -> Array:
        """Documents × `MOST_PASSAGES`: the best passages' numbers, from 0, and then negatives.

        Only the rows of texts longer than so many tokens are sure to be filled. With no match,
        the first passage is the best.
        """
        is_due = (self._numbers[:, 0] == _UNKNOWN) & (self.documents.text_lengths > longer_than)
        if is_due.any():
            self._numbers[is_due] = self._find(self.documents.take(np.flatnonzero(is_due)))
        return self._numbers

    def for_ranking(self) -> Corpus:
        """The documents, each long text cut to its best passage."""
        return self._cut(1, LONG_TEXT)

    def for_snippets(self, places: Array) -> Corpus:
        """Some of the documents, every text cut to its best passage."""
        return self._cut(1, 0, places)

    def for_grouping(self, words: Sequence[str]) -> Corpus:
        """Excerpts around the words, those of very long texts from their best passages alone."""
        if self.documents.longest_text <= _VERY_LONG:
            return self.documents.excerpts(words)
        return self._cut(MOST_PASSAGES, _VERY_LONG).excerpts(None, words)

    def _find(self, documents: AnalysedDocuments) -> Array:
        numbers = np.full((len(documents), MOST_PASSAGES), _NONE)
        numbers[:, 0] = 0
        for corpus, places in documents.by_corpus() if self._question.words else ():
            rows, bounds = documents.rows[places], corpus.passages.bounds
            if (several := bounds[rows + 1] - bounds[rows] > 1).any():
                found = score_passages(corpus, rows[several], self._question, self._like)
                owner, number, scores = found
                order = np.lexsort((-scores, owner))
                rank = np.arange(len(order)) - owner.searchsorted(owner)
                best, rank = order[rank < MOST_PASSAGES], rank[rank < MOST_PASSAGES]
                numbers[places[several][owner[best]], rank] = number[best]
        return numbers

    def _cut(self, most: int, longest_whole: int, chosen: Array | None = None) -> Corpus:
        """Each text of over `longest_whole` tokens keeps only its `most` best passages."""
        chosen = np.arange(len(self.documents)) if chosen is None else chosen
        documents, lengths = self.documents.take(chosen), self.documents.text_lengths[chosen]
        best = np.sort(self.numbers(longest_whole)[chosen, :most], axis=1)

        def cut(corpus: Corpus, places: Array) -> Corpus:
            rows, numbers = documents.rows[places], best[places]
            is_cut = lengths[places] > longest_whole
            if not is_cut.any():
                return corpus.take(rows)
            bounds, starts, ends, _ = corpus.passages
            # A text that stays whole is one stretch, from its first passage to its last.
            kept = np.where(is_cut[:, None], numbers >= 0, np.arange(most) == 0)
            counts, passages = kept.sum(axis=1), (bounds[rows, None] + numbers)[kept]
            is_whole, owner = ~is_cut.repeat(counts), rows.repeat(counts)
            firsts = np.where(is_whole, bounds[owner], passages)
            lasts = np.where(is_whole, bounds[owner + 1] - 1, passages)
            return corpus.with_texts(rows, starts[firsts], ends[lasts], counts)

        return documents.gather(cut)
