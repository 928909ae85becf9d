"""Spherical k-means on a matrix of cosines, with many runs side by side.

A centre is a mean of hits, so its cosine with a hit follows from the cosines between hits, and the
cost does not depend on the size of the vocabulary. Arrays are runs × clusters × hits.
"""

import numpy as np

from searchclust.arrays import Array
from searchclust_plugins.numerics.partitions import one_hot

_TRIALS = 3  # hits that are tried for each seed
_PACE = 0.7  # the share of the hits that want to move that do so in one round
_GROWTH = 0.5  # and by how much a cluster may grow in it


def roulette(weights: Array, draws: int, random: np.random.Generator) -> Array:
    """For each row, some of its columns, drawn in proportion to their weights."""
    wheel = weights.cumsum(axis=-1)
    balls = random.random((*weights.shape[:-1], draws)) * wheel[..., -1:]
    drawn: Array = (wheel[..., None, :] < balls[..., None]).sum(axis=-1)
    return drawn


def spread_seeds(costs: Array, counts: Array) -> tuple[Array, Array]:
    """Runs × clusters of hits, by greedy k-means++ on `costs`, the hits' squared distances.

    A run wants its own count of clusters. The second array is infinite for the rest, else zero.
    """
    random, each, most = np.random.default_rng(0), np.arange(len(counts)), counts.max()
    seeds = [random.integers(len(costs), size=len(counts))]
    nearest = costs[seeds[0]]
    for _ in range(most - 1):
        trials = roulette(nearest, _TRIALS, random)
        after = np.minimum(nearest[:, None], costs[trials])
        best = after.sum(axis=2).argmin(axis=1)
        seeds.append(trials[each, best])
        nearest = after[each, best]
    unused = np.where(np.arange(most) < counts[:, None], 0, np.float32(np.inf))
    return np.stack(seeds, axis=1), unused[..., None]


def best_of_each(worth: Array, starts: int) -> Array:
    """The number of the best run in each batch of `starts` runs."""
    best: Array = np.arange(0, len(worth), starts) + worth.reshape(-1, starts).argmax(axis=1)
    return best


def kmeans(cosines: Array, counts: Array, restarts: int = 3, iterations: int = 30) -> Array:
    """For each number of clusters in `counts`, a row of labels: the best of its restarts.

    A cluster is worth the length of the sum of its members, which is the sum of their cosines
    with its centre. A hit moves to where it adds most (Hartigan's rule). Moving to the nearest
    centre instead leaves a text where it starts, as its rare words are part of that centre.
    """
    seeds, unused = spread_seeds((1 - cosines).clip(0), counts.repeat(restarts))
    labels, most = (cosines[seeds] - unused).argmax(axis=1), seeds.shape[1]
    random, moving = np.random.default_rng(0), np.arange(len(seeds))
    for _ in range(iterations):
        members, products, squares = _sums(cosines, labels[moving], most)
        sign = 1 - 2 * members  # a member would be taken out, any other hit put in
        changed = np.sqrt((squares + 2 * sign * products + cosines.diagonal()).clip(0))
        best = (sign * (changed - np.sqrt(squares)) - unused[moving]).argmax(axis=1)
        restless = best != labels[moving]
        # If all moved at once, hits that seek each other would swap places for ever, and a
        # crowd would swamp a small cluster.
        arriving = (one_hot(best, most) * restless[:, None]).sum(axis=2)
        room = _GROWTH * members.sum(axis=2).clip(1) / arriving.clip(1)
        pace = np.minimum(np.take_along_axis(room, best, axis=1), _PACE)
        moves = random.random(best.shape, np.float32) < pace
        labels[moving] = np.where(moves, best, labels[moving])
        moving = moving[restless.any(axis=1)]
        if not len(moving):
            break
    worth = np.sqrt(_sums(cosines, labels, most)[2]).sum(axis=(1, 2))
    winners: Array = labels[best_of_each(worth, restarts)]
    return winners


def _sums(cosines: Array, labels: Array, count: int) -> tuple[Array, Array, Array]:
    """Each cluster's members, and the products of their sum with each hit and with itself."""
    members = one_hot(labels, count)
    products = (members.reshape(-1, len(cosines)) @ cosines).reshape(members.shape)
    return members, products, np.einsum("rch,rch->rc", members, products).clip(0)[..., None]
