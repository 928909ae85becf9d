"""LF (王文霞): fuzzy c-means in a latent space, then a genetic search for the clusters to keep."""

import math
from collections.abc import Callable
from typing import Annotated

import numpy as np

from searchclust import Clusterer, Features, Group, Options, about, hookimpl
from searchclust.arrays import Array, unit_rows
from searchclust.features import with_unit_rows
from searchclust_plugins.numerics.kmeans import roulette, spread_seeds
from searchclust_plugins.numerics.options import FolderCount
from searchclust_plugins.numerics.partitions import counts_to_try, groups_of, one_hot
from searchclust_plugins.numerics.space import coordinates, gram_of
from searchclust_plugins.numerics.weights import global_weights, index_terms, topical, weighted

_MOST_CHOSEN_DIMENSIONS = 12  # in more, fuzzy centres tend to fall together
_STARTS, _ITERATIONS, _SETTLED = 4, 50, 1e-3  # of fuzzy c-means; it stops when centres move less
_POPULATION, _CROSSOVER, _MUTATION = 30, 0.8, 0.01  # the genetic search's size and its two rates
_PATIENCE, _GENERATIONS = 30, 200  # it ends after so many generations without gain, or in all


class LsaFcmOptions(Options, frozen=True):
    k: FolderCount = None
    dimensions: Annotated[
        Annotated[int, about("A number of singular values.", ge=2, le=300)] | None,
        about("Singular values kept. Fewer give broader topics. Left out, it grows with the hits."),
    ] = None
    exponent: Annotated[
        float, about("Near 1 each hit is in one cluster; higher is fuzzier.", ge=1.05, le=5)
    ] = 2
    sample_size: Annotated[
        int, about("Find the fuzzy centres from at most this many hits.", ge=10, le=1000)
    ] = 500
    cluster_cost: Annotated[
        float, about("The error that a cluster must save, in dimensions' worth.", ge=0, le=5)
    ] = 0.45


def space(features: Features, options: LsaFcmOptions) -> Array:
    """Hits in the latent space of TF-IDF times entropy weights, as unit rows."""
    counts = index_terms(features)
    matrix = weighted(counts, "log", "idf")
    entropy = global_weights(counts, "entropy") * topical(features)
    matrix = with_unit_rows(matrix, matrix.data * entropy[matrix.indices])
    size = features.size
    suited = max(
        min(round(0.6 * math.sqrt(size)), _MOST_CHOSEN_DIMENSIONS),
        min(size // 4, 5),
        options.k or 2,
    )
    gram = features.with_embeddings(gram_of(matrix))
    points = unit_rows(coordinates(gram, options.dimensions or suited))
    # From the origin all hits lean one way, and the bland ones would gather there as a cluster.
    return unit_rows((points - points.mean(axis=0)) * points.any(axis=1, keepdims=True))


def cluster(features: Features, options: LsaFcmOptions) -> list[Group]:
    points, random = space(features, options), np.random.default_rng(0)
    worded = np.flatnonzero(points.any(axis=1))
    if not len(worded):
        return []
    sample = points[random.permutation(worded)[: options.sample_size]]
    count = counts_to_try(len(sample), options.k)[-1]
    seeds, _ = spread_seeds((1 - gram_of(sample)).clip(0), np.full(_STARTS, count))
    centres = fuzzy_c_means(sample, sample[seeds], options.exponent)

    closeness, cost = centres @ points.T, options.cluster_cost / points.shape[1]

    def filed(kept: Array) -> Array:
        """For each chromosome, each hit's nearest kept cluster: that of highest membership."""
        labels: Array = np.where(kept[..., None], closeness, -np.inf).argmax(axis=-2)
        return labels

    def fitness(kept: Array) -> Array:
        members = one_hot(filed(kept)[:, worded], count)
        sums, sizes = members @ points[worded], members.sum(axis=2)
        error = 1 - ((sums**2).sum(axis=2) / sizes.clip(1)).sum(axis=1) / len(worded)
        fit: Array = kept.any(axis=1) / (error + cost * kept.sum(axis=1) + 1e-6)
        return fit

    kept = np.ones(count, bool) if options.k else evolve(fitness, count, random)
    strengths = memberships(points, centres[kept], options.exponent).max(axis=0)
    return groups_of(filed(kept), gram_of(points), strengths)


def memberships(points: Array, centres: Array, exponent: float) -> Array:
    """Centres × points, each column summing to one. The squared distance is 2 - 2 × cosine."""
    squares = (1 - centres @ points.T).clip(1e-6)
    nearness = (squares.min(axis=-2, keepdims=True) / squares) ** (1 / (exponent - 1))
    shares: Array = nearness / nearness.sum(axis=-2, keepdims=True)
    return shares


def fuzzy_c_means(points: Array, centres: Array, exponent: float) -> Array:
    """From several sets of starting centres at once, the set that ends with the least cost."""
    for _ in range(_ITERATIONS):
        weights, before = memberships(points, centres, exponent) ** exponent, centres
        sums = weights @ points
        centres = sums / np.linalg.norm(sums, axis=2, keepdims=True).clip(1e-12)
        if np.abs(centres - before).max() < _SETTLED:
            break
    best: Array = centres[(weights * (1 - centres @ points.T)).sum(axis=(1, 2)).argmin()]
    return best


def evolve(fitness: Callable[[Array], Array], bits: int, random: np.random.Generator) -> Array:
    """The fittest chromosome found by roulette selection, two-point crossover and mutation."""
    population = random.random((_POPULATION, bits)) < 0.5
    population[0] = True  # the fuzzy result itself
    best: Array = population[0]
    record, gained_at = 0.0, 0
    for generation in range(_GENERATIONS):
        fit = fitness(population)
        if fit.max() > record:
            best, record, gained_at = population[fit.argmax()], fit.max(), generation
        elif generation - gained_at >= _PATIENCE:
            break
        # Measured from the worst, or slight differences would give the wheel no bias.
        parents = population[roulette(fit - fit.min() + 1e-9, _POPULATION, random)]
        mothers, fathers = np.split(parents, 2)
        cuts = random.integers(bits + 1, size=(2, len(mothers), 1))
        swapped = (np.arange(bits) < cuts[0]) != (np.arange(bits) < cuts[1])
        swapped &= (mothers != fathers) & (random.random((len(mothers), 1)) < _CROSSOVER)
        population = np.vstack([mothers ^ swapped, fathers ^ swapped])
        population ^= random.random(population.shape) < _MUTATION
        population[0] = best
    return best


@hookimpl
def searchclust_clusterers() -> list[Clusterer]:
    summary = "Fuzzy c-means in a latent space: strengths say how surely a hit belongs."
    return [Clusterer("lsa-fcm", cluster, LsaFcmOptions, summary, space=space)]
