"""The default: average linkage over a blend of shared words and meaning, then a tidying up."""

from typing import Annotated

import numpy as np
from scipy.cluster.hierarchy import linkage

from searchclust import Clusterer, Features, Group, Options, about, hookimpl
from searchclust.arrays import Array, as_cosines

_NEIGHBOURS = 8
_LEAST_CORE = 3  # hits in a cluster that draws others to it, or merges
_LEAST_FIT = 0.25
_MERGING = 1.5  # times the cohesion
_SHORT_TEXT = 22  # words
_MOST_FOLDERS = 14
_LEAST_COVERED = 0.85
_MINOR = 0.25  # the share of the hits below which a folder sheds its loose members
_LOOSE = 0.6
_LEAST_TIES = 0.25  # a hit's summed similarity with the rest of its folder
_AMPLY_COVERED = 0.88
_NEARLY_ALL, _SHORT_LIST = 0.9, 20


class BlendOptions(Options, frozen=True):
    cohesion: Annotated[
        float, about("How alike a folder's hits must be. More gives smaller folders.", gt=0, le=1)
    ] = 0.22


def blend(features: Features, options: BlendOptions) -> list[Group]:
    brevity = min(_SHORT_TEXT * features.size / len(features.tokens), 1)
    members = _folders(features.similarity, options.cohesion, brevity)
    sizes = members.sum(axis=1)
    if sizes.max(initial=0) > max(_NEARLY_ALL * sizes.sum(), _SHORT_LIST):
        # One topic. Its aspects show once the plain mean, which is that topic, is taken away.
        plain = features.similarity - features.similarity.mean(axis=0)
        plain = as_cosines(plain - plain.mean(axis=1)[:, None])
        members = _folders(plain, options.cohesion / 2, brevity)
    return [Group(row.nonzero()[0]) for row in _without_chance(members, features.similarity)]


def _folders(similarity: Array, cohesion: float, brevity: float) -> Array:
    """Folders × hits."""
    smoothed = _smoothed(similarity)
    clusters = _refiled(_cut(smoothed, cohesion), smoothed)
    return _tightened(_merged(clusters, smoothed, _MERGING * cohesion, brevity), smoothed)


def _smoothed(similarity: Array) -> Array:
    """Each hit takes on some of its nearest neighbours, which makes up for its few words."""
    size = len(similarity)
    others = np.maximum(similarity, 0)
    np.fill_diagonal(others, 0)
    count = min(_NEIGHBOURS, max(size // 4, 1))
    others *= others >= np.partition(others, -count, axis=1)[:, -count, None]
    mixing = others / np.maximum(others.sum(axis=1, keepdims=True), 1e-6)
    np.fill_diagonal(mixing, 1)
    return as_cosines(mixing @ similarity @ mixing.T)


def _cut(similarity: Array, cohesion: float) -> Array:
    """Each hit's cluster, by average linkage down to a mean similarity of `cohesion`."""
    size = len(similarity)
    each = np.arange(size)
    tree = linkage(np.maximum(1 - similarity[each[:, None] < each], 0), "average")
    joins = tree[tree[:, 2] <= 1 - cohesion, :2].astype(int)
    parents = np.arange(2 * size)
    parents[joins] = size + np.arange(len(joins))[:, None]
    for _ in range(size.bit_length()):  # each step halves the way to the root
        parents = parents[parents]
    return parents[:size]


def _refiled(clusters: Array, similarity: Array) -> Array:
    """Linkage never undoes an early choice, so each hit now moves to the centre that fits best."""
    names = np.flatnonzero(np.bincount(clusters) >= _LEAST_CORE)
    if not len(names):
        return clusters
    members = (names[:, None] == clusters).astype(np.float32)
    sums = members @ similarity
    lengths = np.sqrt(np.maximum((sums * members).sum(axis=1, keepdims=True), 1e-6))
    fits = (sums - members) / lengths
    return np.where(fits.max(axis=0) > _LEAST_FIT, names[fits.argmax(axis=0)], clusters)


def _merged(clusters: Array, similarity: Array, least: float, brevity: float) -> Array:
    """Folders × hits, after joining clusters that are aspects of one topic.

    Brief texts each show one aspect, so their large clusters join more readily; two small, tight
    ones are more often two senses. Joining goes on until few enough folders hold most hits.
    """
    members = (np.flatnonzero(np.bincount(clusters))[:, None] == clusters).astype(np.float32)
    products, sizes = members @ similarity @ members.T, members.sum(axis=1)
    wanted = _LEAST_COVERED * sizes[sizes > 1].sum()
    while True:
        largest = np.argsort(-sizes, kind="stable")[:_MOST_FOLDERS]
        crowded = sizes[largest].sum() < wanted
        reach = (10 * sizes / len(clusters)) ** (brevity / 2 * (not crowded))
        reach *= (sizes >= _LEAST_CORE - crowded) / np.sqrt(np.maximum(products.diagonal(), 1e-6))
        closeness = products * reach * reach[:, None]
        np.fill_diagonal(closeness, 0)
        kept, gone = divmod(int(closeness.argmax()), len(sizes))
        if closeness[kept, gone] <= (0 if crowded else least):
            folders: Array = members[largest[sizes[largest] > 1]]
            return folders
        for table in (members, sizes, products, products.T):
            table[kept] += table[gone]
            table[gone] = 0


def _tightened(members: Array, similarity: Array) -> Array:
    """Hits that are like no other drift into minor folders. They belong in Other."""
    sizes = members.sum(axis=1, keepdims=True)
    fits = (members @ similarity - 1) / (sizes - 1)
    usual = (fits * members).sum(axis=1, keepdims=True) / sizes
    kept: Array = members * ((fits >= _LOOSE * usual) | (sizes > _MINOR * len(similarity)))
    return kept


def _without_chance(members: Array, similarity: Array) -> Array:
    """Two strays that are each other's nearest are no topic. A few such folders go to Other."""
    sizes = members.sum(axis=1)
    ties = ((members @ similarity * members).sum(axis=1) - sizes) / np.maximum(sizes, 1)
    order = ties.argsort(kind="stable")
    spare = sizes.sum() - _AMPLY_COVERED * len(similarity)
    weak = order[(ties[order] < _LEAST_TIES) & (sizes[order].cumsum() <= spare)]
    return np.delete(members, weak, axis=0)


@hookimpl
def searchclust_clusterers() -> list[Clusterer]:
    summary = "The default: groups by shared words and by meaning, and chooses its own folders."
    return [Clusterer("blend", blend, BlendOptions, summary, max_hits=500)]
