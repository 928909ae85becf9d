"""An index that we built, for reading."""

import io
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
import numpy as np

from searchclust import Registry
from searchclust.backend import Facets, Filter, Matches
from searchclust.document import Document
from searchclust.errors import StorageError
from searchclust.features import Collection
from searchclust.query import parse, suggest
from searchclust.text import Analyzer, Corpus
from searchclust_index.opensearch import layout
from searchclust_index.opensearch.facets import facets
from searchclust_index.opensearch.server import Json
from searchclust_index.opensearch.spelling import Speller
from searchclust_index.opensearch.state import Manifest, State
from searchclust_index.opensearch.translator import OwnTranslator
from searchclust_index.records import decode_document

_PAGE_BYTES = 10_000_000
_PAGE_HITS = 2000
_ANALYSED = {"docvalue_fields": ["analysed"]}
_EVERY_SHARD = "dfs_query_then_fetch"  # scores use the whole index's statistics


class ServerSnapshot:
    """Settings, notes and the learned model are those of one manifest; documents are the latest."""

    def __init__(
        self,
        state: State,
        manifest: Manifest,
        plugins: Registry | None,
        earlier: "ServerSnapshot | None" = None,
    ) -> None:
        self.state, self.server, self.index = state, state.server, state.index
        self.manifest, self.version, self.size = manifest, manifest.version, manifest.size
        self.settings = manifest.settings
        self.analyzer = Analyzer.of(self.settings, plugins)
        self._page = max(1, min(_PAGE_HITS, int(_PAGE_BYTES / (manifest.mean_bytes + 1))))
        self._cache: dict[str, bytes] = {}
        self._computing: dict[str, threading.Lock] = {}
        same = earlier and earlier.manifest.learned == manifest.learned
        self._collection: Collection | None = earlier._collection if earlier and same else None

    @property
    def collection(self) -> Collection | None:
        if self._collection is None and self.manifest.learned:
            with np.load(io.BytesIO(self._blob(self.manifest.learned))) as arrays:
                self._collection = Collection(**arrays)
        return self._collection

    def search(self, query: str, limit: int, filters: Sequence[Filter]) -> Matches:
        translator = self._translator()
        asked = translator.translate(parse(query, self.analyzer, translator.fields), filters)
        # Ties go by id, as they do in a folder.
        body = {"query": asked, "sort": ["_score", "order"], **_ANALYSED}
        total, documents, scores, wholes = 0, list[Document](), list[float](), list[Corpus]()
        for matched, hits in self._pages(body, limit, search_type=_EVERY_SHARD):
            total = matched
            documents += map(_document, hits)
            scores += [hit["_score"] for hit in hits]
            wholes.append(self._corpus(hits))
        if translator.patterns:
            translator.words += [word for whole in wholes for word in translator.words_in(whole)]
        words = list(dict.fromkeys(translator.words))
        return Matches(
            [document.id for document in documents],
            scores,
            total,
            documents,
            words,
            partial(_cut, wholes, words),
            partial(self._facets, asked),
            partial(self._suggestion, query),
        )

    def fetch(self, ids: Sequence[str], words: Sequence[str] = ()) -> Matches:
        found: dict[str, Document] = {}
        for start in range(0, len(ids), self._page):
            query = self._translator().by_ids(ids[start : start + self._page])
            for _, hits in self._pages({"query": query}, min(len(ids), self._page)):
                found |= {document.id: document for document in map(_document, hits)}
        return self._listed([found[id_] for id_ in ids if id_ in found], words)

    def scan(self) -> Iterator[Matches]:
        for _, hits in self._pages({"sort": "order"}, None):
            if hits:
                yield self._listed(list(map(_document, hits)), ())

    def sample(self, size: int) -> Corpus:
        """The ids' hashes choose it, so it is the same however the documents arrived."""
        pages = self._pages({"sort": "order", "_source": False, **_ANALYSED}, size)
        return _cut((self._corpus(hits) for _, hits in pages), ())

    def ids_from(self, source: str) -> list[str]:
        body = {"query": {"term": {"source": layout.digest(source)}}, "sort": "order"}
        return [_document(hit).id for _, hits in self._pages(body, None) for hit in hits]

    def note(self, name: str) -> bytes | None:
        return self._blob(self.manifest.notes[name]) if name in self.manifest.notes else None

    def info(self) -> dict[str, Any]:
        manifest = self.manifest
        return {
            "backend": "opensearch",
            "location": self.server.location,
            "format": manifest.format,
            "languages": manifest.languages,
            "fields": manifest.fields,
            "learned_from": self.collection.size if self.collection else 0,
            "needs_reindex": manifest.analyzer != self.analyzer.fingerprint,
            "unfinished_write": manifest.unfinished,
        }

    def cached(self, name: str, compute: Callable[[], bytes]) -> bytes:
        with self._computing.setdefault(name, threading.Lock()):
            if name not in self._cache:
                blob = f"{self.version}-{layout.digest(name)}"
                if (content := self.state.blob(blob)) is None:
                    content = compute()
                    with suppress(StorageError):  # this user may only be allowed to read
                        self.state.save_blob(blob, content)
                self._cache[name] = content
            return self._cache[name]

    def _pages(self, body: Json, limit: int | None, **how: str) -> Iterator[tuple[int, list[Json]]]:
        return self.server.pages(self.index, body, limit, self._page, **how)

    def _blob(self, name: str) -> bytes:
        if (content := self.state.blob(name)) is None:
            raise self.state.damaged(f"part of {self.state.name} is missing")
        return content

    def _corpus(self, hits: Sequence[Json]) -> Corpus:
        if not hits:
            return self.analyzer.analyse([])
        encoded = (hit["fields"]["analysed"][0] for hit in hits)
        padded = [text + "=" * (-len(text) % 4) for text in encoded]  # the server leaves that out
        return self.state.unpack(msgspec.convert(padded, list[bytes]))

    def _listed(self, documents: list[Document], words: Sequence[str]) -> Matches:
        """Most callers want the documents alone, so their text is analysed only on demand."""
        ids, scores = [document.id for document in documents], [0.0] * len(documents)
        return Matches(
            ids,
            scores,
            len(ids),
            documents,
            words,
            lambda: _cut([self.analyzer.analyse(documents)], words),
        )

    def _facets(self, query: Json, fields: Sequence[str], most: int) -> Facets:
        places = {field: ("facets", layout.tag(field)) for field in fields}
        return facets(self.server, self.index, query, places, most)

    def _suggestion(self, query: str) -> str | None:
        speller = Speller(self.server, self.index, self.size, self._translator())
        return suggest(query, self.manifest.fields, speller.mend)

    def _translator(self) -> OwnTranslator:
        return OwnTranslator(self.analyzer, self.manifest)


def _document(hit: Json) -> Document:
    return decode_document(hit["_source"][layout.RECORD])


def _cut(wholes: Iterable[Corpus], words: Sequence[str]) -> Corpus:
    return Corpus.concat([whole.excerpts(np.arange(len(whole)), words) for whole in wholes])
