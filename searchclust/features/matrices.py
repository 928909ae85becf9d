"""Sparse matrices of counts, and what is done with them."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from searchclust.arrays import Array, owners, tally

Matrix = Any  # a SciPy sparse array, which has no type stubs


def count_pairs(rows: Array, columns: Array, shape: tuple[int, int]) -> Matrix:
    """A matrix of this shape, whose cell (r, c) counts the i with rows[i], columns[i] == r, c."""
    # Each pair becomes the number of its cell, so that one sort puts them in the matrix's order.
    width = max(shape[1], 1)
    kind: Any = np.int32 if shape[0] * width < 2**31 else np.int64  # narrow sorts are quicker
    cells, counts = tally(rows.astype(kind, copy=False) * kind(width) + columns.astype(kind))
    bounds = cells.searchsorted(np.arange(shape[0] + 1, dtype=kind) * width).astype(kind)
    return csr_array((counts.astype(np.float32), cells % width, bounds), shape)


def with_values(matrix: Matrix, values: Array) -> Matrix:
    """A CSR matrix with the same filled cells as `matrix`, and `values` in place of its data."""
    return csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def with_unit_rows(matrix: Matrix, values: Array) -> Matrix:
    """As `with_values`, each row then scaled to length one."""
    rows = owners(matrix.indptr)
    lengths = np.sqrt(np.bincount(rows, values * values, matrix.shape[0])).astype(np.float32)
    return with_values(matrix, values.astype(np.float32) / np.maximum(lengths, 1e-9)[rows])


def truncated_svd(matrix: Matrix, rank: int, passes: int = 2) -> tuple[Array, Array]:
    """The `rank` largest singular values, and their right singular vectors: columns × rank.

    Randomised subspace iteration (Halko, Martinsson and Tropp 2011), from a fixed seed. Each pass
    costs two products with the matrix. One of lower rank gives fewer values.
    """
    width = min(rank + 16, *matrix.shape)  # the spare directions make the wanted ones more exact
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], width), np.float32)
    for _ in range(passes + 1):
        basis = matrix.T @ _principal(matrix @ basis)[1]
    values, vectors = _principal(basis)
    return values[:rank], vectors[:, :rank]


def _principal(tall: Array) -> tuple[Array, Array]:
    """The singular values and left singular vectors of a matrix with few columns.

    They come from the eigenvectors of tallᵀ tall, which is small. That is far quicker than QR.
    """
    squares, axes = np.linalg.eigh((tall.T @ tall).astype(np.float64))
    kept = np.flatnonzero(squares > 1e-6 * squares.max(initial=0))[::-1]
    values = np.sqrt(squares[kept])
    return values.astype(np.float32), tall @ (axes[:, kept] / values).astype(np.float32)
