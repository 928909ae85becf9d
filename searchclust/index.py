"""The library's view of an index, whichever backend keeps it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self

import msgspec

from searchclust.backend import Matches, Snapshot, Store
from searchclust.document import Document, DocumentLike, as_documents
from searchclust.errors import LimitError, NotFoundError, OptionError, QueryError
from searchclust.folders.method import Method
from searchclust.folders.pipeline import group, parse_grouping
from searchclust.options import parse_options
from searchclust.plugin import Clusterer, Refiner
from searchclust.registry import Registry, installed
from searchclust.result import Result
from searchclust.search.facets import parse_filters
from searchclust.search.hits import Ranking
from searchclust.settings import DEFAULT_HITS, MAX_HITS, Settings
from searchclust.text import Analyzer, language_code

if TYPE_CHECKING:
    from searchclust.reading import Report

Location = str | os.PathLike[str]


def open(
    location: Location,
    *,
    create: bool = False,
    plugins: Registry | None = None,
    backend_options: Mapping[str, Any] | None = None,
    **settings: Any,
) -> Index:
    """Open the index in a folder or at a URL. With `create`, make it if there is none.

    Any other keywords are `Settings` to save with it, such as `language` or `user_words`.
    """
    plugins, location = plugins or installed(), os.fspath(location)
    scheme, is_url, _ = location.partition("://")
    if is_url:
        serving = [b for b in plugins.all("backends").values() if scheme.lower() in b.schemes]
        if not serving:
            raise OptionError(f"No installed backend opens {scheme}:// addresses.")
    backend = serving[0] if is_url else plugins.get("backends", "whoosh")
    parse_options(Settings, settings, "the index")  # before anything is created
    index = Index(backend.open(location, create, backend_options or {}, plugins), plugins)
    if settings:
        index.configure(**settings)
    return index


class Index:
    """An open index. Threads may share it, and it sees what other processes write."""

    def __init__(self, store: Store, plugins: Registry) -> None:
        self.store, self.plugins = store, plugins

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return self.store.snapshot().size

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[Document]:
        return (document for batch in self.store.snapshot().scan() for document in batch.documents)

    def close(self) -> None:
        self.store.close()

    def add(self, documents: Iterable[DocumentLike]) -> None:
        """Store documents. A known id is replaced. If one is bad, none is stored."""
        checked = as_documents(documents)
        with self.store.writer() as writer:
            writer.add(map(_identified, checked))

    def add_files(
        self,
        paths: Location | Iterable[Location],
        *,
        columns: Mapping[str, str] | None = None,
        reader: str | None = None,
        progress: Callable[[int], None] | None = None,
    ) -> Report:
        """Bring the index up to date with files and folders, as `searchclust index` does."""
        from searchclust.sync import sync

        listed = [paths] if isinstance(paths, str | os.PathLike) else paths
        return sync(
            self.store,
            [os.fspath(path) for path in listed],
            columns=columns,
            reader=reader,
            plugins=self.plugins,
            progress=progress,
        )

    def delete(self, ids: Iterable[str]) -> list[str]:
        """Remove documents, and return the ids of those that were there."""
        with self.store.writer() as writer:
            known = list(writer.before.fetch(_distinct(ids)).ids)
            writer.delete(known)
        return known

    def get(self, id: str) -> Document | None:
        """The document with this id, if there is one."""
        return next(iter(self.store.snapshot().fetch([str(id)]).documents), None)

    def search(
        self,
        query: str,
        *,
        hits: int | str = DEFAULT_HITS,
        filters: Mapping[str, Any] | None = None,
        algorithm: str | Clusterer | None = None,
        refine: str | Refiner | None = None,
        options: Mapping[str, Any] | None = None,
        **grouping: Any,
    ) -> Result:
        """Group the best `hits` matches, or "all". The other keywords are those of `Grouping`."""
        snapshot = self.store.snapshot()
        arrange = self._arranger(snapshot, algorithm, refine, options, grouping)
        return arrange(query, _search(snapshot, query, hits, filters))

    def find(
        self,
        query: str,
        *,
        hits: int | str = DEFAULT_HITS,
        filters: Mapping[str, Any] | None = None,
    ) -> Result:
        """Search without making folders."""
        ranking = Ranking(_search(self.store.snapshot(), query, hits, filters))
        return Result(query, None, ranking.matches.total, ranking.hits(), [], ranking)

    def cluster(
        self,
        ids: Iterable[str],
        query: str | None = "",
        *,
        algorithm: str | Clusterer | None = None,
        refine: str | Refiner | None = None,
        options: Mapping[str, Any] | None = None,
        **grouping: Any,
    ) -> Result:
        """Group chosen documents afresh. The words of `query` are kept out of the grouping."""
        snapshot, wanted, query = self.store.snapshot(), _distinct(ids), str(query or "")
        arrange = self._arranger(snapshot, algorithm, refine, options, grouping)
        matches = snapshot.fetch(
            wanted[: _limit(max(len(wanted), 1))], snapshot.analyzer.words(query)
        )
        if missing := set(wanted).difference(matches.ids):
            raise NotFoundError(f"The index has no document {min(missing)!r}.")
        return arrange(query, matches)

    def browse(self) -> Result:
        """The whole collection as a tree of topics."""
        from searchclust.folders.browse import browse

        return browse(self.store.snapshot(), self.plugins)

    def similar(self, id: str, hits: int = 10) -> Result:
        """The documents that are most like this one, without folders."""
        from searchclust.search.similar import similar

        return similar(self.store.snapshot(), str(id), _limit(hits))

    @property
    def settings(self) -> Settings:
        return self.store.snapshot().settings

    def configure(self, **changes: Any) -> None:
        """Save `Settings` with the index. A new `language` or `user_words` rebuilds it."""
        if _changed(self.settings, changes) != self.settings:
            self._save(changes, rebuild=False)

    def reindex(self, **changes: Any) -> None:
        """Rebuild everything from the stored documents, with any changed `Settings`."""
        self._save(changes, rebuild=True)

    def info(self) -> dict[str, Any]:
        snapshot = self.store.snapshot()
        settings = msgspec.json.decode(msgspec.json.encode(snapshot.settings))
        return {"documents": snapshot.size, **snapshot.info(), "settings": settings}

    def _save(self, changes: Mapping[str, Any], *, rebuild: bool) -> None:
        with self.store.writer() as writer:
            old = writer.before.settings
            new = _changed(old, changes)
            rebuild |= Analyzer.of(old) != Analyzer.of(new)
            writer.configure(new, rebuild=rebuild)

    def _arranger(
        self,
        snapshot: Snapshot,
        algorithm: str | Clusterer | None,
        refine: str | Refiner | None,
        options: Mapping[str, Any] | None,
        grouping: Mapping[str, Any],
    ) -> Callable[[str, Matches], Result]:
        """Checks every choice before any searching is done."""
        method = Method.choose(algorithm, refine, options, self.plugins)
        checked = parse_grouping(grouping, snapshot.settings)
        return lambda query, matches: group(
            query, matches, method, checked, snapshot.analyzer, snapshot.collection
        )


def _search(
    snapshot: Snapshot, query: str, hits: int | str, filters: Mapping[str, Any] | None
) -> Matches:
    if not isinstance(query, str):
        raise QueryError(f"A query is text, not {type(query).__name__}.")
    return snapshot.search(query, _limit(hits), parse_filters(filters))


def _limit(hits: int | str) -> int:
    if hits == "all":
        return MAX_HITS
    if isinstance(hits, bool) or not str(hits).isdecimal() or not str(hits).strip("0"):
        raise OptionError(f'hits must be a whole number from 1, or "all", not {hits!r}.')
    if len(str(hits)) > 18 or int(hits) > MAX_HITS:
        raise LimitError(f"{hits} hits are over the limit of {MAX_HITS:,}.")
    return int(hits)


def _identified(document: Document) -> Document:
    return document if document.id else msgspec.structs.replace(document, id=document.content_id())


def _distinct(ids: Iterable[str]) -> list[str]:
    several = isinstance(ids, Iterable) and not isinstance(ids, str)
    return list(dict.fromkeys(map(str, ids if several else [ids])))


def _changed(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    new = parse_options(Settings, msgspec.structs.asdict(settings) | dict(changes), "the index")
    return msgspec.structs.replace(new, language=new.language and language_code(new.language))
