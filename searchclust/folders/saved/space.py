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
from searchclust.text import SECTIONS, TEXT, Corpus

_NEIGHBOURS = 10
_NEIGHBOURS_WEIGHT = 2  # of all of them together, beside the hit's own 1
_COMMON = 50  # rows. A word that more of them share says little, and takes most of the time.
_DAMPING = 1.5  # k in `whitened`; more leaves the vectors more as they were
_GENERAL_WEIGHT = 0.5
_THOROUGH_TOKENS = 1500  # from the start of each text
_FAINT = 0.003  # neighbours whose squared cosines sum to this count half as much


class HitSpace:
    """The hits that the index still has come first, and then a row for each of the `labels`.

    A `thorough` space reads more of each text, and has longer vectors. That takes a few times
    as long, and is worth it where there are few examples to learn from.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        ids: Iterable[str],
        words: Sequence[str],
        labels: Sequence[str] = (),
        *,
        thorough: bool = False,
    ) -> None:
        self.asked = dict.fromkeys(ids)
        self.matches = snapshot.fetch(list(self.asked), words)
        self.rows = {id_: row for row, id_ in enumerate(self.matches.ids)}
        self.label_rows = {label: len(self.rows) + n for n, label in enumerate(labels)}
        self._snapshot, self._words, self.is_thorough = snapshot, words, thorough
        self._labels = [Document(title=label) for label in labels]

    def rows_of(self, ids: Iterable[str]) -> Array:
        return np.array([self.rows[id_] for id_ in ids if id_ in self.rows], np.intp)

    @cached_property
    def features(self) -> Features:
        snapshot, corpus, size = self._snapshot, self._corpus(), len(self.rows)
        if self._labels:
            corpus = Corpus.concat([corpus, snapshot.analyzer.excerpts(self._labels)])
        entries = entries_of(snapshot.settings, snapshot.analyzer, corpus.language_codes[0])

        # Referring to `self` here would make a cycle, and keep the large arrays from being freed.
        hits, labels = self.matches.documents, self._labels

        def document(row: int) -> Document:
            return hits[row] if row < size else labels[row - size]

        tokens = Tokens.of(corpus, self._words, entries)
        return Features(tokens, np.arange(len(corpus)), document, snapshot.collection)

    @cached_property
    def word_cosines(self) -> Array:
        """Rows × rows, by the shared words that are not common. The diagonal is 0."""
        rare = self.features.tfidf[:, self.features.frequencies <= _COMMON]
        cosines: Array = (rare @ rare.T).toarray()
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
        if self.is_thorough:  # few examples gain more from what words mean in general
            general = self.features.pretrained_hits
            general = unit_rows(general - general.mean(axis=0)) * vectors.any(axis=1, keepdims=True)
            vectors = unit_rows(np.hstack([vectors, _GENERAL_WEIGHT * general]))
        return unit_rows(vectors + _NEIGHBOURS_WEIGHT * (self.neighbours @ vectors))

    @cached_property
    def whitened(self) -> Array:
        """The smoothed vectors X times the root of inv(C + kI), where C is X'X with a mean of 1 on
        its diagonal. This keeps the few broadest contrasts from drowning the finer ones.
        """
        vectors = self.smoothed
        size, dimensions = vectors.shape
        if size < dimensions:  # too few rows to tell C
            return vectors
        moments = vectors.T @ vectors * (dimensions / size) + _DAMPING * np.eye(dimensions)
        return unit_rows(vectors @ np.linalg.cholesky(np.linalg.inv(moments)).astype(np.float32))

    def likeness(self, rows: Array, others: Array) -> Array:
        """Rows × others: the mean of the cosines by words and by meaning. A row's own is 0."""
        vectors = self.features.vectors
        both: Array = self.word_cosines[np.ix_(rows, others)] + vectors[rows] @ vectors[others].T
        both[rows[:, None] == others] = 0
        return both / 2

    def _corpus(self) -> Corpus:
        # Of a long text that a query found, what counts is around the query's words.
        if not self.is_thorough or self._words or not self.rows:
            return self.matches.corpus()
        whole = self.matches.whole()

        def openings(corpus: Corpus, places: Array) -> Corpus:
            rows = whole.rows[places]
            starts = corpus.bounds[rows * SECTIONS + TEXT]
            ends = starts + corpus.text_lengths(rows).clip(max=_THOROUGH_TOKENS)
            return corpus.with_texts(rows, starts, ends, np.ones(len(rows), np.int64))

        return whole.gather(openings)
