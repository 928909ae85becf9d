"""One commit of the index, for reading."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from searchclust.arrays import Array, among
from searchclust.backend import Facets, Filter, Matches
from searchclust.errors import QueryError
from searchclust.facets import commonest
from searchclust.features import Collection
from searchclust.text import Analyzer, key
from searchclust.text.languages import CODES
from searchclust_index.query import parse, resolve_field, tree
from searchclust_index.whoosh.arrayfile import ArrayFile
from searchclust_index.whoosh.codec import INDEX_NAME
from searchclust_index.whoosh.folder import FORMAT, IndexFolder
from searchclust_index.whoosh.parts import Part, Parts, StoredDocuments
from searchclust_index.whoosh.scoring import Evaluator
from searchclust_index.whoosh.segment import Segment
from searchclust_index.whoosh.values import value_key

_SCAN_BATCH = 5000


class FolderSnapshot:
    """Every file is opened at once, so that a later commit can delete it safely."""

    def __init__(self, folder: IndexFolder, generation: int, known: Mapping[str, Segment]) -> None:
        self.folder, self.generation = folder, generation
        self.manifest, entries = folder.read(generation)
        self.version, self.settings = self.manifest.version, self.manifest.settings
        self.analyzer = Analyzer(self.settings.language, self.settings.user_words)
        parts = []
        for entry in entries:
            segment = known.get(entry.segid) or Segment(folder.file(INDEX_NAME, entry.segid))
            live = np.ones(len(segment.id_keys), bool)
            live[entry.deleted] = False
            parts.append(Part(entry.segid, segment, live))
        self.parts = Parts(parts)
        self.size = self.parts.size
        learned, notes = self.manifest.learned, self.manifest.notes
        self._learned = ArrayFile(folder.file("learned", learned)) if learned else None
        self._notes = {note: ArrayFile(folder.file("note", name)) for note, name in notes.items()}
        self._cache: dict[str, bytes] = {}

    @cached_property
    def collection(self) -> Collection | None:
        return self._learned.load("collection", Collection) if self._learned else None

    def search(self, query: str, limit: int, filters: Sequence[Filter]) -> Matches:
        evaluator = Evaluator(self.parts, self.analyzer)
        matched, scores = evaluator.run(parse(query, self.analyzer, self.parts.fields))
        for each in filters:
            kept = among(matched, self._passing(each, evaluator))
            matched, scores = matched[kept], scores[kept]
        best = np.arange(len(matched))
        if len(matched) > limit:
            best = np.flatnonzero(scores >= np.partition(scores, -limit)[-limit])
        # Ties go by id, which no update or merge can change.
        best = best[np.lexsort((self.parts.id_keys[matched[best]], -scores[best]))[:limit]]
        words = list(dict.fromkeys(evaluator.words))
        return self._matches(matched[best], scores[best], words, matched)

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
            for row in np.flatnonzero((part.segment.source_keys == key(source)) & part.live)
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
        if name not in self._cache:
            self._cache[name] = compute()
        return self._cache[name]

    def _matches(self, numbers: Array, scores: Array, words: Sequence[str], all_: Array) -> Matches:
        parts = self.parts
        corpus = partial(parts.excerpts, numbers, words)
        documents, facets = StoredDocuments(parts, numbers), partial(self._facets, all_)
        return Matches(
            parts.ids(numbers), scores.tolist(), len(all_), documents, words, corpus, facets
        )

    def _passing(self, wanted: Filter, evaluator: Evaluator) -> Array:
        field = resolve_field(wanted.field, self.parts.fields)
        if field is None:
            known = ", ".join(self.parts.fields) or "none"
            raise QueryError(f"There is no field {wanted.field!r} to filter on. Fields: {known}.")
        if not wanted.values:
            return evaluator.run(tree.Range(field, wanted.low, wanted.high))[0]
        keys = np.array(sorted(map(value_key, wanted.values)), np.uint64)
        return evaluator.holders(field, lambda segment: among(segment.values.keys, keys))

    def _facets(self, matched: Array, fields: Sequence[str], most: int) -> Facets:
        chosen = np.zeros(len(self.parts.live), bool)
        chosen[matched] = True
        totals = {field: Counter[str]() for field in fields}
        for base, part in self.parts:
            values = part.segment.values
            counts = np.bincount(values.values[chosen[base:][values.documents]])
            present = np.flatnonzero(counts)
            for field, total in totals.items():
                rows = present[values.in_field(field)[present]]
                texts = (str(view, "utf-8") for view in values.texts.views(rows))
                total.update(dict(zip(texts, counts[rows].tolist(), strict=True)))
        return {field: commonest(total, most) for field, total in totals.items()}
