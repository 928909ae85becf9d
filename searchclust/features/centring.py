"""Takes away what all hits share, so that what remains tells their topics apart.

Each vector x becomes x - share × mean, scaled to length one. The mean is a weighted one (see
`_mean_weights`), and the share is under 1 (see `_share`).
"""

import numpy as np

from searchclust.arrays import Array, as_cosines, row_lengths

# Subtracting the whole mean would push all outliers the same way, and make them look alike.
_USUAL_SHARE = 0.72
_MOST_LEFT = 0.04  # the squared length that may remain of the mean, beside the hits' variance
_FEW_HITS = 4  # with this many the share is halved, because their mean is mostly themselves
_CROWDING_POWER = 1.85  # 0 would give the plain mean
_SAMPLE = 500  # the most hits from which the mean is estimated


def centred_vectors(vectors: Array) -> Array:
    """Hits × dimensions, centred and with unit rows. A row of zeros stays so."""
    sample = vectors[:_SAMPLE]
    mean = _mean_weights(sample @ sample.T) @ sample
    mean *= _share(len(vectors), float(mean @ mean))
    centred: Array = vectors - mean
    centred[~vectors.any(axis=1)] = 0
    centred /= np.maximum(row_lengths(centred), 1e-6)[:, None]
    return centred


def centred_cosines(cosines: Array) -> Array:
    """Hits × hits: the cosines of the centred vectors, from those of the original ones."""
    weights = np.zeros(len(cosines), np.float32)
    weights[:_SAMPLE] = _mean_weights(cosines[:_SAMPLE, :_SAMPLE])
    centred, empty = _without_mean(cosines, weights), cosines.diagonal() == 0
    centred[empty] = centred[:, empty] = 0
    return centred


def _mean_weights(cosines: Array) -> Array:
    """Weights that sum to 1, for a mean in which a crowded topic counts no more than a rare one.

    The plain mean would be the largest topic itself, and taking it away would shatter that topic.
    So a hit weighs about 1 / crowding². Its crowding is the sum of its positive cosines with all
    hits, taken from the plain mean.
    """
    present = (cosines.diagonal() > 0).astype(np.float32)
    plain = _without_mean(cosines, present / max(present.sum(), 1))
    crowding = np.maximum(plain, 0).sum(axis=1)
    weights: Array = present / np.maximum(crowding, 1) ** _CROWDING_POWER
    weights /= max(weights.sum(), np.float32(1e-9))
    return weights


def _share(size: int, square: float) -> float:
    """How much to take away of the mean of `size` unit vectors, given its squared length."""
    # The least share with (1 - share)² × square ≤ _MOST_LEFT × (1 - square), the variance.
    needed = 1 - (_MOST_LEFT * max(1 - square, 0) / max(square, 1e-6)) ** 0.5
    return float(max(_USUAL_SHARE, needed) * size / (size + _FEW_HITS))


def _without_mean(cosines: Array, weights: Array) -> Array:
    """With mean m and share s: (x - sm)·(y - sm) = x·y - s(x·m - s m·m/2) - s(y·m - s m·m/2)."""
    with_mean = cosines @ weights
    square = float(with_mean @ weights)
    share = _share(len(cosines), square)
    shifts = share * (with_mean - share * square / 2)
    return as_cosines(cosines - shifts - shifts[:, None])
