"""Agglomerative clustering: join the two nearest clusters until one is left, then cut the tree."""

from typing import Annotated, Literal

import numpy as np
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform

from searchclust import Clusterer, Features, Group, Options, about, hookimpl
from searchclust.arrays import Array
from searchclust_plugins.numerics.options import FolderCount, Meaning
from searchclust_plugins.numerics.partitions import bonds, groups_of
from searchclust_plugins.numerics.space import centred_cosines, hit_cosines, hit_space

Linkage = Literal["average", "complete", "single", "ward", "weighted"]
_LEAST_TO_DIVIDE = 12  # hits; a smaller folder gets no sub-folders
_MOST_FOLDERS, _MOST_SUB_FOLDERS = 20, 8  # when k is left out


class AhcOptions(Options, frozen=True):
    k: FolderCount = None
    meaning: Meaning = 0.7
    linkage: Annotated[Linkage, about("How the distance between clusters is taken.")] = "average"


def cluster(features: Features, options: AhcOptions) -> list[Group]:
    if features.size < 2:
        return []
    cosines = hit_cosines(features, options.meaning)
    steps = joining_steps(cosines, options.linkage)
    last = features.size - options.k if options.k else _best_step(steps, cosines, _MOST_FOLDERS)
    groups = groups_of(cut(steps, last), cosines)
    return [_with_branches(np.asarray(group.members), steps, cosines) for group in groups]


def joining_steps(cosines: Array, method: Linkage) -> Array:
    """Hits × hits: the merge, counted from 1, that first puts the two in one cluster."""
    distances = squareform(1 - cosines.astype(float), checks=False).clip(0)
    tree = linkage(np.sqrt(distances) if method == "ward" else distances, method)
    tree[:, 2] = np.arange(1, len(cosines))
    steps: Array = squareform(cophenet(tree)).astype(int)
    return steps


def cut(steps: Array, last: int) -> Array:
    """Each hit's cluster after this many merges, named by its first member."""
    labels: Array = (steps <= max(last, 0)).argmax(axis=1)
    return labels


def _best_step(steps: Array, cosines: Array, most: int) -> int:
    """The merge after which modularity is highest, of those that leave at most `most` clusters."""
    gains, merges = np.bincount(steps.ravel(), bonds(cosines).ravel()).cumsum(), np.unique(steps)
    return int(merges[-most:][gains[merges[-most:]].argmax()])


def _with_branches(members: Array, steps: Array, cosines: Array) -> Group:
    """A cluster, with the branches below it in the tree as its children."""
    if len(members) < _LEAST_TO_DIVIDE:
        return Group(members)
    within = np.ix_(members, members)
    own = centred_cosines(cosines[within])
    labels = cut(steps[within], _best_step(steps[within], own, _MOST_SUB_FOLDERS))
    branches = [members[labels == label] for label in np.flatnonzero(np.bincount(labels) > 1)]
    return Group(members, children=[Group(rows) for rows in branches] if len(branches) > 1 else ())


@hookimpl
def searchclust_clusterers() -> list[Clusterer]:
    summary = "Agglomerative clustering: a tree of hits, whose branches are folders."
    return [Clusterer("ahc", cluster, AhcOptions, summary, max_hits=2000, space=hit_space)]
