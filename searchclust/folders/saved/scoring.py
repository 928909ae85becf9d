"""Chooses among sibling folders for some hits, from the folders' examples."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from searchclust.arrays import Array, unit_rows
from searchclust.features import Matrix
from searchclust.folders.saved.space import HitSpace

NOWHERE = -1
_EXAMPLES_SHARE = 0.15  # of a moved centre, however many hits it attracts
_WORDS_WEIGHT = 3  # cosines by words are smaller than those by meaning
_TEMPERATURE = 0.05  # a lead of this much makes a folder e times as likely
# A hit's fit is measured against that of a usual example, which is taken as at least this.
_LEAST_USUAL = 0.3
# The least fit that a hit needs lies between these shares of the usual one.
_LENIENT, _STRICT = 0.1, 0.7
_POOR = 0.6  # a fit below this is poor
_POOR_BY_CHANCE = 0.2  # the share of poor fits that comes of having few examples
_EXCESS = 1.5  # how much stricter the limit is for the share beyond that
_APART = 0.6  # how much stricter it is for a hit whose neighbours are all unfiled too
_CORRECTION_WEIGHT = 3
_DOUBT = 0.1  # the lead that Other needs: a hit may be kept out for other reasons than its subject
_SLIGHT = 0.35  # a correction that is no more like a hit than this says nothing about it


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
    has_examples, is_example = examples.weights.sum(axis=0) > 0, examples.weights.sum(axis=1) > 0
    if not has_examples.any() or not len(rows):
        return Choices(np.full(len(rows), NOWHERE), np.zeros(len(rows)))
    # Only these rows of the space take part. `own` has the places of `rows` among them.
    used = np.union1d(np.flatnonzero(is_example), rows)
    own, weights = used.searchsorted(rows), examples.weights[used]
    weights /= weights.sum(axis=0).clip(1e-9)
    vectors = _centred(space.smoothed, used)
    cosines = _cosines(vectors, weights)
    in_company = (weights > 0) & (weights < 1)
    usual = max(np.median(cosines[in_company]) if in_company.any() else 0.5, _LEAST_USUAL)
    fits = cosines[own] / usual
    best_fits = fits.max(axis=1)
    least = _least_fits(space, is_example, rows, best_fits)

    welcome = np.zeros(len(used), bool)
    welcome[own] = (best_fits >= least) & ~is_example[rows]
    rounds = [vectors] * 2
    if space.is_thorough:  # finer contrasts can be trusted once the centres have many hits
        rounds += [_centred(space.whitened, used)] * 3
    scores = _after_moving(rounds, space.features.tfidf[used], weights, welcome)
    pull = _pull_of_corrections(space, examples, rows)
    best = np.where(has_examples, scores[own] + pull[:, :-1], -np.inf).argmax(axis=1)
    each = np.arange(len(rows))
    is_filed = best_fits + (pull[each, best] - pull[:, -1]) / usual >= least
    return Choices(np.where(is_filed, best, NOWHERE), fits[each, best] + pull[each, best] / usual)


def _centred(vectors: Array, rows: Array) -> Array:
    """These rows less what they share, which for sub-folders is the subject of their parent."""
    share = 1 - len(rows) / len(vectors)  # the vectors of the whole space are centred already
    own: Array = vectors[rows]
    return unit_rows(own - share * own.mean(axis=0)) if share > 0.1 else own


def _cosines(vectors: Array | Matrix, weights: Array) -> Array:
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
    excess = poor - _POOR_BY_CHANCE * (1 - usual_share)
    least = (_LENIENT + _EXCESS * excess + _APART * apart.clip(0)).clip(_LENIENT, _STRICT)
    least[~is_new] = _STRICT
    return np.asarray(least)


def _after_moving(rounds: list[Array], tfidf: Matrix, weights: Array, welcome: Array) -> Array:
    """Rows × folders: cosines with centres that have taken in the `welcome` rows, softly.

    `rounds` has the vectors to use for the first cosines, and for those after each move.
    """

    def scored(vectors: Array, members: Array) -> Array:
        both: Array = _cosines(vectors, members) + _WORDS_WEIGHT * _cosines(tfidf, members)
        return both

    scores, examples = scored(rounds[0], weights), np.count_nonzero(weights, axis=0)
    for vectors in rounds[1:] if welcome.any() else ():
        odds = np.exp((scores - scores.max(axis=1, keepdims=True)) / _TEMPERATURE) * (examples > 0)
        shares = _shares(odds) * welcome[:, None]
        # A folder that attracts far more than its examples suggest would go on to take the rest.
        shares = _shares(shares / np.sqrt(shares.sum(axis=0).clip(1e-3) / examples.clip(1)))
        attracted = shares.sum(axis=0)
        kept = np.maximum(examples / (examples + attracted).clip(1e-9), _EXAMPLES_SHARE)
        moved = weights * kept + shares * ((1 - kept) / attracted.clip(1e-9))
        # Tiny weights would become denormal numbers, with which arithmetic is many times slower.
        scores = scored(vectors, np.where(moved > 1e-8, moved, 0).astype(np.float32))
    return scores


def _shares(odds: Array) -> Array:
    """Each row scaled to sum to 1, unless it is all zeros."""
    shares: Array = odds / odds.sum(axis=1, keepdims=True).clip(1e-9)
    return shares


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
