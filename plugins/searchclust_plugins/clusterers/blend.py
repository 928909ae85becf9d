"""The default: average linkage over a blend of word overlap and meaning."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from searchclust import Clusterer, Features, Group, Options, hookimpl


def blend(features: Features, options: Options) -> list[Group]:
    tree = linkage(squareform((1 - features.similarity).clip(0), checks=False), "average")
    labels = fcluster(tree, 0.99, "distance")
    return [Group(np.flatnonzero(labels == label)) for label in np.unique(labels)]


@hookimpl
def searchclust_clusterers() -> list[Clusterer]:
    return [Clusterer("blend", blend, summary="Words and meaning together; the default.")]
