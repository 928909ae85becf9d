"""What hits are about, seen in up to three ways: their words, pretrained vectors, learned ones."""

from typing import NamedTuple

import numpy as np

from searchclust.arrays import Array, owners, row_lengths, unit_rows
from searchclust.features.centring import background, centred, centring
from searchclust.features.collection import Collection
from searchclust.features.matrices import Matrix, count_pairs, with_values
from searchclust.features.pretrained import form_vectors
from searchclust.features.tokens import Role, Tokens
from searchclust.lazy import cached_property

# The weights of the views. A learned space earns its full weight with the size of its sample.
_WORDS, _PRETRAINED, _LEARNED, _AMPLE_SAMPLE = 0.4, 1.0, 4.0, 2000
_GENERIC = 0.2
_CROWD = 500  # hits from which the background is estimated


class View(NamedTuple):
    weight: float
    terms: Array  # those that the view knows
    words: Array  # their vectors
    importance: Array  # and how much each counts
    common: Array | None = None  # a direction that all texts of the collection share


class Meaning:
    def __init__(self, tokens: Tokens, learned: Collection | None) -> None:
        self._tokens, self._learned = tokens, learned

    def word_vectors(self) -> Array:
        parts = []
        for view in self._views:
            words = np.zeros((self._tokens.content_terms, view.words.shape[1]), np.float32)
            words[view.terms] = view.words * view.importance[:, None]
            typical = np.sqrt(np.vdot(words, words) / max(len(view.terms), 1))
            parts.append(words * np.float32(view.weight**0.5 / max(typical, 1e-9)))
        return np.hstack(parts)

    def hit_vectors(self) -> Array:
        hits, weights = self._hits, self._background
        mean = weights @ hits[:_CROWD]
        mean *= centring(len(hits), float(mean @ mean))
        return unit_rows(hits - mean * hits.any(axis=1, keepdims=True))

    def text_vectors(self, terms: Array) -> Array:
        known = (terms >= 0) & (terms < self._tokens.content_terms)
        rows = np.nonzero(known)[0]
        return self._embed(count_pairs(rows, terms[known], (len(terms), self._counts.shape[1])))

    def similarity(self) -> Array:
        share = np.float32(_WORDS / (_WORDS + sum(view.weight for view in self._views)))
        cosines = self._crowd if len(self._hits) <= _CROWD else self._hits @ self._hits.T
        cosines = cosines * (1 - share) + self._overlap() * share
        weights = np.zeros(len(cosines), np.float32)
        weights[:_CROWD] = self._background
        similarity, empty = centred(cosines, weights), cosines.diagonal() == 0
        similarity[empty] = similarity[:, empty] = 0
        return similarity

    @cached_property
    def _counts(self) -> Matrix:
        """Damped counts. A word next to the query says most of its sense, so it counts thrice."""
        tokens, terms = self._tokens, self._tokens.terms
        asked = np.flatnonzero((tokens.roles == Role.QUERY).take(terms))
        before, after = asked[~tokens.starts_clause[asked]] - 1, asked + 1
        beside = np.append(before, after[~tokens.starts_clause[after]])
        beside = beside[terms[beside] < tokens.content_terms]
        places = np.concatenate([np.flatnonzero(terms < tokens.content_terms), beside, beside])
        shape = int(tokens.hits[-1]) + 1, tokens.content_terms
        counts = count_pairs(tokens.hits.take(places), terms.take(places), shape)
        weights = np.where(tokens.generic, np.float32(_GENERIC), np.float32(1))
        counts.data = np.sqrt(counts.data) * weights.take(counts.indices)
        return counts

    @cached_property
    def _frequencies(self) -> Array:
        return np.bincount(self._counts.indices, minlength=self._tokens.content_terms)

    @cached_property
    def _views(self) -> list[View]:
        if not self._learned:
            return [self._pretrained(np.arange(self._tokens.content_terms))]
        # The learned space has the rare words, and looking them up twice takes most of the time.
        keys = self._tokens.keys[: self._tokens.content_terms]
        frequencies = self._learned.frequencies(keys)
        known = np.flatnonzero(frequencies)
        learned = View(
            _LEARNED * min(1, self._learned.size / _AMPLE_SAMPLE),
            known,
            self._learned.vectors(keys[known]),
            np.log(1 + self._learned.size / frequencies[known]).astype(np.float32),
            unit_rows(self._learned.centre[None])[0],
        )
        return [self._pretrained(np.flatnonzero(self._frequencies > 1)), learned]

    def _pretrained(self, terms: Array) -> View:
        corpus, forms = self._tokens.corpus, self._tokens.forms[terms]
        vectors, frequencies = form_vectors(corpus, forms), self._frequencies[terms]
        # Words that many hits share are what topics are made of, so there is no idf.
        importance = frequencies**0.1 * (row_lengths(vectors) + 1e-6) ** -0.2
        return View(_PRETRAINED, terms, vectors, importance.astype(np.float32))

    @cached_property
    def _hits(self) -> Array:
        return self._embed(self._counts)

    @cached_property
    def _crowd(self) -> Array:
        crowd = self._hits[:_CROWD]
        cosines: Array = crowd @ crowd.T
        return cosines

    @cached_property
    def _background(self) -> Array:
        return background(self._crowd)

    def _embed(self, counts: Matrix) -> Array:
        total, parts = sum(view.weight for view in self._views), []
        for view in self._views:
            own = counts if len(view.terms) == counts.shape[1] else counts[:, view.terms]
            vectors = with_values(own, own.data * view.importance.take(own.indices)) @ view.words
            if view.common is not None:
                vectors -= np.outer(vectors @ view.common, view.common)
            parts.append(unit_rows(vectors) * np.float32((view.weight / total) ** 0.5))
        return np.hstack(parts)

    def _overlap(self) -> Array:
        """The cosines of the hits' words, each weighed by how telling it is in general."""
        counts, pretrained = self._counts, self._views[0]
        weights = np.ones(counts.shape[1], np.float32)
        weights[pretrained.terms] = row_lengths(pretrained.words)
        weights[weights == 0] = 1
        values, rows = counts.data * weights.take(counts.indices), owners(counts.indptr)
        lengths = np.sqrt(np.bincount(rows, values * values, counts.shape[0]))
        # Only shared words matter off the diagonal, and they are few enough for a dense product.
        shared = self._frequencies > 1
        columns = (shared.cumsum() * shared).take(counts.indices)
        dense = np.zeros((counts.shape[0], int(shared.sum()) + 1), np.float32)
        dense[rows, columns] = values / lengths.take(rows)
        dense[:, 0] = 0
        overlap: Array = dense @ dense.T
        np.fill_diagonal(overlap, lengths > 0)
        return overlap
