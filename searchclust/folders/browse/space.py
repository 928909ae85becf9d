"""A short vector for every document of a collection, and groups of such vectors."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from searchclust.arrays import Array, unit_rows
from searchclust.backend import Matches, Snapshot
from searchclust.features import Collection, Tokens
from searchclust.features.matrices import count_pairs, with_values

_BATCH = 2000
_TO_SEED, _TO_FIT, _ROUNDS = 1000, 10_000, 10
_LEAST_SHARE = 0.005


def embed(snapshot: Snapshot, ids: list[str]) -> Array:
    """A unit row for each document, from its own words alone; zeros if none of them is known."""
    learned = snapshot.collection or Collection.learn(snapshot.fetch(ids[: 2 * _BATCH]).corpus())
    vectors = np.zeros((len(ids), len(learned.centre)), np.float16)
    rows = {id_: row for row, id_ in enumerate(ids)}
    for batch in snapshot.scan():
        found = np.array([rows.get(id_, -1) for id_ in batch.ids], np.intp)
        if len(found):  # an engine's live index may have gained documents since they were listed
            vectors[found[found >= 0]] = _vectors(batch, learned)[found >= 0]
    return vectors


def _vectors(batch: Matches, learned: Collection) -> Array:
    tokens = Tokens.of(batch.corpus())
    content, keys = tokens.terms < tokens.content_terms, tokens.keys[: tokens.content_terms]
    counts = count_pairs(tokens.hits[content], tokens.terms[content], (len(batch.ids), len(keys)))
    idf = np.log(1 + learned.size / np.maximum(learned.frequencies(keys), 1))
    weights = ((1 + np.log(counts.data)) * idf[counts.indices]).astype(np.float32)
    return unit_rows(with_values(counts, weights) @ learned.vectors(keys))


class Centres:
    """Spherical k-means, on rows that are in a random order.

    Ward's tree of a sample gives the seeds, and the silhouette their number.
    """

    def __init__(self, vectors: Array, rows: Array, counts: Sequence[int]) -> None:
        self._vectors = vectors
        self._mean = vectors[rows[:_TO_FIT]].mean(axis=0, dtype=np.float32)
        points = self._points(rows[:_TO_FIT])
        tree = linkage(points[:_TO_SEED], "ward")
        cuts = (fcluster(tree, count, "maxclust") for count in counts)
        fitted = (_fit(points, _means(points[:_TO_SEED], cut)) for cut in cuts)
        self._centres = max(fitted, key=lambda centres: _silhouette(points, centres))

    def keep(self, numbers: list[int]) -> None:
        self._centres = self._centres[numbers]

    def nearest(self, rows: Array) -> tuple[Array, Array]:
        """The nearest centre of each row, and its cosine."""
        batches = np.array_split(rows, len(rows) // _BATCH + 1)
        cosines = np.vstack([self._points(batch) @ self._centres.T for batch in batches])
        return cosines.argmax(axis=1), cosines.max(axis=1)

    def _points(self, rows: Array) -> Array:
        return unit_rows(self._vectors[rows] - self._mean)


def _means(points: Array, groups: Array) -> Array:
    """The mean of each group that is more than a few strays."""
    numbers, sizes = np.unique(groups, return_counts=True)
    members = groups == numbers[sizes > _LEAST_SHARE * len(groups), None]
    means: Array = members.astype(np.float32) @ points / members.sum(axis=1, dtype="f4")[:, None]
    return means


def _fit(points: Array, centres: Array) -> Array:
    for _ in range(_ROUNDS):
        centres = _means(points, (points @ unit_rows(centres).T).argmax(axis=1))
    return unit_rows(centres)


def _silhouette(points: Array, centres: Array) -> float:
    # For unit rows, the mean cosine with a group's members is the product with their mean.
    distances = np.sort(1 - points @ _means(points, (points @ centres.T).argmax(axis=1)).T)
    if distances.shape[1] < 2:
        return -1
    return float(np.mean(1 - distances[:, 0] / np.maximum(distances[:, 1], 1e-6)))
