"""What is learned from a sample of a collection, and stored with its index."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.sparse import csc_array

from searchclust.arrays import Array, locate, offsets, run_starts, spans, unit_rows
from searchclust.features.matrices import Matrix, count_pairs, truncated_svd, with_unit_rows
from searchclust.features.tokens import Tokens
from searchclust.text import Corpus

_DIMENSIONS = 128  # of the learned space
_BROAD_AXES = 32  # about so many keep their whole weight
_MOST_TERMS = 60_000  # so that a term's number, and `_BREAK`, fit in 16 bits
_MOST_WORDS = 1_000_000  # of running text, kept for training Word2Vec
_BREAK = 0xFFFF  # stands before each sentence of that text


@dataclass(frozen=True)
class Collection:
    """Which sampled documents hold each term, and a semantic space (LSA) over those terms.

    Terms are asked for by key, as in `Features.term_keys`. Every field is an array, so a backend
    stores `vars(collection)` and passes it back to this class.
    """

    SAMPLE: ClassVar[int] = 20_000  # bounds the time and memory of learning
    LEAST: ClassVar[int] = 200  # fewer documents teach less than the hits themselves

    keys: Array  # of the terms that two documents or more hold, in the order of `Tokens.keys`
    bounds: Array  # term t is in the documents holders[bounds[t] : bounds[t + 1]]
    holders: Array
    space: Array  # terms × dimensions
    centre: Array  # the mean of the documents' unit vectors in that space
    sampled: Array  # one number: how many documents there were
    text: Array  # the sample's words in order, as places in `keys`

    @classmethod
    def learn(cls, sample: Corpus) -> "Collection":
        """Learn from the excerpts of at most `SAMPLE` documents."""
        return cls.of_tokens(Tokens.of(sample), _DIMENSIONS)

    @classmethod
    def of_tokens(cls, tokens: Tokens, dimensions: int) -> "Collection":
        """Latent semantic analysis: the space is the right singular vectors of a matrix.

        That matrix is documents × terms, with unit rows of (1 + log count) × log(1 + N / df),
        for N documents of which df hold the term.
        """
        size, content = int(tokens.hits[-1]) + 1, tokens.terms < tokens.content_terms
        shape = size, tokens.content_terms
        counts = count_pairs(tokens.hits[content], tokens.terms[content], shape)
        frequencies = np.bincount(counts.indices, minlength=shape[1])
        common = np.argsort(-frequencies, kind="stable")[:_MOST_TERMS]
        kept = np.sort(common[frequencies[common] > 1])
        counts, idf = counts[:, kept], np.log(1 + size / frequencies[kept])
        weights = with_unit_rows(counts, (1 + np.log(counts.data)) * idf[counts.indices])
        _, space = truncated_svd(weights, dimensions)
        # Later axes hold finer and noisier distinctions, so they fade out and are not cut off.
        space = space * _fading(space.shape[1])
        centre = unit_rows(weights @ space).mean(axis=0)
        by_term = counts.tocsc()
        holders = by_term.indices.astype(np.uint16)
        space = np.ascontiguousarray(space)
        sampled, text = np.array([size]), _running_text(tokens, kept)
        return cls(tokens.keys[kept], by_term.indptr, holders, space, centre, sampled, text)

    @staticmethod
    def is_stale(learned_at: int, changes: int) -> bool:
        """Whether to learn again, given the index's size then and the documents changed since.

        Waiting for a fixed share keeps the cost per document constant, however they arrive.
        """
        return changes > learned_at / 4

    @property
    def size(self) -> int:
        """The number of documents that the counts below are out of."""
        return int(self.sampled[0])

    def frequencies(self, keys: Array) -> Array:
        """How many documents hold each term; 0 for those in fewer than two."""
        starts, ends = self._extents(keys)
        frequencies: Array = ends - starts
        return frequencies

    def occurrences(self, keys: Array) -> Matrix:
        """A documents × terms matrix of ones, from which co-occurrence can be counted."""
        starts, ends = self._extents(keys)
        holders = self.holders[spans(starts, ends)].astype(np.int32)
        entries = np.ones(len(holders), np.float32), holders, offsets(ends - starts)
        return csc_array(entries, (self.size, len(keys)))

    def vectors(self, keys: Array, faded: bool = True) -> Array:
        """Each term's row in the learned space; zeros for an unknown one.

        The later axes are `faded`, which suits broad topics. Ranking wants them at full weight.
        """
        places, found = locate(self.keys, keys)
        if not found.any():
            return np.zeros((len(keys), self.space.shape[1]), np.float32)
        vectors: Array = self.space.take(places, axis=0)
        vectors[~found] = 0
        return vectors if faded else vectors / _fading(vectors.shape[1])

    def sentences(self) -> list[Array]:
        """Running text to train word vectors on: each sentence's terms, as places in `keys`."""
        pieces = np.split(self.text, np.flatnonzero(self.text == _BREAK))
        return [piece[1:] for piece in pieces if len(piece) > 1]

    def _extents(self, keys: Array) -> tuple[Array, Array]:
        """Where each term's documents start and end in `holders`; an unknown one has none."""
        places, found = locate(self.keys, keys)
        return self.bounds[places], self.bounds[places + found]


def _fading(dimensions: int) -> Array:
    """The weight of each axis n of the space: 1 / √(1 + (n / _BROAD_AXES)²)."""
    weights: Array = 1 / np.hypot(1, np.arange(dimensions, dtype=np.float32) / _BROAD_AXES)
    return weights


def _running_text(tokens: Tokens, kept: Array) -> Array:
    """The tokens of the `kept` terms, as places in `kept`, with `_BREAK` before each sentence."""
    numbers = np.full(len(tokens.keys), _BREAK, np.uint16)
    numbers[kept] = np.arange(len(kept))
    words = numbers.take(tokens.terms)
    places = np.flatnonzero(words != _BREAK)[:_MOST_WORDS]
    return np.insert(words[places], run_starts(tokens.starts_sentence.cumsum()[places]), _BREAK)
