"""Chooses among sibling folders for some hits, from the folders' examples."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from searchclust.arrays import Array, unit_rows
from searchclust.folders.saved.space import HitSpace

NOWHERE = -1
_ROUNDS = 3  # in which the centres move towards the hits that they attract
_EXAMPLES_SHARE = 0.3  # of a moved centre, however many hits it attracts
_WORDS_WEIGHT = 3  # cosines by words are smaller than those by meaning
_TEMPERATURE = 0.05  # a lead of this much makes a folder e times as likely
# A hit's fit is measured against that of a usual example, which is taken as at least this.
_LEAST_USUAL = 0.3
# The least fit that a hit needs lies between these shares of the usual one.
_LENIENT, _STRICT = 0.2, 0.7
_POOR = 0.6  # the more hits fit worse than this share, the stricter the limit
_APART = 0.6  # how much stricter it is for a hit whose neighbours are all unfiled too
_CORRECTION_WEIGHT = 3
_DOUBT = 0.1  # the lead that Other needs: a hit may be kept out for other reasons than its subject
_SLIGHT = 0.25  # a correction that is no more like a hit than this says nothing about it


@dataclass(frozen=True)
class Examples:
    """`weights` is rows × folders: how much each row counts as an example of each folder.

    `corrections` has one more column, for Other, and marks the rows that a person put there.
    """

    weights: Array
    corrections: Array


class Choices(NamedTuple):
    folders: Array  # a column of the examples, or NOWHERE
    fits: Array  # 1 is as good as a usual example


def choose(space: HitSpace, examples: Examples, rows: Array) -> Choices:
    """The best folder for each of `rows`. One that is itself an example is judged by the rest.

    1. A folder's centre is the weighted mean of its examples. A hit that is far from every centre
       fits nowhere.
    2. The centres move towards the other hits, which makes up for having few examples.
    3. A hit that is most like one that a person filed follows that one.
    """
    weights = examples.weights / np.maximum(examples.weights.sum(axis=0), 1e-9)
    is_example = weights.any(axis=1)
    if not is_example.any() or not len(rows):
        return Choices(np.full(len(rows), NOWHERE), np.zeros(len(rows)))
    vectors = _centred(space.smoothed, np.union1d(np.flatnonzero(is_example), rows))
    cosines = _cosines(vectors, weights)
    in_company = (weights > 0) & (weights < 1)
    usual = max(np.median(cosines[in_company]) if in_company.any() else 0.5, _LEAST_USUAL)
    fits = cosines[rows] / usual
    least = _least_fits(space, is_example, rows, fits.max(axis=1))

    welcome = np.zeros(len(weights), bool)
    welcome[rows] = (fits.max(axis=1) >= least) & ~is_example[rows]
    scores = _after_moving(space, vectors, weights, welcome)[rows]
    pull = _pull_of_corrections(space, examples, rows)
    best = np.where(weights.any(axis=0), scores + pull[:, :-1], -np.inf).argmax(axis=1)
    each = np.arange(len(rows))
    fit = fits.max(axis=1) + (pull[each, best] - pull[:, -1]) / usual
    own_fit = fits[each, best] + pull[each, best] / usual
    return Choices(np.where(fit >= least, best, NOWHERE), own_fit)


def _centred(vectors: Array, rows: Array) -> Array:
    """Less what these rows share, which for sub-folders is the subject of their parent."""
    share = 1 - len(rows) / len(vectors)  # the vectors of the whole space are centred already
    return unit_rows(vectors - share * vectors[rows].mean(axis=0)) if share > 0.1 else vectors


def _cosines(vectors: Array, weights: Array) -> Array:
    """Rows × folders: cos(v, c - w v), where c is the folder's centre and w the row's weight in it.

    `vectors` has unit rows, and may be sparse.
    """
    centres = vectors.T @ weights
    products = vectors @ centres
    squares = np.square(centres).sum(axis=0) - 2 * weights * products + np.square(weights)
    cosines: Array = np.where(squares > 1e-5, products - weights, 0) / np.sqrt(squares.clip(1e-5))
    return cosines


def _least_fits(space: HitSpace, is_example: Array, rows: Array, fits: Array) -> Array:
    """For each of `rows`, the fit that it needs.

    A poor fit is likely to be chance while nearly all hits fit well. It is likely to be another
    subject when many do not, or when a hit has fewer examples among its neighbours than is usual.
    """
    is_new = ~is_example[rows]
    poor = np.mean(fits[is_new] < _POOR) if is_new.any() else 1
    usual_share = is_example.sum() / (is_example.sum() + is_new.sum())
    apart = usual_share - (space.neighbours @ is_example.astype(np.float32))[rows]
    least = (poor + _LENIENT / 2 + _APART * apart.clip(0)).clip(_LENIENT, _STRICT)
    least[~is_new] = _STRICT
    return np.asarray(least)


def _after_moving(space: HitSpace, vectors: Array, weights: Array, welcome: Array) -> Array:
    """Rows × folders: cosines with centres that have taken in the `welcome` rows, softly."""

    def scored(members: Array) -> Array:
        by_words = _cosines(space.features.tfidf, members)
        both: Array = _cosines(vectors, members) + _WORDS_WEIGHT * by_words
        return both

    scores, has_examples = scored(weights), weights.any(axis=0)
    examples = np.count_nonzero(weights, axis=0)
    for _ in range(_ROUNDS if welcome.any() else 0):
        odds = np.exp((scores - scores.max(axis=1, keepdims=True)) / _TEMPERATURE) * has_examples
        shares = odds / odds.sum(axis=1, keepdims=True).clip(1e-9) * welcome[:, None]
        attracted = shares.sum(axis=0)
        kept = np.maximum(examples / (examples + attracted).clip(1e-9), _EXAMPLES_SHARE)
        moved = weights * kept + shares * ((1 - kept) / attracted.clip(1e-9))
        scores = scored(moved.astype(np.float32))
    return scores


def _pull_of_corrections(space: HitSpace, examples: Examples, rows: Array) -> Array:
    """Rows × (folders, Other): by how much a row's nearest correction beats examples elsewhere."""
    pull = np.zeros((len(rows), examples.corrections.shape[1]), np.float32)
    corrected = np.flatnonzero(examples.corrections.any(axis=1))
    if not len(corrected):
        return pull
    places = examples.corrections.copy()
    places[:, :-1] |= examples.weights > 0
    placed = np.flatnonzero(places.any(axis=1))
    likeness = space.likeness(rows, placed)
    to_corrected = likeness[:, placed.searchsorted(corrected)]
    place = examples.corrections[corrected].argmax(axis=1)[to_corrected.argmax(axis=1)]
    rival = np.where(places[placed].T[place], 0, likeness).max(axis=1, initial=_SLIGHT)
    pull[np.arange(len(rows)), place] = to_corrected.max(axis=1) - rival
    pull[:, -1] -= _DOUBT
    return np.asarray(pull.clip(0) * _CORRECTION_WEIGHT)
