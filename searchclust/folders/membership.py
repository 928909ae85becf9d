"""How well each hit fits each group, and why.

A membership is a boolean matrix, groups × hits, which is true where a hit is in a group.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from searchclust.arrays import Array, offsets, owners, run_starts, spans, unit_rows
from searchclust.features import Features
from searchclust.lazy import cached_property

_WORDS = 3  # that are given for each hit
_GENERIC = 0.2  # how much a word that fits any topic counts
_OWN_HIT = 0.9  # taken from a word's count in a group, so that a word of one hit scores almost 0
_WEAK = 10  # percentile: a newcomer must fit a group at least as well as its weak members do


def affinity(features: Features, membership: Array) -> Array:
    """Groups × hits: the cosine with each group's centre, by words and by meaning."""
    members = membership.astype(np.float32)
    by_words = (features.tfidf @ unit_rows(members @ features.tfidf).T).T
    by_meaning = unit_rows(members @ features.vectors) @ features.vectors.T
    both: Array = (by_words + by_meaning) / 2
    return both


def with_newcomers(
    features: Features, membership: Array, newcomers: Array, *, force: bool
) -> Array:
    """Add each newcomer to its nearest group, if it fits there or `force` says that it must."""
    if not len(membership) or not len(newcomers):
        return membership
    fits = affinity(features, membership)
    nearest = fits[:, newcomers].argmax(axis=0)
    # Members are part of their group's centre, which raises their fit, so half of it is enough.
    least = [np.percentile(fit[own], _WEAK) / 2 for fit, own in zip(fits, membership, strict=True)]
    accepted = force | (fits[nearest, newcomers] > np.maximum(least, 0)[nearest])
    membership = membership.copy()
    membership[nearest[accepted], newcomers[accepted]] = True
    return membership


@dataclass(frozen=True)
class MembershipScores:
    """How strongly, and by which words, hits belong to the groups of one level."""

    features: Features
    membership: Array

    @cached_property
    def fits(self) -> Array:
        return affinity(self.features, self.membership)

    def words(self, members: Array) -> list[list[str]]:
        """For each of these rows, its words that the group shares most and other hits least.

        A word scores its TF-IDF in the hit × the share of the group's hits that hold it × the
        share of the hits holding it that are in the group.
        """
        features, tfidf, tokens = self.features, self.features.tfidf, self.features.tokens
        lows, highs = tfidf.indptr[members], tfidf.indptr[members + 1]
        entries, bounds = spans(lows, highs), offsets(highs - lows)
        terms = tfidf.indices.take(entries)
        inside = np.bincount(terms, minlength=tfidf.shape[1])
        typical = (inside - _OWN_HIT) * inside / features.frequencies / len(members)
        typical[tokens.generic[: len(typical)]] *= _GENERIC
        # Scores are below 1, so one sort orders by member and then by falling score.
        order = (owners(bounds) - tfidf.data.take(entries) * typical.take(terms)).argsort()
        counts = np.minimum(highs - lows, _WORDS)
        places = self._places[entries[order[spans(bounds[:-1], bounds[:-1] + counts)]]]
        words = tokens.corpus.surfaces.take(tokens.corpus.tokens[tokens.places[places]]).tolist()
        for n in np.flatnonzero(tokens.widths[places] > 1).tolist():
            words[n] = tokens.text(places[n], places[n] + 1)
        return [words[start:end] for start, end in pairwise(offsets(counts).tolist())]

    @cached_property
    def _places(self) -> Array:
        """For each entry of the term matrix, the token at which its hit first has its term."""
        tokens, size = self.features.tokens, len(self.features.tokens)
        content = np.flatnonzero(tokens.terms < tokens.content_terms)
        cells = tokens.hits[content] * np.int64(tokens.content_terms) + tokens.terms[content]
        # One sort of cell × size + place orders by cell, and by place within each cell.
        cells, places = np.divmod(np.sort(cells * size + content), size)
        firsts: Array = places[run_starts(cells)]
        return firsts
