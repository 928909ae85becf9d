"""The default: average linkage over smoothed similarities, then steps that mend its faults.

Throughout, `similarity` is hits × hits, `clusters` has a number for each hit, and `members` is
folders × hits, with a one where a hit is in a folder. A cluster's centre is the sum of its hits.
"""

from typing import Annotated

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from searchclust import Clusterer, Features, Group, Options, about, hookimpl
from searchclust.arrays import Array, as_cosines

# Smoothing
_ROUNDS = 3  # more rounds give steadier folders, but let large topics swallow small ones
_NEIGHBOURS = 8, 12  # the most that a hit is mixed with, if texts are long and if they are short
_LEAST_NEAR = 0.22  # a neighbour must be this share as similar as the nearest one
_INERTIA = 0.3  # neighbours whose summed pull is this much count half as much as the hit itself
_SPARSE_FROM = 200  # hits; from so many, a sparse matrix mixes them more quickly

# Moving hits and merging clusters
_MOVES = 2  # how often each hit may move
_LEAST_CORE = 3  # hits in a cluster that draws others to it, or merges
_LEAST_FIT = 0.47  # a hit's cosine with a centre, for it to move there
_MERGING = 0.75  # the cosine at which centres merge, as a share of that at which linkage stops
_LARGE = 0.13  # the share of the hits from which a cluster of short texts merges more readily
_SHORT_TEXT = 22  # words
_MOST_FOLDERS, _LEAST_COVERED = 14, 0.85  # merging goes on until so many hold this share

# What goes to Other
_MINOR = 0.35  # the share of the hits up to which a folder sheds its loose members
_LOOSE = 0.46  # a member is loose below this share of its folder's mean similarity
_LEAST_TIES = 0.19  # a hit's summed similarity with the rest of its folder, on average
_AMPLY_COVERED = 0.88  # the share of the hits that must stay in folders when weak ones go

# A list is one topic if a folder has more than this share of the placed hits, and this many.
_NEARLY_ALL, _SHORT_LIST = 0.9, 20


class BlendOptions(Options, frozen=True):
    cohesion: Annotated[
        float, about("How alike a folder's hits must be. More gives smaller folders.", gt=0, le=1)
    ] = 0.22


def blend(features: Features, options: BlendOptions) -> list[Group]:
    similarity = features.similarity
    # 1 for texts as short as snippets, and near 0 for long ones.
    brevity = min(_SHORT_TEXT * features.size / len(features.tokens), 1)
    # Each round of smoothing brings like hits closer, so the bar is raised to match.
    least = 1 - (1 - options.cohesion) ** _ROUNDS
    members = _folders(similarity, least, brevity)
    sizes = members.sum(axis=1)
    if sizes.max(initial=0) > max(_NEARLY_ALL * sizes.sum(), _SHORT_LIST):
        # One topic. Its aspects show once the plain mean, which is that topic, is taken away.
        aspects = similarity - similarity.mean(axis=0)
        aspects = as_cosines(aspects - aspects.mean(axis=1)[:, None])
        members = _folders(aspects, least / 2, brevity)
    return [Group(row.nonzero()[0]) for row in _without_weak_folders(members, similarity)]


def _folders(similarity: Array, least: float, brevity: float) -> Array:
    """The members of folders whose hits have a smoothed similarity of about `least` or more."""
    neighbours = round(float(np.interp(brevity, (0, 1), _NEIGHBOURS)))
    smoothed = smoothed_once = _smoothed(similarity, neighbours)
    for _ in range(_ROUNDS - 1):
        smoothed = _smoothed(smoothed, neighbours)
    clusters = _linked(smoothed, least)
    for _ in range(_MOVES):
        clusters = _moved_to_best_centre(clusters, smoothed)
    members = _merged(clusters, smoothed, _MERGING * least, brevity)
    # After all the rounds a stray looks like its folder, so it is judged after the first.
    return _without_loose_members(members, smoothed_once)


