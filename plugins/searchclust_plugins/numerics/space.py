"""Hits as points. Most algorithms need only the products of each pair: a Gram matrix."""

from typing import Any

import numpy as np

from searchclust import Features
from searchclust.arrays import Array


def gram_of(rows: Any) -> Array:
    """The product of each pair of rows, dense or sparse."""
    products = rows @ rows.T
    return np.asarray(products.toarray() if hasattr(products, "toarray") else products, np.float32)


def centred_cosines(gram: Array) -> Array:
    """Cosines as seen from the mean of the points, so that unrelated ones are at or below 0."""
    means = gram.mean(axis=0)
    centred = gram - means - means[:, None] + means.mean()
    squares = centred.diagonal()
    # A point at the mean has no direction, only rounding errors; one at the origin has no words.
    placed = (squares > 1e-5 * gram.max()) & (gram.diagonal() > 0)
    scales = placed / np.sqrt(squares.clip(1e-12))
    cosines: Array = centred * scales * scales[:, None]
    return cosines


def hit_cosines(features: Features, meaning: float) -> Array:
    """Hits × hits, from TF-IDF and, for a share of `meaning`, from word vectors."""
    gram = (1 - meaning) * features.with_embeddings(gram_of(features.tfidf))
    if meaning:
        gram += meaning * gram_of(features.vectors)
    return centred_cosines(gram)


def principal_axes(gram: Array, rank: int | None = None) -> tuple[Array, Array]:
    """The exact SVD of the rows behind `gram`: singular values, and left vectors as columns."""
    squares, axes = np.linalg.eigh(gram)
    kept = np.flatnonzero(squares > 1e-5 * max(squares[-1], 1e-3))[::-1][:rank]
    axes = axes[:, kept]
    signs = np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(len(kept))])
    return np.sqrt(squares[kept]), axes * signs


def coordinates(gram: Array, rank: int | None = None) -> Array:
    """Rows whose products come as close to `gram` as `rank` dimensions allow."""
    values, axes = principal_axes(gram, rank)
    points: Array = axes * values
    return points


def hit_space(features: Features, options: Any) -> Array:
    """The `Clusterer.space` of an algorithm that works on `hit_cosines`."""
    return coordinates(hit_cosines(features, options.meaning))


def squared_distances(gram: Array) -> Array:
    """Points × points: |x - y|² = x·x + y·y - 2 x·y."""
    squares: Array = (gram.diagonal() + gram.diagonal()[:, None] - 2 * gram).clip(0)
    return squares
