"""What hits are about, seen in up to three ways: their words, pretrained vectors, learned ones."""

from typing import NamedTuple

import numpy as np

from searchclust.arrays import Array, owners, unit_rows
from searchclust.features.collection import Collection
from searchclust.features.matrices import Matrix, count_pairs, with_values
from searchclust.features.pretrained import word_vectors
from searchclust.features.tokens import Role, Tokens
from searchclust.lazy import cached_property

# The weights of the views. A learned space earns its full weight with the size of its sample.
_WORDS, _PRETRAINED, _LEARNED, _AMPLE_SAMPLE = 0.45, 1.0, 4.0, 2000
_GENERIC = 0.2
_CENTRING = 0.83
_FEW = 4  # hits, whose mean is mostly themselves
_CROWD = 300  # hits from which the background is estimated


class View(NamedTuple):
    weight: float
    words: Array  # terms × dimensions
    importance: Array  # of each term
    common: Array | None = None  # a direction that all texts of the collection share


class Meaning:
    def __init__(self, tokens: Tokens, learned: Collection | None) -> None:
        self._tokens, self._learned = tokens, learned

    def word_vectors(self) -> Array:
        parts = []
        for view in self._views:
            words = view.words * view.importance[:, None]
            typical = np.sqrt(np.einsum("ij,ij->", words, words) / max(len(words), 1))
            parts.append(words * np.float32(view.weight**0.5 / max(typical, 1e-9)))
        return np.hstack(parts)

    def hit_vectors(self) -> Array:
        hits, crowd = self._hits, self._hits[:_CROWD]
        background = _background(crowd @ crowd.T) @ crowd
        return unit_rows(hits - _centring(len(hits)) * background * hits.any(axis=1, keepdims=True))

    def text_vectors(self, terms: Array) -> Array:
        known = (terms >= 0) & (terms < self._tokens.content_terms)
        rows = np.nonzero(known)[0]
        return self._embed(count_pairs(rows, terms[known], (len(terms), self._counts.shape[1])))

    def similarity(self) -> Array:
        share = _WORDS / (_WORDS + sum(view.weight for view in self._views))
        cosines = self._hits @ self._hits.T * np.float32(1 - share) + self._overlap() * share
        similarity = _centred(cosines, _background(cosines))
        empty = cosines.diagonal() == 0
        similarity[empty] = similarity[:, empty] = 0
        return similarity

    @cached_property
    def _counts(self) -> Matrix:
        """Damped counts. A word next to the query says most of its sense, so it counts thrice."""
        tokens, terms = self._tokens, self._tokens.terms
        asked = (tokens.roles == Role.QUERY).take(terms)
        joined = ~tokens.starts_clause[1:]
        beside = np.append(
            np.flatnonzero(asked[1:] & joined), np.flatnonzero(asked[:-1] & joined) + 1
        )
        places = np.concatenate([np.arange(len(terms)), beside, beside])
        places = places[terms.take(places) < tokens.content_terms]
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
        learned = [self._learned_view(self._learned)] if self._learned else []
        return [self._pretrained(), *learned]

    def _pretrained(self) -> View:
        corpus, forms = self._tokens.corpus, self._tokens.forms[: self._tokens.content_terms]
        words, languages = corpus.surfaces.take(forms).tolist(), corpus.forms["language"][forms]
        vectors = word_vectors(words, languages, self._frequencies)
        # Words that many hits share are what topics are made of, so there is no idf.
        importance = self._frequencies**0.1 * (_lengths(vectors) + 1e-6) ** -0.2
        return View(_PRETRAINED, vectors, importance.astype(np.float32))

    def _learned_view(self, collection: Collection) -> View:
        weight = _LEARNED * min(1, collection.size / _AMPLE_SAMPLE)
        keys = self._tokens.keys[: self._tokens.content_terms]
        idf = np.log(1 + collection.size / np.maximum(collection.frequencies(keys), 2))
        common = unit_rows(collection.centre[None])[0]
        return View(weight, collection.vectors(keys), idf.astype(np.float32), common)

    @cached_property
    def _hits(self) -> Array:
        return self._embed(self._counts)

    def _embed(self, counts: Matrix) -> Array:
        total, parts = sum(view.weight for view in self._views), []
        for view in self._views:
            weighted = with_values(counts, counts.data * view.importance.take(counts.indices))
            vectors = weighted @ view.words
            if view.common is not None:
                vectors -= np.outer(vectors @ view.common, view.common)
            parts.append(unit_rows(vectors) * np.float32((view.weight / total) ** 0.5))
        return np.hstack(parts)

    def _overlap(self) -> Array:
        """The cosines of the hits' words, each weighed by how telling it is in general."""
        counts, weights = self._counts, _lengths(self._views[0].words)
        weights[weights == 0] = 1
        values, rows = counts.data * weights.take(counts.indices), owners(counts.indptr)
        lengths = np.sqrt(np.bincount(rows, values * values, counts.shape[0]))
        # Only shared words matter off the diagonal, and they are few enough for a dense product.
        shared = self._frequencies > 1
        kept = shared.take(counts.indices)
        dense = np.zeros((counts.shape[0], int(shared.sum())), np.float32)
        dense[rows[kept], (shared.cumsum() - 1)[counts.indices[kept]]] = values[kept]
        dense /= np.maximum(lengths, 1e-9).astype(np.float32)[:, None]
        overlap: Array = dense @ dense.T
        np.fill_diagonal(overlap, lengths > 0)
        return overlap


def _lengths(rows: Array) -> Array:
    lengths: Array = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return lengths


def _centring(size: int) -> float:
    return _CENTRING * size / (size + _FEW)


def _background(cosines: Array) -> Array:
    """Weights for a mean of the hits in which a crowded topic counts no more than a rare one.

    That mean is what the hits share whatever their topic. The plain mean would be the largest
    topic itself, which taking it away would then shatter.
    """
    present = (cosines.diagonal() > 0).astype(np.float32)
    crowding = np.maximum(_centred(cosines, present / max(present.sum(), 1)), 0).sum(axis=1)
    weights: Array = present / np.maximum(crowding, 1) ** 2
    return weights / max(weights.sum(), np.float32(1e-9))


def _centred(cosines: Array, weights: Array) -> Array:
    """The cosines that remain when most of a weighted mean is taken from each vector."""
    share = _centring(len(cosines))
    towards = share * (cosines @ weights)
    products = cosines - towards - towards[:, None] + share * (towards @ weights)
    scales = 1 / np.sqrt(np.maximum(products.diagonal(), 1e-6))
    centred: Array = products * scales * scales[:, None]
    return centred