def _smoothed(similarity: Array, neighbours: int) -> Array:
    """The similarities after each hit has become itself plus a mean of its nearest neighbours.

    That makes up for a hit's few words, and widens the gaps between topics. A neighbour pulls by
    how far it is above the first hit that is none, so nothing jumps when the two swap places.
    """
    count = min(neighbours, len(similarity) // 4 + 1, len(similarity) - 1)
    pulls = np.maximum(similarity, 0)
    np.fill_diagonal(pulls, 0)
    ordered = np.sort(pulls, axis=1)
    pulls -= np.maximum(ordered[:, -count - 1], _LEAST_NEAR * ordered[:, -1])[:, None]
    np.maximum(pulls, 0, out=pulls)
    mixing = pulls / (pulls.sum(axis=1, keepdims=True) + _INERTIA)
    np.fill_diagonal(mixing, 1)
    if len(mixing) < _SPARSE_FROM:
        return as_cosines(mixing @ similarity @ mixing.T)
    cells = np.flatnonzero(mixing > 0)
    bounds = cells.searchsorted(np.arange(len(mixing) + 1) * len(mixing))
    sparse = csr_array((mixing.take(cells), cells % len(mixing), bounds), mixing.shape)
    return as_cosines(sparse @ (sparse @ similarity).T)


def _linked(similarity: Array, least: float) -> Array:
    """Each hit's cluster, by average linkage down to a mean similarity of `least`."""
    size = len(similarity)
    tree = linkage(np.maximum(1 - squareform(similarity, checks=False), 0), "average")
    # Row n of the tree joins two nodes into node size + n. A hit's cluster is its topmost node.
    joins = tree[tree[:, 2] <= 1 - least, :2].astype(int)
    parents = np.arange(2 * size)
    parents[joins] = size + np.arange(len(joins))[:, None]
    for _ in range(size.bit_length()):  # each step halves the way to the top
        parents = parents[parents]
    return parents[:size]


def _moved_to_best_centre(clusters: Array, similarity: Array) -> Array:
    """Linkage never undoes an early choice, so each hit now moves to the centre that fits best."""
    cores = np.flatnonzero(np.bincount(clusters) >= _LEAST_CORE)
    if not len(cores):
        return clusters
    members = (cores[:, None] == clusters).astype(np.float32)
    products = members @ similarity  # of each centre with each hit
    lengths = np.sqrt(np.maximum((products * members).sum(axis=1, keepdims=True), 1e-6))
    fits = (products - members) / lengths  # a hit's likeness to itself does not count
    return np.where(fits.max(axis=0) > _LEAST_FIT, cores[fits.argmax(axis=0)], clusters)


def _merged(clusters: Array, similarity: Array, least: float, brevity: float) -> Array:
    """The members of the largest clusters, after those whose centres are close have merged.

    Two merge if the cosine of their centres, times the readiness of each, is above `least`.
    Readiness is (share of the hits / `_LARGE`) ** (brevity / 2). A short text shows just one
    aspect of its topic, so large clusters of them are often one topic, while two small, tight
    ones are more often two.

    While there are too many clusters to show, the closest two merge however far apart they are.
    """
    members = (np.flatnonzero(np.bincount(clusters))[:, None] == clusters).astype(np.float32)
    products, sizes = members @ similarity @ members.T, members.sum(axis=1)
    wanted = _LEAST_COVERED * sizes[sizes > 1].sum()
    while True:
        largest = np.argsort(-sizes, kind="stable")[:_MOST_FOLDERS]
        too_many = sizes[largest].sum() < wanted
        if too_many:
            readiness = sizes > 1
        else:
            readiness = (sizes >= _LEAST_CORE) * (sizes / len(clusters) / _LARGE) ** (brevity / 2)
        scales = readiness / np.sqrt(np.maximum(products.diagonal(), 1e-6))
        closeness = products * scales * scales[:, None]
        np.fill_diagonal(closeness, 0)
        kept, gone = divmod(int(closeness.argmax()), len(sizes))
        if closeness[kept, gone] <= (0 if too_many else least):
            folders: Array = members[largest[sizes[largest] > 1]]
            return folders
        for table in (members, sizes, products, products.T):
            table[kept] += table[gone]
            table[gone] = 0


def _without_loose_members(members: Array, similarity: Array) -> Array:
    """Hits that are like no other drift into minor folders. They belong in Other."""
    sizes = members.sum(axis=1, keepdims=True)
    fits = (members @ similarity - 1) / (sizes - 1)  # a member's mean similarity with the others
    usual = (fits * members).sum(axis=1, keepdims=True) / sizes
    kept: Array = members * ((fits >= _LOOSE * usual) | (sizes > _MINOR * len(similarity)))
    return kept


def _without_weak_folders(members: Array, similarity: Array) -> Array:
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
