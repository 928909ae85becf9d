"""Finds the words that a pattern, a fuzzy word or a range stands for, all words at a time."""

import re

import numpy as np

from searchclust.arrays import Array, offsets
from searchclust.lazy import cached_property
from searchclust.query import tree
from searchclust.text import Strings

_WILDCARDS = re.compile(r"[*?]+")


class Vocabulary:
    """Words as one array of code points, each closed by a zero. An empty word matches nothing."""

    def __init__(self, words: Strings) -> None:
        self._words = words
        text = words.data.tobytes().decode()
        if len(text) == len(words.data):
            self._codes, bounds = words.data, words.bounds
        else:
            self._codes = np.frombuffer(text.encode("utf-32-le"), "<u4")
            bounds = offsets(words.data & 0xC0 != 0x80)[words.bounds]  # bytes that start one
        self._starts, self._ends = bounds[:-1], bounds[1:] - 1
        self._sizes = self._ends - self._starts

    def expand(self, query: tree.Inexact) -> Array:
        """The rows of the words, in order."""
        match query:
            case tree.Pattern():
                return self._fitting(query.glob)
            case tree.Fuzzy():
                return self._near(query.spelling, query.distance, query.prefix)
        inside = self._sizes > 0
        if query.low is not None:
            inside &= self._compared(str(query.low)) >= (0 if query.with_low else 1)
        if query.high is not None:
            inside &= self._compared(str(query.high)) <= (0 if query.with_high else -1)
        return np.flatnonzero(inside)

    def _fitting(self, glob: str) -> Array:
        """Taking each piece between stars at its first place is never wrong, so none is retried."""
        # With "*?" turned into "?*", each piece after a star starts with a letter.
        glob = _WILDCARDS.sub(lambda run: "?" * run[0].count("?") + "*" * ("*" in run[0]), glob)
        head, *middle = glob.split("*")
        least = len(glob) - len(middle)
        rows = np.flatnonzero(self._sizes >= max(least, 1) if middle else self._sizes == least)
        tail = middle.pop() if middle else ""
        rows = rows[self._holding(self._starts[rows], head)]
        rows = rows[self._holding(self._ends[rows] - len(tail), tail)]
        reached = self._starts[rows] + len(head)
        for piece in middle:
            if not len(rows):
                break
            places = np.flatnonzero(self._codes == ord(piece[0]))
            places = np.append(places[self._holding(places, piece)], len(self._codes))
            reached = places[places.searchsorted(reached)] + len(piece)
            fits = reached <= self._ends[rows] - len(tail)
            rows, reached = rows[fits], reached[fits]
        return rows

    def _holding(self, places: Array, piece: str) -> Array:
        """Which of these places the piece stands at, as their numbers."""
        kept = np.arange(len(places))
        for step, letter in enumerate(piece):
            if letter != "?" and len(kept):
                kept = kept[self._codes.take(places[kept] + step, mode="clip") == ord(letter)]
        return kept

    def _near(self, spelling: str, distance: int, prefix: int) -> Array:
        from editdistpy import damerau_osa

        # One edit adds at most one letter to the set of a word's letters, and removes at most one.
        own = np.uint64(sum({1 << (ord(letter) & 63) for letter in spelling}))
        rows = np.flatnonzero(np.bitwise_count(~self._letters & own) <= distance)
        rows = rows[np.bitwise_count(self._letters[rows] & ~own) <= distance]
        sizes = self._sizes[rows]
        rows = rows[(abs(sizes - len(spelling)) <= distance) & (sizes > 0)]
        rows = rows[self._holding(self._starts[rows], spelling[:prefix])]
        words = self._words.take(rows).tolist()
        # It gives -1 for a word that is farther away than `distance`.
        edits = [damerau_osa.distance(spelling, word, distance) for word in words]
        close: Array = rows[np.array(edits, int) >= 0]
        return close

    @cached_property
    def _letters(self) -> Array:
        """Each word's set of letters, in 64 bits."""
        bits = np.left_shift(self._codes > 0, self._codes & 63, dtype=np.uint64)
        return np.bitwise_or.reduceat(bits, self._starts)

    def _compared(self, bound: str) -> Array:
        """For each word, -1, 0 or 1 as it sorts before, with or after the bound."""
        signs, tied = np.zeros(len(self._starts), np.int8), np.arange(len(self._starts))
        for step, letter in enumerate(f"{bound}\0"):
            signs[tied] = np.sign(self._codes[self._starts[tied] + step] - np.int64(ord(letter)))
            tied = tied[signs[tied] == 0]
            if not len(tied):
                break
        return signs
