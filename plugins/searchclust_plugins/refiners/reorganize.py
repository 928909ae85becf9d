"""Reorganisation (陈笑蓉, 刘作国): move outliers, split sparse clusters, merge close ones."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import numpy as np

from searchclust import Group, Options, Refiner, about, hookimpl
from searchclust.arrays import Array
from searchclust_plugins.numerics.partitions import one_hot
from searchclust_plugins.numerics.space import gram_of, squared_distances

_ALONE = -1  # the label of a hit that is in no cluster


class ReorganizeOptions(Options, frozen=True):
    density: Annotated[
        float, about("A cluster is sparse below this multiple of the median density.", ge=0, le=10)
    ] = 1
    outlier: Annotated[
        float, about("An outlier lies this many deviations farther out than usual.", ge=0, le=10)
    ] = 2
    rounds: Annotated[int, about("Stop after this many rounds, stable or not.", ge=1, le=50)] = 10


class Clusters:
    """A partition that keeps its centres up to date. Arrays are clusters × hits."""

    def __init__(self, space: Any, labels: Array) -> None:
        self._gram, self._count = gram_of(space), int(labels.max()) + 1
        self.distances = np.sqrt(squared_distances(self._gram))
        self.labels = np.full(len(labels), _ALONE)
        self.members = np.zeros((self._count, len(labels)), np.float32)
        self._products = np.zeros(self.members.shape)  # of each cluster's sum with each hit
        self.move(np.arange(len(labels)), labels)

    def move(self, hits: Array, labels: Array) -> None:
        after = one_hot(labels, self._count)
        self._products += (after - self.members[:, hits]) @ self._gram[hits]
        self.labels[hits], self.members[:, hits] = labels, after
        self.sizes = self.members.sum(axis=1)
        sizes = self.sizes.clip(1)[:, None]
        centres = (self._products * self.members).sum(axis=1, keepdims=True) / sizes**2
        squares = (self._gram.diagonal() - 2 * self._products / sizes + centres).clip(0)
        # A member is measured from the centre of the others: it would draw its own towards it.
        self.to_centre = np.sqrt(squares) * (sizes / (sizes - self.members).clip(1))
        own = self.to_centre * self.members
        self.radii = own.sum(axis=1) / sizes[:, 0]
        in_radii = own / self.radii.clip(1e-6)[:, None]
        self.weights = self.members * np.exp(-(in_radii**2).clip(max=60) / 2)

    def to_clusters(self, hits: Array) -> Array:
        """Each hit's weighted distance from each cluster's other members; infinite for none."""
        total = self.weights.sum(axis=1, keepdims=True) - self.weights[:, hits]
        means = self.weights.astype(np.float32) @ self.distances[hits].T / total.clip(1e-12)
        return np.where(self.sizes[:, None] > self.members[:, hits], means, np.inf)

    def sparse(self, density: float) -> Iterator[tuple[int, Array]]:
        """Each sparse cluster and its members, least dense first. Density is one over radius."""
        radii, filled = self.radii, self.sizes > 1
        usual = np.median(radii[filled]) if filled.any() else 0
        for label in np.argsort(-radii, kind="stable").tolist():
            if radii[label] * density > usual and self.sizes[label] > 1:
                yield label, np.flatnonzero(self.labels == label)


def reorganize(groups: Sequence[Group], space: Any, options: ReorganizeOptions) -> list[Group]:
    labels = strongest_groups(groups, space.shape[0])
    if labels.max(initial=_ALONE) == _ALONE:
        return []
    clusters, seen = Clusters(space, labels), set[bytes]()
    while len(seen) < options.rounds and clusters.labels.tobytes() not in seen:
        seen.add(clusters.labels.tobytes())
        move_outliers(clusters, options)
        split_sparse(clusters, options)
        merge_close(clusters)
    return [Group(np.flatnonzero(row)) for row in clusters.members if row.any()]


def strongest_groups(groups: Sequence[Group], size: int) -> Array:
    """Each hit's strongest group, or the first of equals."""
    strengths = np.full((len(groups) + 1, size), -2.0)
    strengths[0] = -1  # no group at all
    for row, group in zip(strengths[1:], groups, strict=True):
        row[group.members] = 1 if group.strengths is None else group.strengths
    labels: Array = strengths.argmax(axis=0) - 1
    return labels


def move_outliers(clusters: Clusters, options: ReorganizeOptions) -> None:
    """An outlier goes to the cluster that weighs most around it, or stands alone."""
    for label, members in clusters.sparse(options.density):
        own = clusters.to_centre[label, members]
        outliers = members[own > own.mean() + options.outlier * own.std() + 1e-6]
        around = clusters.distances[outliers] <= clusters.to_clusters(outliers).min(axis=0)[:, None]
        around[np.arange(len(outliers)), outliers] = False
        heaviest = (clusters.weights @ around.T).argmax(axis=0)
        welcome = clusters.to_centre[heaviest, outliers] <= clusters.to_centre[label, outliers]
        clusters.move(outliers, np.where(welcome, heaviest, _ALONE))


def split_sparse(clusters: Clusters, options: ReorganizeOptions) -> None:
    """Members that are nearer another cluster leave for it."""
    for label, members in clusters.sparse(options.density):
        apart = clusters.to_clusters(members)
        leaving = apart.min(axis=0) < apart[label] - 1e-6
        clusters.move(members[leaving], apart.argmin(axis=0)[leaving])


def merge_close(clusters: Clusters) -> None:
    """A cluster joins its nearest if that is no farther than members are from their own."""
    for label in np.flatnonzero(clusters.sizes).tolist():
        members, apart = _apart(clusters, label)
        own, apart[label] = apart[label], np.inf
        nearest = int(apart.argmin())
        if np.isfinite(apart[nearest]):
            inner = [d for d in (own, _apart(clusters, nearest)[1][nearest]) if np.isfinite(d)]
            if inner and apart[nearest] <= max(inner) + 1e-6:
                clusters.move(members, np.full(len(members), nearest))


def _apart(clusters: Clusters, label: int) -> tuple[Array, Array]:
    """A cluster's members, and its weighted distance from each cluster, itself included."""
    members = np.flatnonzero(clusters.labels == label)
    weights = clusters.weights[label, members]
    return members, (clusters.to_clusters(members) * weights).sum(axis=1) / weights.sum()


@hookimpl
def searchclust_refiners() -> list[Refiner]:
    summary = "Move outliers, split sparse folders and merge close ones."
    return [Refiner("reorganize", reorganize, ReorganizeOptions, summary)]
