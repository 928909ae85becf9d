"""Term weights, as a local weight times a global one (Dumais 1991)."""

from typing import Literal

import numpy as np

from searchclust import Features
from searchclust.arrays import Array
from searchclust.features import Matrix, with_values

LocalWeight = Literal["tf", "binary", "log"]
GlobalWeight = Literal["none", "normal", "gfidf", "idf", "entropy"]


def topical(features: Features) -> Array:
    """Which terms could mark a topic: all but those that fit any, such as "new" or 研究."""
    return ~features.tokens.generic[: features.tokens.content_terms]


def index_terms(features: Features) -> Matrix:
    """Hits × terms: the counts of the words that two hits or more share."""
    counts = features.counts
    shared = with_values(counts, counts.data * (features.frequencies > 1)[counts.indices]).copy()
    shared.eliminate_zeros()
    return shared


def global_weights(counts: Matrix, scheme: GlobalWeight) -> Array:
    """A weight for each column of a matrix of counts."""
    size, width = counts.shape

    def per_term(values: Array | None = None) -> Array:
        return np.bincount(counts.indices, values, width)

    match scheme:
        case "none":
            weights = np.ones(width)
        case "normal":
            weights = 1 / np.sqrt(per_term(counts.data**2).clip(1))
        case "gfidf":
            weights = per_term(counts.data) / per_term().clip(1)
        case "idf":
            weights = np.log(size / per_term().clip(1)) + 1
        case "entropy":
            shares = counts.data / per_term(counts.data)[counts.indices]
            weights = (1 + per_term(shares * np.log(shares)) / np.log(max(size, 2))).clip(0)
    return weights


def weighted(counts: Matrix, local: LocalWeight, scheme: GlobalWeight) -> Matrix:
    """Hits × terms: the local weight of each count, times its term's global weight."""
    damped = {"tf": np.positive, "binary": np.sign, "log": np.log1p}[local](counts.data)
    return with_values(counts, damped * global_weights(counts, scheme)[counts.indices])
