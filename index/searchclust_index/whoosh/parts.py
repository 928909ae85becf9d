"""The segments of one commit, seen as a single run of numbered documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import overload

import numpy as np

from searchclust.arrays import Array, offsets
from searchclust.document import Document
from searchclust.lazy import cached_property
from searchclust.text import Corpus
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
    def languages(self) -> set[int]:
        return set(np.flatnonzero(np.bincount(self.segment.languages[self.live])).tolist())

    @cached_property
    def fields(self) -> set[str]:
        values = self.segment.values
        used = values.fields[values.values[self.live[values.documents]]]
        return {values.names[number] for number in np.flatnonzero(np.bincount(used)).tolist()}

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
    def fields(self) -> list[str]:
        return sorted(set().union(*(part.fields for part in self.parts)))

    @cached_property
    def languages(self) -> list[int]:
        return sorted(set().union(*(part.languages for part in self.parts)))

    def numbers_of(self, ids: Sequence[str]) -> Array:
        """The documents with these ids, in this order, less any unknown."""
        id_keys, numbers = keys_of(ids), np.full(len(ids), -1)
        for base, part in self:
            rows, found = part.segment.rows_of(id_keys)
            found &= part.live[rows]
            numbers[found] = base + rows[found]
        return numbers[numbers >= 0]

    def views(self, numbers: Array, column: str) -> list[memoryview]:
        """The bytes of these documents' `ids` or `records`."""
        if len(self.parts) == 1:
            return list(getattr(self.parts[0].segment, column).views(numbers))
        order, shares = self.shares(numbers)
        views = [view for segment, rows in shares for view in getattr(segment, column).views(rows)]
        return [views[place] for place in order.tolist()]

    def ids(self, numbers: Array) -> list[str]:
        return [str(view, "utf-8") for view in self.views(numbers, "ids")]

    def excerpts(self, numbers: Array, words: Sequence[str] = ()) -> Corpus:
        order, shares = self.shares(numbers)
        corpora = [segment.corpus.excerpts(rows, words) for segment, rows in shares]
        return corpora[0] if len(corpora) == 1 else Corpus.concat(corpora).take(order)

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
