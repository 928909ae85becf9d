"""Small NumPy idioms that the core, plugins and backends share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
_PIECE = 1 << 15


def offsets(sizes: Array) -> Array:
    """Where consecutive runs of these sizes start, and where the last one ends."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=bounds[1:])
    return bounds


def spans(starts: Array, ends: Array) -> Array:
    """The integers of each `range(start, end)`, one range after another."""
    sizes = ends.astype(np.int64) - starts
    bounds = offsets(sizes)
    places: Array = np.repeat(starts - bounds[:-1], sizes)
    places += np.arange(bounds[-1])
    return places


def owners(bounds: Array) -> Array:
    """For each item, the number of the run that holds it."""
    return np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), bounds[1:] - bounds[:-1])


def run_starts(ordered: Array) -> Array:
    """Where each run of equal values starts."""
    first = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    return np.flatnonzero(first)


def tally(values: Array) -> tuple[Array, Array]:
    """The distinct values in order, and their counts. Quicker than `np.unique` on small input."""
    ordered = np.sort(values)
    starts = run_starts(ordered)
    return ordered[starts], np.append(starts[1:], len(ordered)) - starts


def locate(ordered: Array, wanted: Array) -> tuple[Array, Array]:
    """Where each wanted value is in a sorted array, and whether it is there at all."""
    if not len(ordered):
        return np.zeros(len(wanted), np.intp), np.zeros(len(wanted), bool)
    places = np.minimum(ordered.searchsorted(wanted), len(ordered) - 1)
    return places, ordered[places] == wanted


def among(values: Array, ordered: Array) -> Array:
    """Which values a sorted array holds."""
    return values == ordered[0] if len(ordered) == 1 else locate(ordered, values)[1]


def places_of(is_wanted: Array, items: Array) -> Array:
    """`np.flatnonzero(is_wanted[items])`, in pieces that stay in the processor's cache."""
    if len(items) <= _PIECE:
        return np.flatnonzero(is_wanted.take(items))
    starts = range(0, len(items), _PIECE)
    return np.concatenate(
        [n + np.flatnonzero(is_wanted.take(items[n : n + _PIECE])) for n in starts]
    )


def row_lengths(matrix: Array) -> Array:
    lengths: Array = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    return lengths


def unit_rows(matrix: Array) -> Array:
    """Rows scaled to length one. A row of zeros stays so."""
    scaled: Array = matrix / np.maximum(row_lengths(matrix), 1e-6)[:, None]
    return scaled


def as_cosines(products: Array) -> Array:
    """The cosines of vectors, from their dot products with each other."""
    scales = 1 / np.sqrt(np.maximum(products.diagonal(), 1e-6))
    cosines: Array = products * scales
    cosines *= scales[:, None]
    return cosines
