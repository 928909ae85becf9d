"""Gives a run of words one number, so that runs can be sorted and compared as arrays."""

import numpy as np

from searchclust.arrays import Array

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # any large odd number would do


def run_hashes(keys: Array, starts: Array, size: int) -> Array:
    """For each start, the polynomial hash of keys[start : start + size], modulo 2⁶⁴."""
    hashes: Array = keys.take(starts)
    for step in range(1, size):
        hashes *= _MULTIPLIER
        hashes += keys[step:].take(starts)
    return hashes
