"""Some saved hits and folder labels as rows of one set of features."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array

from searchclust.arrays import Array, unit_rows
from searchclust.backend import Snapshot
from searchclust.document import Document
from searchclust.features import Features, Matrix, Tokens
from searchclust.features.lexicon import entries_of
from searchclust.lazy import cached_property
from searchclust.text import Corpus

_NEIGHBOURS = 10
_NEIGHBOURS_WEIGHT = 2  # of all of them together, beside the hit's own 1
_FAINT = 0.003  # neighbours whose squared cosines sum to this count half as much


class HitSpace:
    """The hits that the index still has come first, and then a row for each of the `labels`."""

    def __init__(
        self,
        snapshot: Snapshot,
        ids: Iterable[str],
        words: Sequence[str],
        labels: Sequence[str] = (),
    ) -> None:
        self.asked = dict.fromkeys(ids)
        self.matches = snapshot.fetch(list(self.asked), words)
        self.rows = {id_: row for row, id_ in enumerate(self.matches.ids)}
        self.label_rows = {label: len(self.rows) + n for n, label in enumerate(labels)}
        self._snapshot, self._words = snapshot, words
        self._labels = [Document(title=label) for label in labels]

    def rows_of(self, ids: Iterable[str]) -> Array:
        return np.array([self.rows[id_] for id_ in ids if id_ in self.rows], np.intp)

    @cached_property
    def features(self) -> Features:
        snapshot, corpus, size = self._snapshot, self.matches.corpus(), len(self.rows)
        if self._labels:
            corpus = Corpus.concat([corpus, snapshot.analyzer.excerpts(self._labels)])
        entries = entries_of(snapshot.settings, snapshot.analyzer, corpus.language_codes[0])

        def document(row: int) -> Document:
            return self.matches.documents[row] if row < size else self._labels[row - size]

        tokens = Tokens.of(corpus, self._words, entries)
        return Features(tokens, np.arange(len(corpus)), document, snapshot.collection)

    @cached_property
    def word_cosines(self) -> Array:
        """Rows × rows, by shared words. The diagonal is 0."""
        cosines: Array = (self.features.tfidf @ self.features.tfidf.T).toarray()
        np.fill_diagonal(cosines, 0)
        return cosines

    @cached_property
    def neighbours(self) -> Matrix:
        """Rows × rows, sparse: weights for those that share most words with each, summing to 1."""
        size = self.features.size
        count = min(_NEIGHBOURS, size // _NEIGHBOURS + 1)
        nearest = np.argpartition(self.word_cosines, -count)[:, -count:]
        weights = np.take_along_axis(self.word_cosines, nearest, 1) ** 2
        bounds = np.arange(size + 1) * count
        graph = csr_array((weights.ravel(), nearest.ravel(), bounds), (size, size))
        graph = graph + graph.T
        graph.data /= np.repeat(graph.sum(axis=1) + _FAINT, np.diff(graph.indptr))
        return graph

    @cached_property
    def smoothed(self) -> Array:
        """Rows × dimensions: each vector plus the mean of its neighbours'.

        Those are mostly of its subject, so this takes out much of what is peculiar to one text.
        """
        vectors = self.features.vectors
        return unit_rows(vectors + _NEIGHBOURS_WEIGHT * (self.neighbours @ vectors))

    def likeness(self, rows: Array, others: Array) -> Array:
        """Rows × others: the mean of the cosines by words and by meaning. A row's own is 0."""
        vectors = self.features.vectors
        both: Array = self.word_cosines[np.ix_(rows, others)] + vectors[rows] @ vectors[others].T
        both[rows[:, None] == others] = 0
        return both / 2
