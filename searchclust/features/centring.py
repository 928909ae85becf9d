"""Takes away what all hits share, so that what remains tells their topics apart."""

import numpy as np

from searchclust.arrays import Array, as_cosines

_USUAL = 0.83  # taking away all would make unrelated hits seem opposed, and so each other's like
_FEW = 4  # the mean of so few hits is mostly themselves
_MOST_LEFT = 0.04  # of the mean's square, beside the hits' variance


def background(cosines: Array) -> Array:
    """Weights for a mean of the hits in which a crowded topic counts no more than a rare one.

    That mean is what the hits share whatever their topic. The plain mean would be the largest
    topic itself, which taking it away would then shatter.
    """
    present = (cosines.diagonal() > 0).astype(np.float32)
    crowding = np.maximum(centred(cosines, present / max(present.sum(), 1)), 0).sum(axis=1)
    weights: Array = present / np.maximum(crowding, 1) ** 2
    weights /= max(weights.sum(), np.float32(1e-9))
    return weights


def centring(size: int, square: float) -> float:
    """How much to take away of a mean whose squared length is `square`."""
    needed = 1 - (_MOST_LEFT * max(1 - square, 0) / max(square, 1e-6)) ** 0.5
    return float(max(_USUAL, needed) * size / (size + _FEW))


def centred(cosines: Array, weights: Array) -> Array:
    """The cosines that remain when most of a weighted mean is taken from each vector."""
    towards = cosines @ weights
    square = float(towards @ weights)
    share = centring(len(cosines), square)
    shifts = share * (towards - share * square / 2)
    return as_cosines(cosines - shifts - shifts[:, None])
