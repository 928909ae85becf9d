"""Connected components, without the cost of building a sparse graph."""

import numpy as np

from searchclust.arrays import Array


def components(linked: Array) -> Array:
    """For each node of a symmetric matrix of truths, the first node of its component."""
    roots = np.arange(len(linked))
    starts, ends = np.divmod(np.flatnonzero(linked | np.eye(len(linked), dtype=bool)), len(linked))
    firsts = starts.searchsorted(roots)
    while len(roots) and ((lower := np.minimum.reduceat(roots[ends], firsts)) != roots).any():
        roots = lower[lower]
    return roots


def component_rows(linked: Array) -> Array:
    """Components × nodes, of truths, in the order of their first nodes."""
    roots = components(linked)
    rows: Array = roots == np.flatnonzero(roots == np.arange(len(roots)))[:, None]
    return rows
