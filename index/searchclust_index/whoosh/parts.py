"""The segments of one commit, seen as a single run of numbered documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import overload

import numpy as np

from searchclust.arrays import Array, offsets
from searchclust.document import Document
from searchclust.lazy import cached_property
from searchclust.text import CODES, AnalysedDocuments, Corpus
from searchclust_index.records import decode_document
from searchclust_index.whoosh.segment import Segment, keys_of


@dataclass(frozen=True)
class Part:
    """A segment, and which of its rows are not deleted."""

    name: str
    segment: Segment
    live: Array

    @cached_property
    def size(self) -> int:
        return int(self.live.sum())

    @cached_property
    def languages(self) -> Array:
        """The number of live documents in each language."""
        return np.bincount(self.segment.languages[self.live], minlength=len(CODES))

    @cached_property
    def vocabulary(self) -> Corpus:
        """A corpus with the forms of the live documents, and no others."""
        corpus = self.segment.corpus
        return corpus if self.live.all() else corpus.take(np.flatnonzero(self.live))

    @cached_property
    def fields(self) -> set[str]:
        values = self.segment.values
        used = np.arange(len(values.names))
        if not self.live.all():
            held = values.values[self.live[values.documents]]
            used = np.flatnonzero(np.bincount(values.fields[held]))
        return {values.names[number] for number in used.tolist()}

    def without(self, id_keys: Array) -> "Part":
        rows, found = self.segment.rows_of(id_keys)
        if not self.live[rows[found]].any():
            return self
        live = self.live.copy()
        live[rows[found]] = False
        return Part(self.name, self.segment, live)


class Parts:
    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = parts
        self.bases = offsets(np.array([len(part.live) for part in parts], np.int64))
        self.size = sum(part.size for part in parts)
        self.recent_words: dict[tuple[str | None, str], tuple[Array, Array]] = {}  # see `Lookup`

    def __iter__(self) -> Iterator[tuple[int, Part]]:
        """Each part, after the number of its first document."""
        return zip(self.bases.tolist(), self.parts, strict=False)

    @cached_property
    def live(self) -> Array:
        return np.concatenate([np.zeros(0, bool), *(part.live for part in self.parts)])

    @cached_property
    def id_keys(self) -> Array:
        return np.concatenate([np.zeros(0, np.uint64), *(p.segment.id_keys for p in self.parts)])

    @cached_property
    def dates(self) -> Array:
        return np.concatenate([np.zeros(0, np.int32), *(p.segment.dates for p in self.parts)])

    @cached_property
    def fields(self) -> list[str]:
        return sorted(set().union(*(part.fields for part in self.parts)))

    @cached_property
    def languages(self) -> dict[str, int]:
        """The number of live documents in each language that has any, the commonest first."""
        counts = sum((part.languages for part in self.parts), np.zeros(len(CODES), np.int64))
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        return {CODES[number]: int(counts[number]) for number in order.tolist()}

    def numbers_of(self, ids: Sequence[str]) -> Array:
        """The documents with these ids, in this order, less any unknown."""
        numbers = self.places_of(ids)
        return numbers[numbers >= 0]

    def places_of(self, ids: Sequence[str]) -> Array:
        """The same with -1 for an unknown id."""
        id_keys, numbers = keys_of(ids), np.full(len(ids), -1)
        for base, part in self:
            rows, found = part.segment.rows_of(id_keys)
            found &= part.live[rows]
            numbers[found] = base + rows[found]
        return numbers

    def views(self, numbers: Array, column: str) -> list[memoryview]:
        """The bytes of these documents' `ids` or `records`."""
        if len(self.parts) == 1:
            return list(getattr(self.parts[0].segment, column).views(numbers))
        order, shares = self.shares(numbers)
        views = [view for segment, rows in shares for view in getattr(segment, column).views(rows)]
        return [views[place] for place in order.tolist()]

    def ids(self, numbers: Array) -> list[str]:
        return [str(view, "utf-8") for view in self.views(numbers, "ids")]

    def analysed(self, numbers: Array) -> AnalysedDocuments:
        homes = self.bases.searchsorted(numbers, "right") - 1
        used, places = np.unique(homes, return_inverse=True)
        corpora = [self.parts[home].segment.corpus for home in used.tolist()]
        return AnalysedDocuments(corpora, places, numbers - self.bases[homes])

    def sample(self, size: int) -> Corpus:
        """The ids' hashes choose it, so it is the same however the documents arrived."""
        live = np.flatnonzero(self.live)
        return self.analysed(live[self.id_keys[live].argsort()[:size]]).excerpts()

    def shares(self, numbers: Array) -> tuple[Array, list[tuple[Segment, Array]]]:
        """Each segment's rows among these documents, and the order that undoes the sorting."""
        homes = self.bases.searchsorted(numbers, "right") - 1
        shares = [
            (self.parts[home].segment, numbers[homes == home] - self.bases[home])
            for home in np.flatnonzero(np.bincount(homes)).tolist()
        ]
        return homes.argsort(kind="stable").argsort(), shares


class StoredDocuments(Sequence[Document]):
    """Decodes each document when it is first read."""

    def __init__(self, parts: Parts, numbers: Array) -> None:
        self._parts, self._numbers = parts, numbers
        self._decoded: list[Document | None] = [None] * len(numbers)

    def __len__(self) -> int:
        return len(self._decoded)

    @overload
    def __getitem__(self, place: int) -> Document: ...
    @overload
    def __getitem__(self, place: slice) -> list[Document]: ...
    def __getitem__(self, place: int | slice) -> Document | list[Document]:
        if isinstance(place, slice):
            return [self[each] for each in range(len(self))[place]]
        document = self._decoded[place]
        if document is None:
            document = self._decoded[place] = decode_document(self._records[place])
        return document

    def __iter__(self) -> Iterator[Document]:
        """Keeps nothing, so that a scan's memory does not grow with its batch."""
        for known, record in zip(self._decoded, self._records, strict=True):
            yield known or decode_document(record)

    @cached_property
    def _records(self) -> list[memoryview]:
        return self._parts.views(self._numbers, "records")
