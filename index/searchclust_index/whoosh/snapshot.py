"""One commit of the index, for reading."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from searchclust import Document, Registry
from searchclust.arrays import Array, among
from searchclust.backend import Facets, Matches, Sort
from searchclust.errors import DamagedIndexError
from searchclust.features import Collection
from searchclust.lazy import Memo, cached_property
from searchclust.query import date_order, limits, tree
from searchclust.text import Analyzer, Corpus
from searchclust_index.records import decode_document
from searchclust_index.whoosh.arrayfile import ArrayFile
from searchclust_index.whoosh.bm25 import Bm25
from searchclust_index.whoosh.clues import clue_holders
from searchclust_index.whoosh.codec import INDEX_NAME
from searchclust_index.whoosh.folder import IndexFolder
from searchclust_index.whoosh.lookup import Lookup
from searchclust_index.whoosh.metadata import facets
from searchclust_index.whoosh.parts import Part, Parts, StoredDocuments
from searchclust_index.whoosh.scoring import Evaluator
from searchclust_index.whoosh.segment import Segment
from searchclust_index.whoosh.spelling import near_spellings

_SCAN_BATCH = 5000


class FolderSnapshot:
    """Every file is opened at once, so that a later commit can delete it safely.

    A file that is missing or unreadable is an error only for what needs it.
    """

    def __init__(
        self, folder: IndexFolder, generation: int, known: Mapping[str, Segment], plugins: Registry
    ) -> None:
        self.folder, self.generation, self.memo = folder, generation, Memo()
        self.location = folder.path
        self.manifest, entries = folder.read(generation)
        self.version, self.settings = self.manifest.version, self.manifest.settings
        self.analyzer = Analyzer.of(self.settings, plugins)
        self.opened: list[Part] = []
        self.lost: list[DamagedIndexError] = []  # for each segment that could not be opened
        for entry in entries:
            try:
                segment = known.get(entry.segid) or Segment(self._open(INDEX_NAME, entry.segid))
                if entry.size != segment.file.length("id_keys"):
                    raise segment.file.damaged()
            except DamagedIndexError as error:
                self.lost.append(error)
                continue
            live = np.ones(entry.size, bool)
            live[entry.deleted] = False
            self.opened.append(Part(entry.segid, segment, live))
        self.size = sum(entry.size - len(entry.deleted) for entry in entries)
        self._learned: ArrayFile | None = None
        if self.manifest.learned:
            with suppress(DamagedIndexError):
                self._learned = self._open("learned", self.manifest.learned)
        self._notes: dict[str, ArrayFile] = {}
        for note, name in self.manifest.notes.items():
            with suppress(DamagedIndexError):
                self._notes[note] = self._open("note", name)

    @cached_property
    def parts(self) -> Parts:
        if self.lost:
            raise DamagedIndexError(*self.lost[0].args)
        return Parts(self.opened)

    @property
    def fields(self) -> list[str]:
        return self.parts.fields

    @property
    def languages(self) -> dict[str, int]:
        return self.parts.languages

    @cached_property
    def stored_collection(self) -> Collection | None:
        """What was learned, unless its file is lost or damaged."""
        with suppress(DamagedIndexError):
            return self._learned.load("collection", Collection) if self._learned else None
        return None

    @property
    def collection(self) -> Collection | None:
        if self.stored_collection or not self.manifest.learned:
            return self.stored_collection
        return self.memo.get(
            Collection, lambda: Collection.learn(self.parts.sample(Collection.SAMPLE))
        )

    def search(self, query: tree.Query, limit: int, sort: Sort = "best") -> Matches:
        evaluator = self._evaluator()
        matched, scores = evaluator.run(query)
        first = -scores if sort == "best" else date_order(self.parts.dates[matched], sort)
        best = np.arange(len(matched))
        if len(matched) > limit:
            best = np.flatnonzero(first <= np.partition(first, limit - 1)[limit - 1])
        # Ties go by id, which no update or merge can change.
        order = np.lexsort((self.parts.id_keys[matched[best]], -scores[best], first[best]))
        best, lookup = best[order[:limit]], evaluator.lookup
        words = [
            word
            for leaf in tree.sought(query)
            if isinstance(leaf, tree.Inexact)
            for word in lookup.commonest(lookup.expand(leaf), limits.MAX_MARKED)
        ]
        return self._matches(matched[best], scores[best], words, matched)

    def count(self, queries: Sequence[tree.Query | tree.Clue]) -> list[int]:
        evaluator = self._evaluator()
        return [
            len(clue_holders(evaluator.lookup, query))
            if isinstance(query, tree.Clue)
            else len(evaluator.matching(query))
            for query in queries
        ]

    def which(self, queries: Sequence[tree.Query], ids: Sequence[str]) -> Array:
        evaluator, numbers = self._evaluator(), self.parts.places_of(ids)
        rows = [among(numbers, evaluator.matching(query)) for query in queries]
        return np.array(rows, bool).reshape(len(queries), len(ids))

    def facets(self, query: tree.Query, fields: Sequence[str], most: int) -> Facets:
        return facets(self.parts, self._evaluator().matching(query), fields, most)

    def near_spellings(self, query: tree.Fuzzy) -> dict[str, int]:
        return near_spellings(Lookup(self.parts, self.analyzer), query)

    def vocabulary(self) -> list[Corpus]:
        return [part.vocabulary for _, part in self.parts]

    def fetch(self, ids: Sequence[str], words: Sequence[str] = ()) -> Matches:
        numbers = self.parts.numbers_of(ids)
        return self._matches(numbers, np.zeros(len(numbers)), words, numbers)

    def scan(self) -> Iterator[Matches]:
        live = np.flatnonzero(self.parts.live)
        for start in range(0, len(live), _SCAN_BATCH):
            numbers = live[start : start + _SCAN_BATCH]
            yield self._matches(numbers, np.zeros(len(numbers)), (), numbers)

    def documents(self) -> Iterator[Document]:
        errors, given = list(self.lost), 0
        for part in self.opened:
            try:
                for record in part.segment.intact_records(np.flatnonzero(part.live)):
                    if record is None:
                        errors.append(part.segment.file.damaged())
                    else:
                        given += 1
                        yield decode_document(record)
            except DamagedIndexError as error:
                errors.append(error)
        if errors:
            raise DamagedIndexError(
                f"{errors[0]} {self.size - given:,} of its {self.size:,} documents cannot be read."
            )

    def note(self, name: str) -> bytes | None:
        with suppress(KeyError, DamagedIndexError):
            return self._notes[name].array("content").tobytes()
        return None

    def info(self) -> dict[str, Any]:
        files = [part.segment.file for _, part in self.parts] + [*self._notes.values()]
        return {
            "backend": "whoosh",
            "location": str(self.location),
            "segments": len(self.parts.parts),
            "bytes": sum(file.size for file in [*files, self._learned] if file),
            "languages": self.languages,
            "fields": self.fields,
            **self.manifest.info(self.analyzer, self.stored_collection),
        }

    def cached(self, name: str, compute: Callable[[], bytes]) -> bytes:
        return self.memo.get(name, partial(self.folder.cached, self.version, name, compute))

    def _open(self, kind: str, name: str) -> ArrayFile:
        try:
            return ArrayFile(self.folder.file(kind, name))
        except FileNotFoundError as error:
            if self.folder.generation() != self.generation:
                raise  # a later commit has deleted it
            raise self.folder.damaged(f"{Path(error.filename).name} is missing") from None

    def _evaluator(self) -> Evaluator:
        return Evaluator(Lookup(self.parts, self.analyzer), *self._bm25s)

    @cached_property
    def _bm25s(self) -> tuple[Bm25, Bm25]:
        return Bm25(self.parts), Bm25(self.parts, by_passage=True)

    def _matches(self, best: Array, scores: Array, words: Sequence[str], matched: Array) -> Matches:
        analysed = partial(self.parts.analysed, best)
        return Matches(
            self.parts.ids(best),
            scores.tolist(),
            len(matched),
            StoredDocuments(self.parts, best),
            words,
            lambda: analysed().excerpts(words),
            partial(facets, self.parts, matched),
            analysed,
        )
