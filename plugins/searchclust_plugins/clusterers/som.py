"""A self-organising map (Kohonen), whose neighbouring units are then joined into folders."""

import math
from typing import Annotated

import numpy as np

from searchclust import Clusterer, Features, Group, Options, about, hookimpl
from searchclust.arrays import Array, unit_rows
from searchclust_plugins.numerics.options import FolderCount, Iterations, Meaning
from searchclust_plugins.numerics.partitions import bonds, groups_of, one_hot
from searchclust_plugins.numerics.space import coordinates, hit_cosines

_LAST_RADIUS = 0.5  # in units of the grid: how far a hit pulls in the last epoch
_HITS_PER_UNIT = 3  # sets the size of the grid
_DIMENSIONS = 12  # of the space in which the map is trained


class SomOptions(Options, frozen=True):
    k: FolderCount = None
    meaning: Meaning = 0.7
    side: Annotated[
        Annotated[int, about("A number of units.", ge=2, le=20)] | None,
        about("The width and height of the map. Left out, it grows with the hits."),
    ] = None
    epochs: Iterations = 20


def _points(cosines: Array, options: SomOptions) -> Array:
    return unit_rows(coordinates(cosines, max(_DIMENSIONS, 2 * (options.k or 0))))


def space(features: Features, options: SomOptions) -> Array:
    return _points(hit_cosines(features, options.meaning), options)


def cluster(features: Features, options: SomOptions) -> list[Group]:
    cosines = hit_cosines(features, options.meaning)
    points = _points(cosines, options)
    units = max(min(features.size / _HITS_PER_UNIT, 100), 2 * (options.k or 4))
    side = options.side or math.ceil(math.sqrt(units))
    grid = np.indices((side, side)).reshape(2, -1).T
    occupied, homes = np.unique(train(points, grid, options.epochs), return_inverse=True)
    members = one_hot(homes, len(occupied))
    folders = join_units(
        grid[occupied], members @ bonds(cosines) @ members.T, members.sum(axis=1), options.k
    )
    return groups_of(folders[homes], cosines)


def train(points: Array, grid: Array, epochs: int) -> Array:
    """Each point's best unit after batch training. `grid` has each unit's row and column."""
    apart = ((grid[:, None] - grid) ** 2).sum(axis=2)
    # The map starts flat on the first two principal axes, so that it needs no random start.
    plane = points[:, :2]
    units = np.zeros((len(grid), points.shape[1]))
    units[:, :2] = ((grid / grid.max() * 2 - 1)[:, : plane.shape[1]]) * plane.std(axis=0) * 2
    homes = ((units**2).sum(axis=1) - 2 * points @ units.T).argmin(axis=1)
    for radius in np.geomspace(grid.max() / 2, _LAST_RADIUS, epochs):
        pull = np.exp(-apart / (2 * radius**2))[:, homes]
        homes = (points @ unit_rows(pull @ points).T).argmax(axis=1)
    best: Array = homes
    return best


def join_units(places: Array, gains: Array, sizes: Array, k: int | None) -> Array:
    """Each unit's folder: touching regions are joined while that gains, or until `k` are left."""
    apart = np.abs(places[:, None] - places).max(axis=2).astype(float)
    np.fill_diagonal(apart, np.inf)
    folders, gains, sizes = np.arange(len(places)), gains.copy(), sizes.copy()
    for _ in range(len(places) - (k or 1)):
        # Units with no hits keep regions apart, unless there are too many regions.
        touching = apart <= (apart.min() if k else 1)
        # Per size, or the largest region would swallow the rest one by one.
        offers = np.where(touching, gains / np.sqrt(np.outer(sizes, sizes)), -np.inf)
        kept, gone = divmod(int(offers.argmax()), len(places))
        if not k and offers[kept, gone] <= 0:
            break
        folders[folders == gone] = kept
        sizes[kept] += sizes[gone]
        gains[kept] = gains[:, kept] = gains[kept] + gains[gone]
        apart[kept] = apart[:, kept] = np.minimum(apart[kept], apart[gone])
        apart[gone] = apart[:, gone] = apart[kept, kept] = np.inf
    return folders


@hookimpl
def searchclust_clusterers() -> list[Clusterer]:
    summary = "A self-organising map: hits are laid out on a grid, whose regions are folders."
    return [Clusterer("som", cluster, SomOptions, summary, space=space)]
