"""Cuts text into gaps and tokens, and numbers the distinct ones.

A regular expression and a dictionary would do the same, but they make a Python string of every
token. Most of the time of indexing went on those.
"""

import re
from hashlib import shake_128

import numpy as np

from searchclust.arrays import Array
from searchclust.text.forms import END, LETTER, SEAM

_IS_LETTER = re.compile(LETTER).match
_GAP, _LETTER, _UNKNOWN = range(3)
_kinds = np.full(0x110000, _UNKNOWN, np.uint8)  # of each code point, filled in as they are met
# Every table of forms starts with the closing token and the ellipsis, so they are put first.
_FIXED = f"{END} … {END}{SEAM}"
_FIXED_PIECES = 3
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_BY_PLACE = np.frombuffer(shake_128(b"places").digest(8 << 16), np.uint64)


def numbered_pieces(text: str) -> tuple[Array, list[str]]:
    """A number for each piece of the text, and the distinct pieces in the order they first occur.

    The pieces are a gap, a token, a gap, a token and so on. The text must end in a gap, which is
    left out.
    """
    text = _FIXED + text
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    kinds = _kinds_of(codes)
    edges = np.append(0, np.flatnonzero(kinds[1:] != kinds[:-1]) + 1)
    firsts = _first_occurrences(_hashes(codes, edges))
    is_first = firsts == np.arange(len(firsts))
    numbers = (np.cumsum(is_first, dtype=np.int32) - 1).take(firsts)
    distinct = np.flatnonzero(is_first)
    starts, ends = edges[distinct].tolist(), edges[distinct + 1].tolist()
    return numbers[_FIXED_PIECES:], [text[a:b] for a, b in zip(starts, ends, strict=True)]


def _kinds_of(codes: Array) -> Array:
    kinds: Array = _kinds.take(codes)
    if kinds.max() == _UNKNOWN:
        new = np.unique(codes[kinds == _UNKNOWN])
        _kinds[new] = [_LETTER if _IS_LETTER(chr(code)) else _GAP for code in new.tolist()]
        kinds = _kinds.take(codes)
    return kinds


def _hashes(codes: Array, edges: Array) -> Array:
    """For each piece, the sum of its code points, each times a random number for its place."""
    steps = np.ones(edges[-1], np.uint16)  # in a longer piece, the places start again from 0
    steps[0], steps[edges[1:-1]] = 0, 1 - np.diff(edges[:-1])
    terms = _BY_PLACE.take(steps.cumsum(dtype=np.uint16))
    terms *= codes[: edges[-1]] + np.uint32(1)
    sums = terms.cumsum(out=terms).take(edges[1:] - 1)
    return np.diff(sums, prepend=np.uint64(0))


def _first_occurrences(hashes: Array) -> Array:
    """For each hash, the place where it first occurs.

    This is a hash table that all items enter at once. Those that find another's hash in their
    slot try again with a new slot.
    """
    firsts, waiting, slots = np.empty(len(hashes), np.intp), np.arange(len(hashes)), hashes
    while len(waiting):
        bits = min(len(waiting).bit_length(), 17)
        table, own = np.empty(1 << bits, np.intp), (slots >> np.uint64(64 - bits)).astype(np.intp)
        table[own[::-1]] = waiting[::-1]  # the last write wins, so the first item does
        firsts[waiting] = found = table.take(own)
        is_lost = hashes.take(found) != hashes.take(waiting)
        waiting, slots = waiting[is_lost], slots[is_lost] * _MIXER
    return firsts
