"""Lays vectors out on a plane by t-SNE (van der Maaten and Hinton 2008), with no randomness."""

import numpy as np

from searchclust.arrays import Array

_NEIGHBOURS = 15
_STEPS, _EARLY_STEPS, _EXAGGERATION, _MOMENTUM = 300, 80, 4, 0.8


def project(vectors: Array) -> Array:
    """Unit rows as points from 0 to 1, neighbours together. The time is quadratic in the rows."""
    size = len(vectors)
    # A sunflower's spiral keeps equal rows apart; the two main axes give the overall shape.
    turns = np.arange(size) * np.pi * (3 - 5**0.5)
    points = 0.01 * np.c_[np.cos(turns), np.sin(turns)] * np.sqrt(np.arange(size) / size)[:, None]
    axes = np.linalg.svd(vectors, full_matrices=False)[2][:2]
    points[:, : len(axes)] += vectors @ axes.T
    points, speed = points.astype(np.float32), np.zeros((size, 2), np.float32)
    wanted = _affinities(vectors)
    for step in range(_STEPS):
        squares = (points**2).sum(axis=1)
        near = 1 / (1 + np.abs(squares + squares[:, None] - 2 * points @ points.T))
        attraction = wanted * (_EXAGGERATION if step < _EARLY_STEPS else 1)
        forces = (attraction - near / near.sum()) * near
        gradient = forces.sum(axis=1)[:, None] * points - forces @ points
        speed = _MOMENTUM * speed - size / _EXAGGERATION * gradient
        points += speed
    low, extent = points.min(axis=0), np.ptp(points, axis=0)
    placed: Array = np.where(extent > 0, (points - low) / np.maximum(extent, 1e-9), 0.5)
    return placed


def _affinities(vectors: Array) -> Array:
    """Weights fall with a neighbour's rank, which spares the search for each row's bandwidth."""
    cosines = vectors @ vectors.T - 3 * np.eye(len(vectors))
    ranks = np.argsort(-cosines, axis=1, kind="stable").argsort(axis=1)
    weights = np.exp(-2 * ranks / min(_NEIGHBOURS, len(vectors) / 3)).astype(np.float32)
    affinities: Array = (weights + weights.T) / (2 * weights.sum())
    return affinities
