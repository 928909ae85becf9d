"""How well each hit fits each group, and why. A membership is a groups × hits matrix of truths."""

from itertools import pairwise

import numpy as np

from searchclust.arrays import Array, offsets, owners, spans, unit_rows
from searchclust.features import Features
from searchclust.text import SECTIONS

_WORDS = 3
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
    # Members are part of their group's centre, which flatters them; hence the half.
    least = [np.percentile(fit[own], _WEAK) / 2 for fit, own in zip(fits, membership, strict=True)]
    welcome = force | (fits[nearest, newcomers] > np.maximum(least, 0)[nearest])
    membership = membership.copy()
    membership[nearest[welcome], newcomers[welcome]] = True
    return membership


def telling_words(features: Features, members: Array) -> list[list[str]]:
    """For each member, its words that the rest of the group shares most and other hits least."""
    rows = features.tfidf[members]
    inside = np.bincount(rows.indices, minlength=rows.shape[1])
    typical = (inside - 0.9) * inside / np.maximum(features.frequencies, 1)
    order = np.lexsort((-rows.data * typical[rows.indices], owners(rows.indptr)))
    holders = owners(rows.indptr)
    best = np.arange(len(order)) - rows.indptr[holders] < _WORDS
    words = _as_written(features, members, members[holders[best]], rows.indices[order[best]])
    bounds = offsets(np.bincount(holders[best], minlength=len(members))).tolist()
    return [words[start:end] for start, end in pairwise(bounds)]


def _as_written(features: Features, members: Array, hits: Array, terms: Array) -> list[str]:
    """Each term as its hit has it."""
    tokens, width = features.tokens, np.int64(len(features.tokens.keys))
    places = spans(tokens.bounds[members * SECTIONS], tokens.bounds[(members + 1) * SECTIONS])
    places = places[np.isin(tokens.terms[places], terms, kind="table")]
    cells = tokens.hits[places] * width + tokens.terms[places]
    order = cells.argsort(kind="stable")
    firsts = places[order[cells.searchsorted(hits * width + terms, sorter=order)]]
    words = tokens.corpus.surfaces.take(tokens.corpus.tokens[tokens.places[firsts]]).tolist()
    for n in np.flatnonzero(tokens.widths[firsts] > 1).tolist():
        words[n] = tokens.text(firsts[n], firsts[n] + 1)
    return words
