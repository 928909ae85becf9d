"""One commit of the index, for reading."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from searchclust import Registry
from searchclust.arrays import Array, among
from searchclust.backend import Filter, Matches
from searchclust.features import Collection
from searchclust.lazy import cached_property
from searchclust.query import parse, suggest
from searchclust.text import Analyzer, key
from searchclust.text.languages import CODES
from searchclust_index.whoosh.arrayfile import ArrayFile
from searchclust_index.whoosh.bm25 import Bm25
from searchclust_index.whoosh.codec import INDEX_NAME
from searchclust_index.whoosh.folder import FORMAT, IndexFolder
from searchclust_index.whoosh.lookup import Lookup
from searchclust_index.whoosh.metadata import facets, passing
from searchclust_index.whoosh.parts import Part, Parts, StoredDocuments
from searchclust_index.whoosh.scoring import Evaluator
from searchclust_index.whoosh.segment import Segment
from searchclust_index.whoosh.spelling import mend

_SCAN_BATCH = 5000


class FolderSnapshot:
    """Every file is opened at once, so that a later commit can delete it safely."""

    def __init__(
        self, folder: IndexFolder, generation: int, known: Mapping[str, Segment], plugins: Registry
    ) -> None:
        self.folder, self.generation = folder, generation
        self.manifest, entries = folder.read(generation)
        self.version, self.settings = self.manifest.version, self.manifest.settings
        self.analyzer = Analyzer.of(self.settings, plugins)
        parts = []
        for entry in entries:
            segment = known.get(entry.segid) or Segment(folder.file(INDEX_NAME, entry.segid))
            if entry.size != len(segment.id_keys):
                raise folder.damaged(f"{segment.file.path.name} is not the segment that was listed")
            live = np.ones(entry.size, bool)
            live[entry.deleted] = False
            parts.append(Part(entry.segid, segment, live))
        self.parts = Parts(parts)
        self.size = self.parts.size
        learned, notes = self.manifest.learned, self.manifest.notes
        self._learned = ArrayFile(folder.file("learned", learned)) if learned else None
        self._notes = {note: ArrayFile(folder.file("note", name)) for note, name in notes.items()}
        self._cache: dict[str, bytes] = {}
        self._computing: dict[str, threading.Lock] = {}

    @cached_property
    def collection(self) -> Collection | None:
        return self._learned.load("collection", Collection) if self._learned else None

    def search(self, query: str, limit: int, filters: Sequence[Filter]) -> Matches:
        parsed = parse(query, self.analyzer, self.parts.fields)
        evaluator = Evaluator(Lookup(self.parts, self.analyzer), self._bm25)
        matched, scores = evaluator.run(parsed)
        for each in filters:
            kept = among(matched, passing(self.parts, each))
            matched, scores = matched[kept], scores[kept]
        best = np.arange(len(matched))
        if len(matched) > limit:
            best = np.flatnonzero(scores >= np.partition(scores, -limit)[-limit])
        # Ties go by id, which no update or merge can change.
        best = best[np.lexsort((self.parts.id_keys[matched[best]], -scores[best]))[:limit]]
        words = list(dict.fromkeys(evaluator.words))
        return self._matches(matched[best], scores[best], words, matched, query)

    def fetch(self, ids: Sequence[str], words: Sequence[str] = ()) -> Matches:
        numbers = self.parts.numbers_of(ids)
        return self._matches(numbers, np.zeros(len(numbers)), words, numbers)

    def scan(self) -> Iterator[Matches]:
        live = np.flatnonzero(self.parts.live)
        for start in range(0, len(live), _SCAN_BATCH):
            numbers = live[start : start + _SCAN_BATCH]
            yield self._matches(numbers, np.zeros(len(numbers)), (), numbers)

    def ids_from(self, source: str) -> list[str]:
        return [
            part.segment.ids[row]
            for _, part in self.parts
            for row in np.flatnonzero(
                (part.segment.source_keys == key(source)) & part.live
            ).tolist()
        ]

    def note(self, name: str) -> bytes | None:
        return self._notes[name].array("content").tobytes() if name in self._notes else None

    def info(self) -> dict[str, Any]:
        spoken = Counter[str]()
        for _, part in self.parts:
            counts = np.bincount(part.segment.languages[part.live], minlength=len(CODES))
            spoken.update(dict(zip(CODES, counts.tolist(), strict=True)))
        files = [part.segment.file for _, part in self.parts] + [*self._notes.values()]
        return {
            "backend": "whoosh",
            "location": str(self.folder.path),
            "format": FORMAT,
            "segments": len(self.parts.parts),
            "bytes": sum(file.size for file in [*files, self._learned] if file),
            "languages": dict((+spoken).most_common()),
            "fields": self.parts.fields,
            "learned_from": self.collection.size if self.collection else 0,
            "needs_reindex": self.manifest.analyzer != self.analyzer.fingerprint,
        }

    def cached(self, name: str, compute: Callable[[], bytes]) -> bytes:
        with self._computing.setdefault(name, threading.Lock()):
            if name not in self._cache:
                self._cache[name] = self.folder.cached(self.version, name, compute)
            return self._cache[name]

    @cached_property
    def _bm25(self) -> Bm25:
        return Bm25(self.parts)

    def _matches(
        self, best: Array, scores: Array, words: Sequence[str], matched: Array, query: str = ""
    ) -> Matches:
        return Matches(
            self.parts.ids(best),
            scores.tolist(),
            len(matched),
            StoredDocuments(self.parts, best),
            words,
            partial(self.parts.excerpts, best, words),
            partial(facets, self.parts, matched),
            partial(self._suggestion, query) if query else None,
        )

    def _suggestion(self, query: str) -> str | None:
        return suggest(query, self.parts.fields, partial(mend, Lookup(self.parts, self.analyzer)))
