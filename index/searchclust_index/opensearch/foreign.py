"""An index that someone else built. Only searches are ever sent to it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NoReturn

from searchclust.arrays import Array
from searchclust.backend import Facets, Matches, Sort
from searchclust.document import Document
from searchclust.errors import StorageError
from searchclust.lazy import Memo, cached_property
from searchclust.query import tree
from searchclust.settings import Settings
from searchclust.text import Analyzer, Corpus
from searchclust_index.opensearch import counting
from searchclust_index.opensearch.address import ServerOptions
from searchclust_index.opensearch.dsl import pattern_words
from searchclust_index.opensearch.facets import facets
from searchclust_index.opensearch.foreign_fields import Fields
from searchclust_index.opensearch.foreign_translator import ForeignTranslator
from searchclust_index.opensearch.server import Json, Server
from searchclust_index.opensearch.shelf import NoShelf
from searchclust_index.opensearch.snapshot import listed

_PAGE = 500


class ForeignStore:
    def __init__(self, server: Server, index: str, found: Json, options: ServerOptions) -> None:
        self.server, self.index = server, index
        self.fields = Fields(found, options, server.location)
        self.shelf = NoShelf(server.location)
        self.cache: dict[str, tuple[str, bytes]] = {}  # each with its version

    def snapshot(self) -> "ForeignSnapshot":
        return ForeignSnapshot(self)

    def writer(self) -> NoReturn:
        raise StorageError(
            f"The index at {self.server.location} is read-only: searchclust did not build it."
        )

    def close(self) -> None:
        self.server.close()


class ForeignSnapshot:
    """Hits are analysed on the spot, and nothing is learned from the rest."""

    settings, analyzer, collection = Settings(), Analyzer(), None

    def __init__(self, store: ForeignStore) -> None:
        self._store, self._server, self._fields = store, store.server, store.fields
        self.fields, self.memo = store.fields.metadata, Memo()
        self.languages: dict[str, int] = {}  # the server does not know them
        self._translator = ForeignTranslator(self.analyzer, store.fields)

    @cached_property
    def size(self) -> int:
        return self._server.count(self._store.index, {"match_all": {}})

    @cached_property
    def version(self) -> str:
        # Each write gives its document a higher sequence number.
        body = {"size": 0, "aggs": {"writes": {"sum": {"field": "_seq_no"}}}}
        writes = self._server.search(self._store.index, body)["aggregations"]["writes"]["value"]
        return f"{self.size}-{writes:.0f}"

    def search(self, query: tree.Query, limit: int, sort: Sort = "best") -> Matches:
        body: Json = {"query": self._translator.run(query)}
        if sort != "best":
            by_date = {self._fields.date(): "desc" if sort == "newest" else "asc"}
            body |= {"sort": [by_date, "_score"], "track_scores": True}
        pages = list(self._pages(body, limit))
        hits = [hit for _, page in pages for hit in page]
        matches = listed(list(map(self._document, hits)), self.analyzer)
        has_patterns = any(isinstance(leaf, tree.Inexact) for leaf in tree.sought(query))
        return replace(
            matches,
            scores=[hit["_score"] for hit in hits],
            total=pages[0][0],
            words=pattern_words(query, matches.whole()) if has_patterns else (),
            facets=partial(self.facets, query),
        )

    def count(self, queries: Sequence[tree.Query | tree.Clue]) -> list[int]:
        return counting.count(self._server, self._store.index, self._translator, queries)

    def which(self, queries: Sequence[tree.Query], ids: Sequence[str]) -> Array:
        place = self._server, self._store.index, self._translator
        return counting.which(*place, queries, ids, str, self._fields.id_of)

    def facets(self, query: tree.Query, fields: Sequence[str], most: int) -> Facets:
        whole = self._fields.whole
        places = {field: (whole[field], "") for field in fields if field in whole}
        return facets(self._server, self._store.index, self._translator.run(query), places, most)

    def near_spellings(self, query: tree.Fuzzy) -> dict[str, int]:
        return {}

    def vocabulary(self) -> list[Corpus]:
        return []

    def fetch(self, ids: Sequence[str], words: Sequence[str] = ()) -> Matches:
        found: dict[str, Document] = {}
        for start in range(0, len(ids), _PAGE):
            query = self._fields.by_ids(ids[start : start + _PAGE])
            for _, hits in self._pages({"query": query}, _PAGE):
                found |= {document.id: document for document in map(self._document, hits)}
        return listed([found[id_] for id_ in ids if id_ in found], self.analyzer, words)

    def scan(self) -> Iterator[Matches]:
        for _, hits in self._pages({"sort": "_doc"}, None):
            if hits:
                yield listed(list(map(self._document, hits)), self.analyzer)

    def documents(self) -> Iterator[Document]:
        return (document for batch in self.scan() for document in batch.documents)

    def note(self, name: str) -> None:
        return None

    def info(self) -> dict[str, Any]:
        return {
            "backend": "opensearch",
            "location": self._server.location,
            "read_only": True,
            "mapping": {role: ",".join(names) for role, names in self._fields.roles.items()},
            "fields": self._fields.metadata,
        }

    def cached(self, name: str, compute: Callable[[], bytes]) -> bytes:
        kept = self._store.cache.get(name)
        if kept is None or kept[0] != self.version:
            self._store.cache[name] = kept = self.version, compute()
        return kept[1]

    def _pages(self, body: Json, limit: int | None) -> Iterator[tuple[int, list[Json]]]:
        if self._fields.bulky:
            body = body | {"_source": {"excludes": self._fields.bulky}}
        return self._server.pages(self._store.index, body, limit, _PAGE)

    def _document(self, hit: Json) -> Document:
        if "_source" not in hit:
            raise StorageError(f"The index at {self._server.location} keeps no _source to show.")
        return self._fields.document(hit)
