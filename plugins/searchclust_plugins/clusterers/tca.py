"""TCA (程宏兵 et al.): a Gaussian mixture over keyword vectors, sized by the gap statistic."""

import math
from typing import Annotated

import numpy as np

from searchclust import Clusterer, Features, Group, Options, about, hookimpl
from searchclust.arrays import Array, unit_rows
from searchclust_plugins.numerics.keywords import Sharing, VectorSource, keywords, word_vectors
from searchclust_plugins.numerics.kmeans import best_of_each, spread_seeds
from searchclust_plugins.numerics.options import FolderCount, Iterations
from searchclust_plugins.numerics.partitions import counts_to_try, groups_of, one_hot
from searchclust_plugins.numerics.space import (
    centred_cosines,
    coordinates,
    gram_of,
    squared_distances,
)

_STARTS, _REFERENCES = 3, 3  # runs for each k, and random point sets for the gap statistic
_LEAST_VARIANCE = 1e-4  # keeps identical points from dividing by zero
_PRIOR = 50  # a component's variance leans on the common one as on so many hits


class TcaOptions(Options, frozen=True):
    k: FolderCount = None
    keywords: Annotated[int, about("How many words stand for a hit.", ge=1, le=100)] = 50
    sharing: Sharing = 0.3
    vectors: VectorSource = "default"
    dimensions: Annotated[int, about("The length of a hit's vector.", ge=2, le=100)] = 40
    responsibility_weight: Annotated[
        float, about("How much a component's share of the hits adds to its weight.", gt=0, le=1)
    ] = 0.6
    similarity_weight: Annotated[
        float, about("How much its members' likeness adds. 0 is a plain mixture.", ge=0, le=1)
    ] = 0.6
    parsimony: Annotated[
        float, about("Favour fewer folders. 0 takes the largest gap as it is.", ge=0, le=5)
    ] = 0.9
    max_iterations: Iterations = 12


def space(features: Features, options: TcaOptions) -> Array:
    """Each hit's keywords as one vector, along the principal axes of them all."""
    vectors = word_vectors(features, options.vectors, options.dimensions)
    terms, weights = keywords(features, vectors, options.sharing, lambda _: options.keywords)
    means = unit_rows(np.einsum("hw,hwd->hd", weights.astype(np.float32), vectors[terms]))
    cosines = centred_cosines(features.with_embeddings(gram_of(means)))
    return unit_rows(coordinates(cosines, options.dimensions))


def cluster(features: Features, options: TcaOptions) -> list[Group]:
    points = space(features, options)
    worded = points.any(axis=1)
    if not worded.any():
        return []
    counts = counts_to_try(int(worded.sum()), options.k)
    shares, losses = mixtures(points[worded], counts, _STARTS, options)
    best = 0
    if len(counts) > 1:
        # In text the gap seldom stops growing, so each cluster must add its part of the largest.
        gap = gaps(points[worded], counts, losses, options)
        best = (gap - options.parsimony * gap.max() * (counts - 1) / (counts[-1] - 1)).argmax()
    labels, strengths = np.full(features.size, -1), np.zeros(features.size)
    labels[worded], strengths[worded] = shares[best].argmax(axis=0), shares[best].max(axis=0)
    return groups_of(labels, gram_of(points), strengths)


def gaps(points: Array, counts: Array, losses: Array, options: TcaOptions) -> Array:
    """For each count, how much more the log loss falls than it does for uniform random points."""
    random = np.random.default_rng(0)

    def fall(rows: Array, losses: Array) -> Array:
        logs: Array = np.log((rows.var(axis=0).sum() + _LEAST_VARIANCE) / losses)
        return logs

    shape = _REFERENCES, *points.shape
    references = random.uniform(points.min(axis=0), points.max(axis=0), shape).astype(np.float32)
    expected = [fall(rows, mixtures(rows, counts, 1, options)[1]) for rows in references]
    gap: Array = fall(points, losses) - np.mean(expected, axis=0)
    return gap


def mixtures(points: Array, counts: Array, starts: int, options: TcaOptions) -> tuple[Array, Array]:
    """For each count, the best start's responsibilities (components × hits) and squared error."""
    size, width = points.shape
    distances, lengths = squared_distances(gram_of(points)), (points**2).sum(axis=1)
    seeds, unused = spread_seeds(distances, counts.repeat(starts))
    shares = one_hot((distances[seeds] + unused).argmin(axis=1), counts.max())
    for _ in range(options.max_iterations):
        sizes = shares.sum(axis=2, keepdims=True).clip(1e-6)
        means = shares @ points / sizes
        squares = ((means**2).sum(axis=2, keepdims=True) - 2 * means @ points.T + lengths).clip(0)
        errors = (shares * squares).sum(axis=2, keepdims=True)
        common = errors.sum(axis=1, keepdims=True) / size + _LEAST_VARIANCE
        variances = (errors + _PRIOR * common) / (sizes + _PRIOR) / width
        densities = -(squares / variances + width * np.log(variances)) / 2  # as logarithms
        joint = densities + np.log(component_weights(shares, squares, options)) - unused
        shares = np.exp((joint - joint.max(axis=1, keepdims=True)).clip(-60)) * (unused == 0)
        shares /= shares.sum(axis=1, keepdims=True)
    best = best_of_each(-common.ravel(), starts)
    return shares[best], common.ravel()[best]


def component_weights(shares: Array, squares: Array, options: TcaOptions) -> Array:
    """Mean responsibility blended with the entropy of the members' similarity to the centre."""
    likeness = shares * np.exp(-squares)
    likeness /= likeness.sum(axis=-1, keepdims=True).clip(1e-6)
    entropy = -(likeness * np.log(likeness.clip(1e-30))).sum(axis=-1, keepdims=True)
    weights = options.responsibility_weight * shares.mean(axis=-1, keepdims=True)
    weights += options.similarity_weight * entropy / math.log(max(shares.shape[-1], 2))
    scaled: Array = (weights / weights.sum(axis=-2, keepdims=True)).clip(1e-9)
    return scaled


@hookimpl
def searchclust_clusterers() -> list[Clusterer]:
    summary = "A Gaussian mixture over keyword vectors: a few broad folders, good for short texts."
    return [Clusterer("tca", cluster, TcaOptions, summary, space=space)]
