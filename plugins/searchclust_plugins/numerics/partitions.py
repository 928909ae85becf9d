"""A partition is a label for each hit, -1 for none. This chooses among them and makes groups."""

import math

import numpy as np

from searchclust import Group
from searchclust.arrays import Array

MOST_CHOSEN = 14  # a longer list of folders is no longer taken in at a glance
# By the number of hits: a dominant topic of a short list stays whole, and a long list is cut finer.
_RESOLUTION = (100, 200), (0.8, 1.3)
_NEIGHBOURS = 1.2  # times √hits: how many others each hit is linked to


def one_hot(labels: Array, count: int) -> Array:
    """For labels of shape (..., hits), ones and zeros of shape (..., count, hits)."""
    ones: Array = (labels[..., None, :] == np.arange(count)[:, None]).astype(np.float32)
    return ones


def counts_to_try(size: int, k: int | None) -> Array:
    """The numbers of clusters worth trying for so many hits, or the one asked for."""
    if k:
        return np.array([min(k, size)])
    most = min(MOST_CHOSEN, size // 2, round(1.2 * math.sqrt(size)))
    return np.arange(min(2, size), max(most, min(2, size)) + 1)


def nearest(cosines: Array, breadth: float) -> Array:
    """Each hit's positive cosines with its `breadth` × √hits nearest others, and zeros."""
    links = cosines.clip(0)
    np.fill_diagonal(links, 0)
    farthest = max(len(links) - math.ceil(breadth * math.sqrt(len(links))), 0)
    links *= links >= np.partition(links, farthest, axis=1)[:, [farthest]]
    return links


def bonds(cosines: Array) -> Array:
    """What a partition gains by keeping each pair of hits together: Newman's modularity matrix.

    Each hit is linked to its nearest neighbours, and a link counts for what it exceeds chance by.
    """
    links = nearest(cosines, _NEIGHBOURS)
    links = links + links.T
    degrees = links.sum(axis=1)
    scale = float(np.interp(len(links), *_RESOLUTION) / max(degrees.sum(), 1e-9))
    gains: Array = links - np.outer(degrees, degrees * scale)
    np.fill_diagonal(gains, 0)
    return gains


def modularity(partitions: Array, cosines: Array) -> Array:
    """For each row of labels, the sum of the bonds that it keeps."""
    gains = bonds(cosines)
    together = ((labels[:, None] == labels) & (labels >= 0) for labels in partitions)
    return np.array([np.vdot(gains, pairs) for pairs in together])


def best_partition(partitions: Array, cosines: Array) -> Array:
    """The row of labels with the highest modularity; the first of equals."""
    best: Array = partitions[modularity(partitions, cosines).argmax()]
    return best


def groups_of(labels: Array, cosines: Array, strengths: Array | None = None) -> list[Group]:
    """A group for each label, less the hits that are like no other."""
    labels = np.where((cosines > 1e-4).sum(axis=1) > 1, labels, -1)
    members = [np.flatnonzero(labels == label) for label in np.unique(labels[labels >= 0])]
    return [Group(rows, None if strengths is None else strengths[rows]) for rows in members]
