"""An index that we built, for reading."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from operator import itemgetter
from typing import Any

import msgspec
import numpy as np

from searchclust import Document, Registry
from searchclust.arrays import Array
from searchclust.backend import Facets, Matches, Sort
from searchclust.errors import StorageError
from searchclust.features import Collection
from searchclust.lazy import Memo
from searchclust.query import tree
from searchclust.text import AnalysedDocuments, Analyzer, Corpus
from searchclust_index.manifest import FORMAT
from searchclust_index.opensearch import counting, layout, vocabulary
from searchclust_index.opensearch.dsl import pattern_words
from searchclust_index.opensearch.facets import facets
from searchclust_index.opensearch.server import Json
from searchclust_index.opensearch.spelling import offered_spellings
from searchclust_index.opensearch.state import ServerManifest, SideIndex
from searchclust_index.opensearch.translator import OwnTranslator
from searchclust_index.records import decode_document

_PAGE_BYTES = 10_000_000
_PAGE_HITS = 2000
_ANALYSED = {"docvalue_fields": ["analysed"]}
_EVERY_SHARD = "dfs_query_then_fetch"  # scores use the whole index's statistics
_DATE_ORDERS = {"newest": "desc", "oldest": "asc"}


class ServerSnapshot:
    """Settings, notes and the learned model are those of one manifest; documents are the latest."""

    def __init__(
        self,
        state: SideIndex,
        manifest: ServerManifest,
        plugins: Registry | None,
        earlier: "ServerSnapshot | None" = None,
    ) -> None:
        self.state, self.server, self.index = state, state.server, state.index
        self.manifest, self.version, self.size = manifest, manifest.version, manifest.size
        self.settings, self.memo = manifest.settings, Memo()
        self.fields, self.languages = manifest.fields, manifest.languages
        self.analyzer = Analyzer.of(self.settings, plugins)
        self._translator = OwnTranslator(self.analyzer, manifest)
        self._page = max(1, min(_PAGE_HITS, int(_PAGE_BYTES / (manifest.mean_bytes + 1))))
        # A blob never changes, so what an earlier state read from it still holds.
        read = earlier._read if earlier else {}
        self._read: dict[str, Any] = {name: read[name] for name in manifest.blobs if name in read}

    @property
    def collection(self) -> Collection | None:
        name = self.manifest.learned
        if not name or self.manifest.format < FORMAT:
            return None
        if name not in self._read:
            if (content := self.state.blob(name)) is None:
                self._read[name] = Collection.learn(self.sample(Collection.SAMPLE))
            else:
                with np.load(io.BytesIO(content)) as arrays:
                    self._read[name] = Collection(**arrays)
        learned: Collection = self._read[name]
        return learned

    def vocabulary(self) -> list[Corpus]:
        name = self.manifest.vocabulary or ""
        if name not in self._read:
            content = self.state.blob(name) if name else None
            self._read[name] = vocabulary.decode(content) if content else Corpus.empty()
        return [self._read[name]]

    def search(self, query: tree.Query, limit: int, sort: Sort = "best") -> Matches:
        order: list[Any] = ["_score", "order"]  # ties go by id, as they do in a folder
        if sort in _DATE_ORDERS:
            order.insert(0, {"date": {"order": _DATE_ORDERS[sort], "unmapped_type": "long"}})
        body = {"query": self._translator.run(query), "sort": order, "track_scores": True}
        total, documents, scores, wholes = 0, list[Document](), list[float](), list[Corpus]()
        for matched, hits in self._pages(body | _ANALYSED, limit, search_type=_EVERY_SHARD):
            total = matched
            documents += map(_document, hits)
            scores += [hit["_score"] for hit in hits]
            wholes.append(self._corpus(hits))
        analysed = AnalysedDocuments.of(wholes)
        words = pattern_words(query, analysed)
        return Matches(
            [document.id for document in documents],
            scores,
            total,
            documents,
            words,
            partial(analysed.excerpts, words),
            partial(self.facets, query),
            lambda: analysed,
        )

    def count(self, queries: Sequence[tree.Query | tree.Clue]) -> list[int]:
        return counting.count(self.server, self.index, self._translator, queries)

    def which(self, queries: Sequence[tree.Query], ids: Sequence[str]) -> Array:
        place = self.server, self.index, self._translator
        return counting.which(*place, queries, ids, layout.digest, itemgetter("_id"))

    def facets(self, query: tree.Query, fields: Sequence[str], most: int) -> Facets:
        places = {field: ("facets", layout.tag(field)) for field in fields}
        return facets(self.server, self.index, self._translator.run(query), places, most)

    def near_spellings(self, query: tree.Fuzzy) -> dict[str, int]:
        words = offered_spellings(self.server, self.index, query)
        counts = self.count([tree.Word(query.field, word) for word in words])
        return dict(zip(words, counts, strict=True))

    def fetch(self, ids: Sequence[str], words: Sequence[str] = ()) -> Matches:
        found: dict[str, Document] = {}
        for start in range(0, len(ids), self._page):
            query = self._translator.by_ids(ids[start : start + self._page])
            for _, hits in self._pages({"query": query}, min(len(ids), self._page)):
                found |= {document.id: document for document in map(_document, hits)}
        return listed([found[id_] for id_ in ids if id_ in found], self.analyzer, words)

    def scan(self) -> Iterator[Matches]:
        for _, hits in self._pages({"sort": "order"}, None):
            if hits:
                yield listed(list(map(_document, hits)), self.analyzer)

    def documents(self) -> Iterator[Document]:
        return (document for batch in self.scan() for document in batch.documents)

    def sample(self, size: int) -> Corpus:
        """The ids' hashes choose it, so it is the same however the documents arrived."""
        pages = self._pages({"sort": "order", "_source": False, **_ANALYSED}, size)
        wholes = (self._corpus(hits) for _, hits in pages)
        return Corpus.concat([whole.excerpts(np.arange(len(whole))) for whole in wholes])

    def note(self, name: str) -> bytes | None:
        return self.state.blob(self.manifest.notes[name]) if name in self.manifest.notes else None

    def info(self) -> dict[str, Any]:
        return {
            "backend": "opensearch",
            "location": self.server.location,
            "languages": self.languages,
            "fields": self.fields,
            **self.manifest.info(self.analyzer, self.collection),
            "unfinished_write": self.manifest.unfinished,
        }

    def cached(self, name: str, compute: Callable[[], bytes]) -> bytes:
        return self.memo.get(name, partial(self._cached_on_server, name, compute))

    def _cached_on_server(self, name: str, compute: Callable[[], bytes]) -> bytes:
        blob = f"{self.version}-{layout.digest(name)}"
        if (content := self.state.blob(blob)) is None:
            content = compute()
            with suppress(StorageError):  # this user may only be allowed to read
                self.state.save_blob(blob, content)
        return content

    def _pages(self, body: Json, limit: int | None, **how: str) -> Iterator[tuple[int, list[Json]]]:
        return self.server.pages(self.index, body, limit, self._page, **how)

    def _corpus(self, hits: Sequence[Json]) -> Corpus:
        if not hits:
            return Corpus.empty()
        encoded = (hit["fields"]["analysed"][0] for hit in hits)
        padded = [text + "=" * (-len(text) % 4) for text in encoded]  # the server leaves that out
        return self.state.unpack(msgspec.convert(padded, list[bytes]))


def listed(documents: list[Document], analyzer: Analyzer, words: Sequence[str] = ()) -> Matches:
    """Most callers want the documents alone, so their text is analysed only on demand."""
    ids, scores = [document.id for document in documents], [0.0] * len(documents)
    analysed = cache(lambda: AnalysedDocuments.of([analyzer.analyse(documents)]))
    return Matches(
        ids, scores, len(ids), documents, words, lambda: analysed().excerpts(words), None, analysed
    )


def _document(hit: Json) -> Document:
    return decode_document(hit["_source"][layout.RECORD])
