"""DBSCAN (Ester et al. 1996): clusters are dense regions, and what lies in none is noise."""

from typing import Annotated

import numpy as np

from searchclust import Clusterer, Features, Group, Options, about, hookimpl
from searchclust.arrays import Array
from searchclust_plugins.numerics.graphs import components
from searchclust_plugins.numerics.options import FolderCount, Meaning
from searchclust_plugins.numerics.partitions import best_partition, groups_of, nearest
from searchclust_plugins.numerics.space import centred_cosines, coordinates, hit_cosines

_RADII = 20  # how many radii are tried when none is given


class DbscanOptions(Options, frozen=True):
    k: FolderCount = None
    meaning: Meaning = 0.7
    radius: Annotated[
        Annotated[float, about("One minus a cosine.", gt=0, le=2)] | None,
        about("How near neighbours are, as one minus their cosine. Left out, the hits decide."),
    ] = None
    min_points: Annotated[
        int, about("A core hit has this many within the radius, itself included.", ge=2, le=100)
    ] = 4
    smoothing: Annotated[
        float, about("Average each hit with this many times √hits neighbours first.", ge=0, le=5)
    ] = 1.2


def dbscan(distances: Array, radius: float, min_points: int) -> Array:
    """Each point's cluster, or -1. A border point goes with its nearest core point."""
    near = distances <= radius
    cores = np.flatnonzero(near.sum(axis=1) >= min_points)
    if not len(cores):
        return np.full(len(distances), -1)
    clusters = components(near[np.ix_(cores, cores)])
    return np.where(near[:, cores].any(axis=1), clusters[distances[:, cores].argmin(axis=1)], -1)


def smoothed(cosines: Array, smoothing: float) -> Array:
    """Texts are nearly all equally far apart, until each is averaged with those around it."""
    if not smoothing:
        return cosines
    links = nearest(cosines, smoothing)
    # A stray that is hardly any hit's neighbour stays put, or a cluster would draw it in.
    links[np.count_nonzero(links * links.T, axis=1) < 2] = 0
    weights = np.cbrt(links + np.diag(cosines.diagonal()))
    return centred_cosines(weights @ cosines @ weights.T)


def cluster(features: Features, options: DbscanOptions) -> list[Group]:
    cosines = hit_cosines(features, options.meaning)
    distances = 1 - smoothed(cosines, options.smoothing)
    if options.radius or features.size < options.min_points:
        return groups_of(dbscan(distances, options.radius or 0, options.min_points), cosines)
    # Clusters change where a hit becomes a core: the knee of that curve is sought by trial.
    reach = np.partition(distances, options.min_points - 1, axis=1)[:, options.min_points - 1]
    radii = np.unique(np.quantile(reach, np.linspace(0.1, 1, _RADII), method="higher"))
    partitions = np.array([dbscan(distances, radius, options.min_points) for radius in radii])
    misses = [abs(len(np.unique(p[p >= 0])) - options.k) if options.k else 0 for p in partitions]
    closest_to_k = partitions[np.equal(misses, min(misses))]
    return groups_of(best_partition(closest_to_k, cosines), cosines)


def space(features: Features, options: DbscanOptions) -> Array:
    return coordinates(smoothed(hit_cosines(features, options.meaning), options.smoothing))


@hookimpl
def searchclust_clusterers() -> list[Clusterer]:
    summary = "Density clustering: only tight topics become folders, and the rest goes to Other."
    return [Clusterer("dbscan", cluster, DbscanOptions, summary, space=space)]
