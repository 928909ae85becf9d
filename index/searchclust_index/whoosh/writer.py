"""Adds and deletes documents, merges segments, and relearns the collection when it is due."""

from collections.abc import Iterable, Sequence

import msgspec
import numpy as np

from searchclust.arrays import Array
from searchclust.document import Document
from searchclust.features import Collection
from searchclust.settings import Settings
from searchclust.text import Analyzer, Corpus
from searchclust_index.manifest import new_name
from searchclust_index.records import encode_and_count
from searchclust_index.whoosh.arrayfile import ArrayFile, write_arrays
from searchclust_index.whoosh.codec import INDEX_NAME, ArraySegment
from searchclust_index.whoosh.parts import Part, Parts
from searchclust_index.whoosh.segment import Segment, keys_of, write_segment
from searchclust_index.whoosh.snapshot import FolderSnapshot

# A segment is built in memory, so these bound the memory of indexing and of merging.
SEGMENT_BYTES = 40_000_000
SEGMENT_DOCUMENTS = 200_000
SEGMENT_VALUES = 500_000
_LEAST_TO_MERGE = 4
_LEAST_LIVE_SHARE = 0.7


class FolderWriter:
    """Writes only new files. Nothing refers to them until `commit`."""

    def __init__(self, before: FolderSnapshot) -> None:
        self.before = before
        self._folder, self._analyzer = before.folder, before.analyzer
        self._manifest = msgspec.structs.replace(before.manifest, notes=dict(before.manifest.notes))
        self._parts = list(before.parts.parts)
        self._waiting: dict[str, bytes] = {}
        self._waiting_bytes = self._waiting_values = 0

    def add(self, documents: Iterable[Document]) -> None:
        for document in documents:
            record, values = encode_and_count(document)
            size, count = self._waiting_bytes + len(record), self._waiting_values + values
            if not _fits(size, len(self._waiting) + 1, count):
                self._flush()
            self._waiting[document.id] = record
            self._waiting_bytes += len(record)
            self._waiting_values += values

    def delete(self, ids: Iterable[str]) -> None:
        ids = list(ids)
        for id_ in ids:
            self._waiting.pop(id_, None)
        self._manifest.changes += self._drop(ids)

    def set_note(self, name: str, content: bytes) -> None:
        if content == self.before.note(name):
            self._manifest.notes[name] = self.before.manifest.notes[name]
        else:
            self._manifest.notes[name] = self._save("note", content=np.frombuffer(content, "u1"))

    def configure(self, settings: Settings, *, rebuild: bool) -> None:
        self._manifest.settings = settings
        if rebuild:
            self._analyzer, self._parts = Analyzer.of(settings, self._analyzer.plugins), []
            self._manifest.mark_rebuilt(self._analyzer)
            notes = self._manifest.notes.items()
            self._manifest.notes = {n: file for n, file in notes if self.before.note(n) is not None}
            self.add(self.before.documents())

    def commit(self) -> None:
        self._flush()
        if not self.before.stored_collection and self._manifest.learned:
            self._manifest.learned = None  # it was lost, so it is learned again
        if self._manifest == self.before.manifest:
            return
        while crowded := _to_merge(self._parts):
            self._merge(crowded)
        parts = Parts(self._parts)
        self._manifest.relearn(parts.size, parts.sample, self._save_collection)
        self._manifest.version = new_name()
        entries = [
            ArraySegment(part.name, len(part.live), np.flatnonzero(~part.live).tolist())
            for part in self._parts
        ]
        self._folder.commit(self.before.generation + 1, self._manifest, entries)

    def _drop(self, ids: Sequence[str]) -> int:
        """Delete these ids from the segments, and say how many were there."""
        id_keys, size = keys_of(ids), Parts(self._parts).size
        self._parts = [left for part in self._parts if (left := part.without(id_keys)).size]
        return size - Parts(self._parts).size

    def _flush(self) -> None:
        waiting, self._waiting = self._waiting, {}
        self._waiting_bytes = self._waiting_values = 0
        if waiting:
            self._drop(list(waiting))
            self._write(list(waiting.values()))
            self._manifest.changes += len(waiting)

    def _write(self, records: Sequence[bytes], corpus: Corpus | None = None) -> None:
        name = new_name()
        path = self._folder.file(INDEX_NAME, name)
        write_segment(path, records, self._analyzer, corpus)
        self._parts.append(Part(name, Segment(ArrayFile(path)), np.ones(len(records), bool)))

    def _merge(self, parts: Sequence[Part]) -> None:
        shares = [(part.segment, np.flatnonzero(part.live)) for part in parts]
        records = [bytes(view) for segment, rows in shares for view in segment.records.views(rows)]
        corpus = Corpus.concat([segment.corpus.take(rows) for segment, rows in shares])
        merged = {part.name for part in parts}
        self._parts = [part for part in self._parts if part.name not in merged]
        self._write(records, corpus)

    def _save_collection(self, collection: Collection) -> str:
        return self._save("learned", collection=collection)

    def _save(self, kind: str, **content: object) -> str:
        name = new_name()
        write_arrays(self._folder.file(kind, name), content)
        return name


def _to_merge(parts: Sequence[Part]) -> list[Part]:
    """The smallest segments, once there are several and none outweighs the rest together.

    Each merge at least doubles the segment that a document is in, so few ever rewrite it.
    """
    ordered, total, count = sorted(parts, key=lambda part: _load(part)[0]), np.zeros(3), 0
    for number, load in enumerate(map(_load, ordered), 1):
        if not _fits(*(total + load)):
            break
        if number >= _LEAST_TO_MERGE and load[0] <= total[0]:
            count = number
        total += load
    return ordered[:count] or [p for p in parts if p.size < _LEAST_LIVE_SHARE * len(p.live)][:1]


def _load(part: Part) -> Array:
    """Roughly the bytes, documents and values that are live."""
    length = part.segment.file.length
    whole = length("records.data"), len(part.live), length("values.values")
    return np.array([amount * part.size / len(part.live) for amount in whole])


def _fits(size: float, documents: float, values: float) -> bool:
    return size <= SEGMENT_BYTES and documents <= SEGMENT_DOCUMENTS and values <= SEGMENT_VALUES
