"""K-means by cosine, seeded by k-means++ and restarted, or bisecting (Steinbach et al. 2000)."""

from typing import Annotated

import numpy as np

from searchclust import Clusterer, Features, Group, Options, about, hookimpl
from searchclust.arrays import Array
from searchclust_plugins.numerics.kmeans import kmeans
from searchclust_plugins.numerics.options import FolderCount, Iterations, Meaning
from searchclust_plugins.numerics.partitions import (
    best_partition,
    counts_to_try,
    groups_of,
    one_hot,
)
from searchclust_plugins.numerics.space import centred_cosines, hit_cosines, hit_space


class KMeansOptions(Options, frozen=True):
    k: FolderCount = None
    meaning: Meaning = 0.7
    restarts: Annotated[int, about("Keep the best of this many starts.", ge=1, le=10)] = 3
    max_iterations: Iterations = 30
    bisecting: Annotated[bool, about("Cut the loosest cluster in two, again and again.")] = False


def cluster(features: Features, options: KMeansOptions) -> list[Group]:
    cosines = hit_cosines(features, options.meaning)
    counts = counts_to_try(features.size, options.k)
    if options.bisecting:
        partitions = bisections(cosines, counts[-1], options)[counts - 1]
    else:
        partitions = kmeans(cosines, counts, options.restarts, options.max_iterations)
    return groups_of(best_partition(partitions, cosines), cosines)


def bisections(cosines: Array, most: int, options: KMeansOptions) -> Array:
    """The partitions into 1 to `most` clusters, each made by halving a cluster of the last."""
    partitions = np.zeros((most, len(cosines)), int)
    for count in range(1, most):
        members = one_hot(partitions[count - 1], count)
        inner = (members @ cosines * members).sum(axis=1) / members.sum(axis=1).clip(1)
        errors = members @ cosines.diagonal() - inner
        rows = np.flatnonzero(partitions[count - 1] == errors.argmax())
        partitions[count] = partitions[count - 1]
        if len(rows) > 1:
            own = centred_cosines(cosines[np.ix_(rows, rows)])
            (halves,) = kmeans(own, np.array([2]), options.restarts, options.max_iterations)
            partitions[count, rows[halves == 1]] = count
    return partitions


@hookimpl
def searchclust_clusterers() -> list[Clusterer]:
    summary = "K-means by cosine: a few broad folders, or as many as you ask for."
    return [Clusterer("kmeans", cluster, KMeansOptions, summary, space=hit_space)]
