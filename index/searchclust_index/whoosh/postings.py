"""Inverted lists, made from token streams by one sort."""

from dataclasses import dataclass

import numpy as np

from searchclust.arrays import Array, locate, offsets, owners, spans, tally
from searchclust.lazy import cached_property
from searchclust.query import Vocabulary
from searchclust.text import LONG_TEXT, SECTIONS, Corpus, Kind, Strings, fold

Found = tuple[Array, Array]  # sections in order, and how often each holds what was sought

_BATCH = 100_000  # words held as Python strings at once
_DENSE = 64  # counting in a table beats sorting until it is this much longer than the list


@dataclass(frozen=True)
class Postings:
    """For each key, the sections that hold it and how often."""

    keys: Array
    bounds: Array
    sections: Array
    counts: Array

    @classmethod
    def of(cls, corpus: Corpus, column: str) -> "Postings":
        """Invert the corpus by one column of its forms."""
        return cls._inverted(corpus.forms[column], corpus.tokens, owners(corpus.bounds))

    @classmethod
    def of_passages(cls, corpus: Corpus) -> "Postings":
        """The terms of the long texts. In place of sections, these list `corpus.passages`."""
        bounds, starts, ends, _ = corpus.passages
        long = np.flatnonzero(corpus.text_lengths(np.arange(len(corpus))) > LONG_TEXT)
        passages = spans(bounds[long], bounds[long + 1])
        starts, ends = starts[passages], ends[passages]
        tokens, keys = corpus.tokens[spans(starts, ends)], corpus.forms["term"]
        return cls._inverted(
            keys if len(long) else keys[:0], tokens, passages.repeat(ends - starts)
        )

    @classmethod
    def _inverted(cls, form_keys: Array, tokens: Array, sections: Array) -> "Postings":
        # With the key's number in the high half and the section in the low, one sort orders both.
        keys, rows = np.unique(form_keys, return_inverse=True)
        cells, counts = tally(rows[tokens] << 32 | sections)
        bounds = cells.searchsorted(np.arange(len(keys) + 1) << 32)
        return cls(keys, bounds, cells.astype(np.int32), _narrow(counts))

    def find(self, key: int) -> Found:
        start, end = _extent(self.keys, self.bounds, key)
        return self.sections[start:end], self.counts[start:end]

    def union(self, rows: Array) -> Found:
        """The lists of several keys, given by position, as if they were one word's."""
        places = spans(self.bounds[rows], self.bounds[rows + 1])
        totals = np.bincount(self.sections[places], self.counts[places])
        sections = np.flatnonzero(totals)
        return sections, totals[sections]

    def sizes(self, rows: Array, live: Array) -> Array:
        """How many sections of live documents each of these lists has."""
        starts, ends = self.bounds[rows], self.bounds[rows + 1]
        if live.all():
            return np.asarray(ends - starts)
        so_far = offsets(live[self.sections[spans(starts, ends)] // SECTIONS])
        return np.diff(so_far[offsets(ends - starts)])


@dataclass(frozen=True)
class Spellings:
    """Postings by folded spelling, with the spellings themselves to match patterns against."""

    postings: Postings
    words: Strings

    @classmethod
    def of(cls, corpus: Corpus) -> "Spellings":
        _, forms = np.unique(corpus.forms["spelling"], return_index=True)
        batches = np.split(forms, range(_BATCH, len(forms), _BATCH))
        words = Strings.concat(_folded(corpus, batch) for batch in batches)
        return cls(Postings.of(corpus, "spelling"), words)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.words)


@dataclass(frozen=True)
class Positions:
    """For each atom's key, its places in the stream of all atoms."""

    keys: Array
    bounds: Array
    places: Array
    section_starts: Array

    @classmethod
    def of(cls, corpus: Corpus) -> "Positions":
        table, stream, firsts = corpus.atoms()
        keys, rows = np.unique(table, return_inverse=True)
        cells = rows[stream] << 32
        cells |= np.arange(len(stream))
        cells.sort()
        bounds = cells.searchsorted(np.arange(len(keys) + 1) << 32)
        return cls(keys, bounds, cells.astype(np.int32), firsts[corpus.bounds].astype(np.int32))

    def find(self, atoms: Array, slop: int = 1) -> Found:
        """Where the atoms stand in order, each at most `slop` places after the one before."""
        lists = [
            self.places[slice(*_extent(self.keys, self.bounds, key))] for key in atoms.tolist()
        ]
        if not lists or not all(map(len, lists)):
            return self.places[:0], self.places[:0]
        places = self._adjacent(lists) if slop == 1 else self._near(lists, slop)
        return tally(self._sections(places))

    def _adjacent(self, lists: list[Array]) -> Array:
        rarest, *others = sorted(range(len(lists)), key=lambda step: len(lists[step]))
        starts: Array = lists[rarest] - rarest
        for step in others:
            starts = starts[locate(lists[step], starts + step)[1]]
        return starts

    def _near(self, lists: list[Array], slop: int) -> Array:
        """The places that a chain of the atoms can end at."""
        ends = lists[0]
        for places in lists[1:]:
            last = self.section_starts[self._sections(ends) + 1] - 1
            stops = places.searchsorted(np.minimum(ends + slop, last), "right")
            starts = places.searchsorted(ends, "right")
            starts[1:] = np.maximum(starts[1:], stops[:-1])  # reaches overlap
            ends = places[spans(starts, stops)]
        return ends

    def _sections(self, places: Array) -> Array:
        return self.section_starts.searchsorted(places, "right") - 1


def summed(items: Array, values: Array) -> Found:
    """The distinct items in order, and the sum of each one's values."""
    if not len(items):
        return items, np.zeros(0)
    # Both ways add in the given order, so they agree to the last bit.
    if items.max() < _DENSE * len(items):
        present = np.zeros(items.max() + 1, bool)
        present[items] = True
        distinct = np.flatnonzero(present)
        return distinct, np.bincount(items, values).take(distinct)
    distinct, numbers = np.unique(items, return_inverse=True)
    return distinct, np.bincount(numbers, values)


def _folded(corpus: Corpus, forms: Array) -> Strings:
    """The spellings of these forms, empty for those that are no words."""
    written = corpus.surfaces.take(forms).tolist()
    is_word = (corpus.forms["kind"][forms] > Kind.END).tolist()
    return Strings.of([fold(w).encode() * kept for w, kept in zip(written, is_word, strict=True)])


def _extent(keys: Array, bounds: Array, key: int) -> tuple[int, int]:
    row = keys.searchsorted(np.uint64(key))
    return (bounds[row], bounds[row + 1]) if row < len(keys) and keys[row] == key else (0, 0)


def _narrow(counts: Array) -> Array:
    return counts.astype(np.min_scalar_type(counts.max(initial=0)))
