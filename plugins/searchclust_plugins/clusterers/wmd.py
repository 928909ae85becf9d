"""K-medoids by Word Mover's Distance (Kusner et al. 2015) between the hits' keywords."""

from functools import reduce
from typing import Annotated

import numpy as np

from searchclust import Clusterer, Features, Group, Options, about, hookimpl
from searchclust.arrays import Array, unit_rows
from searchclust_plugins.numerics.keywords import Sharing, VectorSource, keywords, word_vectors
from searchclust_plugins.numerics.kmeans import spread_seeds
from searchclust_plugins.numerics.options import FolderCount, Iterations
from searchclust_plugins.numerics.partitions import counts_to_try, groups_of, modularity, one_hot
from searchclust_plugins.numerics.space import centred_cosines, gram_of, squared_distances
from searchclust_plugins.numerics.transport import transport_costs

_MOST_WORDS = 20  # keywords of a hit; solving a distance takes about their number cubed
_STARTS = 8  # random starts for each number of clusters that is tried
_ROUGH_ROUNDS = 4  # rounds of k-medoids that each start gets, on the bounds alone


class WmdOptions(Options, frozen=True):
    k: FolderCount = None
    share: Annotated[float, about("The share of a hit's words that count.", gt=0, le=1)] = 0.35
    min_words: Annotated[int, about("Keep this many words even so.", ge=1, le=_MOST_WORDS)] = 8
    sharing: Sharing = 0.3
    vectors: VectorSource = "default"
    dimensions: Annotated[int, about("The length of Word2Vec's vectors.", ge=2, le=300)] = 100
    max_iterations: Iterations = 10


class Distances:
    """Word Mover's Distances between hits, each solved only when a choice rests on it.

    `terms` and `weights` are hits × places, padded with weight 0, and `vectors` has a row for each
    term. `known` is hits × hits: the distance where `exact` is set, and a lower bound elsewhere.
    """

    def __init__(self, terms: Array, weights: Array, vectors: Array) -> None:
        used, numbers = np.unique(terms, return_inverse=True)
        self._terms, self._weights = numbers, weights
        self._costs = np.sqrt(squared_distances(gram_of(vectors[used])))
        # The relaxed bound: every word moves whole to the other hit's nearest word.
        places = np.where(weights > 0, numbers, numbers[:, :1]).T
        nearest = reduce(np.minimum, (self._costs[words] for words in places))
        one_way = np.einsum("abw,bw->ab", nearest[:, numbers], weights)
        self.known = np.maximum(one_way, one_way.T)
        self.exact = np.eye(len(terms), dtype=bool)

    def settle(self, rows: Array, columns: Array) -> bool:
        """Make the distances of these pairs of hits exact, and say whether any was not."""
        unsolved = ~self.exact[rows, columns]
        if not unsolved.any():
            return False
        a, b = rows[unsolved], columns[unsolved]
        costs = self._costs[self._terms[a][:, :, None], self._terms[b][:, None, :]]
        distances = transport_costs(self._weights[a], self._weights[b], costs)
        self.known[a, b] = self.known[b, a] = distances
        self.exact[a, b] = self.exact[b, a] = True
        return True


def k_medoids(distances: Distances, medoids: Array, iterations: int) -> Array:
    """Each hit's cluster, just as if every distance were exact.

    A choice that is best by the lower bounds, and itself rests on exact distances, is the best.
    """
    hits = np.arange(len(distances.known))
    for _ in range(iterations):
        while True:
            labels: Array = distances.known[medoids].argmin(axis=0)
            if not distances.settle(hits, medoids[labels]):
                break
        before, members = medoids, one_hot(labels, len(medoids))
        while True:
            medoids = _central(members, distances.known)
            if not distances.settle(hits, medoids[labels]):
                break
        if (medoids == before).all():
            break
    return labels


def _central(members: Array, distances: Array) -> Array:
    """Each cluster's member with the least total distance to the others.

    `members` is clusters × hits, of 0 and 1, or a stack of such. `distances` is hits × hits.
    """
    central: Array = np.where(members, members @ distances, np.inf).argmin(axis=-1)
    return central


def _first_medoids(bounds: Array, cosines: Array, counts: Array) -> Array:
    """The number of clusters and their starting medoids, from k-medoids on the bounds alone."""
    wanted = counts.repeat(_STARTS)
    medoids, unused = spread_seeds(bounds**2, wanted)
    for _ in range(_ROUGH_ROUNDS):
        labels = (bounds[medoids] + unused).argmin(axis=1)
        medoids = _central(one_hot(labels, counts.max()), bounds)
    best = modularity((bounds[medoids] + unused).argmin(axis=1), cosines).argmax()
    first: Array = medoids[best, : wanted[best]]
    return first


def _bags(features: Features, options: WmdOptions) -> tuple[Array, Array, Array]:
    """Hits × places of keywords and of weights that sum to one, and each term's direction."""
    vectors = word_vectors(features, options.vectors, options.dimensions)

    def most(sizes: Array) -> Array:
        counts: Array = np.ceil(options.share * sizes).clip(options.min_words, _MOST_WORDS)
        return counts

    terms, weights = keywords(features, vectors, options.sharing, most)
    weights *= np.linalg.norm(vectors, axis=1)[terms]  # telling words have long vectors
    return terms, weights / weights.sum(axis=1, keepdims=True).clip(1e-12), unit_rows(vectors)


def cluster(features: Features, options: WmdOptions) -> list[Group]:
    terms, weights, vectors = _bags(features, options)
    worded = np.flatnonzero(weights.any(axis=1))
    if len(worded) < 2:
        return []
    distances = Distances(terms[worded], weights[worded], vectors)
    bounds = distances.known.astype(np.float32)
    cosines = centred_cosines(1 - bounds**2 / 2)
    medoids = _first_medoids(bounds, cosines, counts_to_try(len(worded), options.k))
    labels = k_medoids(distances, medoids, options.max_iterations)
    return [Group(worded[group.members]) for group in groups_of(labels, cosines)]


def space(features: Features, options: WmdOptions) -> Array:
    """The mean of each hit's keyword vectors. Distances here are a lower bound too."""
    terms, weights, vectors = _bags(features, options)
    means: Array = np.einsum("hw,hwd->hd", weights, vectors[terms])
    return means


@hookimpl
def searchclust_clusterers() -> list[Clusterer]:
    summary = "Word Mover's Distance: hits match by keywords of like meaning. The slowest."
    return [Clusterer("wmd", cluster, WmdOptions, summary, max_hits=400, space=space)]
