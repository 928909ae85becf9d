"""The library's view of an index, whichever backend keeps it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self

import msgspec

from searchclust.backend import Matches, Sort, Store
from searchclust.document import Document, DocumentLike
from searchclust.encoders.model import choose_model
from searchclust.encoders.searching import QueryEncoder
from searchclust.encoders.writing import Progress, encoding_writer
from searchclust.errors import OptionError
from searchclust.folders.method import Method
from searchclust.folders.pipeline import group, parse_grouping
from searchclust.integrations.documents import as_documents
from searchclust.options import parse_options
from searchclust.plugin import Clusterer, Labeller, Refiner
from searchclust.query import tree
from searchclust.registry import Registry, installed
from searchclust.result import Result
from searchclust.search.filters import Filters, parse_filters
from searchclust.search.hits import Ranking
from searchclust.search.passages import Passage
from searchclust.search.ranking import Match
from searchclust.search.request import Request, distinct_ids, hit_limit
from searchclust.settings import DEFAULT_HITS, Settings
from searchclust.text import Analyzer, language_code

if TYPE_CHECKING:
    from searchclust.folders.saved import SavedFolders
    from searchclust.reading import Merge, Report
    from searchclust.search.completion import Completion

Topics = str | Iterable[str] | None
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
    # A mistake in the settings must create no index.
    Analyzer.of(parse_options(Settings, settings, "the index"), plugins).find_segmenter()
    settings = _with_chosen_encoder(settings, plugins)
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
        return self.store.snapshot().documents()

    def close(self) -> None:
        self.store.close()

    def add(
        self,
        documents: Iterable[DocumentLike] | Any,
        *,
        columns: Mapping[str, str] | None = None,
        progress: Progress = None,
    ) -> None:
        """Store documents or a table's rows. A known id is replaced. If one is bad, none is stored.

        If the index has an encoder, `progress` is told how many documents it has done.
        """
        checked = as_documents(documents, columns)
        with encoding_writer(self.store, self.plugins, progress) as writer:
            writer.add(map(_identified, checked))

    def add_files(
        self,
        paths: Location | Iterable[Location],
        *,
        columns: Mapping[str, str] | None = None,
        reader: str | None = None,
        merge: bool | None = None,
        follow_links: bool | None = None,
        prune: bool = False,
        progress: Progress = None,
    ) -> Report:
        """Bring the index up to date with files and folders, as `searchclust index` does.

        A choice that is None stays as it was when these files were last read.
        """
        from searchclust.sync import sync

        listed = [paths] if isinstance(paths, str | os.PathLike) else paths
        return sync(
            self.store,
            [os.fspath(path) for path in listed],
            columns=columns,
            reader=reader,
            merge=merge,
            follow_links=follow_links,
            prune=prune,
            plugins=self.plugins,
            progress=progress,
        )

    def merges(self) -> list[Merge]:
        """The documents that were made of several records."""
        from searchclust.sync import merges

        return merges(self.store.snapshot())

    def delete(self, ids: Iterable[str]) -> list[str]:
        """Remove documents, and return the ids of those that were there."""
        with self.store.writer() as writer:
            known = list(writer.before.fetch(distinct_ids(ids)).ids)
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
        filters: Filters = None,
        match: Match = "auto",
        sort: Sort = "best",
        within: Topics = None,
        passages: bool = False,
        algorithm: str | Clusterer | None = None,
        refine: str | Refiner | None = None,
        labeller: str | Labeller | None = None,
        options: Mapping[str, Any] | None = None,
        **grouping: Any,
    ) -> Result:
        """Group the first `hits` matches, or "all". The other keywords are those of `Grouping`.

        `match` is "all" for only the documents with every word, "any" for those with any, and
        "auto" to add near matches when few have every word. `within` names topics of `browse`.
        """
        snapshot = self.store.snapshot()
        method = Method.choose(algorithm, refine, options, self.plugins, labeller)
        choices = parse_grouping(grouping, snapshot.settings)
        request = Request(query, hits, filters, match, sort, distinct_ids(within or ()), passages)
        matches, notes = request.run(snapshot, self.plugins)
        setting = method, choices, snapshot.analyzer, snapshot.collection
        encoded = bool(snapshot.settings.encoder)
        result = group(query, matches, *setting, encoded=encoded).with_notes(notes)
        result.origin = request.origin
        return result

    def find(
        self,
        query: str,
        *,
        hits: int | str = DEFAULT_HITS,
        filters: Filters = None,
        match: Match = "auto",
        sort: Sort = "best",
        within: Topics = None,
        passages: bool = False,
    ) -> Result:
        """Search without making folders."""
        snapshot = self.store.snapshot()
        request = Request(query, hits, filters, match, sort, distinct_ids(within or ()), passages)
        matches, notes = request.run(snapshot, self.plugins)
        result = _without_folders(query, matches).with_notes(notes)
        result.origin = request.origin
        return result

    def cluster(
        self,
        ids: Iterable[str],
        query: str | None = "",
        *,
        finer_than: Iterable[Iterable[str]] = (),
        algorithm: str | Clusterer | None = None,
        refine: str | Refiner | None = None,
        labeller: str | Labeller | None = None,
        options: Mapping[str, Any] | None = None,
        **grouping: Any,
    ) -> Result:
        """Group chosen hits afresh. The words of `query` are marked, and kept out of the grouping.

        `finer_than` lists the ids in each folder that they came from, which is then not repeated.
        """
        from searchclust.search.chosen import fetch_hits

        snapshot, wanted, query = self.store.snapshot(), distinct_ids(ids), str(query or "")
        method = Method.choose(algorithm, refine, options, self.plugins, labeller)
        choices = parse_grouping(grouping, snapshot.settings)
        matches = fetch_hits(snapshot, wanted[: hit_limit(max(len(wanted), 1))], query)
        earlier = [list(folder) for folder in finer_than]
        setting = method, choices, snapshot.analyzer, snapshot.collection
        encoded = bool(snapshot.settings.encoder)
        return group(query, matches, *setting, earlier=earlier, encoded=encoded)

    def passages(self, id: str, query: str = "") -> list[Passage]:
        """All of a document's passages in order, each with `marks` for the words of `query`."""
        from searchclust.search.chosen import all_passages

        return all_passages(self.store.snapshot(), str(id), query)

    def browse(self, filters: Filters = None) -> Result:
        """The whole collection as a tree of topics. Filters leave the topics' ids as they are."""
        from searchclust.folders.browse import browse

        snapshot = self.store.snapshot()
        if not (conditions := parse_filters(filters, snapshot.fields)):
            return browse(snapshot, self.plugins)
        kept = snapshot.search(tree.all_of(*conditions), max(snapshot.size, 1))
        result = browse(snapshot, self.plugins, set(kept.ids), kept.facets)
        result.origin = {"filters": filters}
        return result

    def similar(self, id: str | None = None, hits: int = 10, *, text: str | None = None) -> Result:
        """The documents that are most like the one with this id, or like any text."""
        from searchclust.search.similar import similar_to_document, similar_to_text

        snapshot = self.store.snapshot()
        if id is not None and text is None:
            return _without_folders("", similar_to_document(snapshot, str(id), hit_limit(hits)))
        if id is None and isinstance(text, str):
            encode = QueryEncoder(snapshot, self.plugins)
            matches = similar_to_text(snapshot, encode.document(text), hit_limit(hits))
            return _without_folders("", matches).with_notes(encode.notes)
        raise OptionError("similar takes either a document's id or text=, which is a string.")

    def complete(self, typed: str, most: int = 8) -> list[Completion]:
        """Topic labels, authors and titles that hold what was typed, each with its `query`."""
        from searchclust.search.completion import complete

        return complete(self.store.snapshot(), self.plugins, str(typed), most)

    def save(self, name: str, result: Result) -> SavedFolders:
        """Keep the folders of a search, or of `browse`, under a new name."""
        from searchclust.folders.saved.creating import save

        return save(self, name, result)

    def saved(self, name: str) -> SavedFolders:
        """The folders that were saved under this name."""
        from searchclust.folders.saved import Records, SavedFolders

        return SavedFolders(self, Records(self.store.shelf).get(name))

    def saved_names(self) -> list[str]:
        from searchclust.folders.saved import Records

        return Records(self.store.shelf).names()

    def import_saved(self, file: Location | bytes, name: str | None = None) -> SavedFolders:
        """Save what `SavedFolders.export` gave, as a file or bytes, under its own name or this."""
        from searchclust.folders.saved.creating import import_file

        return import_file(self, file, name)

    @property
    def settings(self) -> Settings:
        return self.store.snapshot().settings

    def configure(self, *, progress: Progress = None, **changes: Any) -> None:
        """Save `Settings` with the index. A new language, segmenter or user word rebuilds it.

        A new encoder encodes every document, and `progress` is told how many are done.
        """
        changes = _with_chosen_encoder(changes, self.plugins)
        if _changed(self.settings, changes) != self.settings:
            self._save(changes, progress, rebuild=False)

    def reindex(self, *, progress: Progress = None, **changes: Any) -> None:
        """Rebuild everything from the stored documents, with any changed `Settings`."""
        self._save(_with_chosen_encoder(changes, self.plugins), progress, rebuild=True)

    def info(self) -> dict[str, Any]:
        snapshot = self.store.snapshot()
        settings = msgspec.json.decode(msgspec.json.encode(snapshot.settings))
        return {"documents": snapshot.size, **snapshot.info(), "settings": settings}

    def _save(self, changes: Mapping[str, Any], progress: Progress, *, rebuild: bool) -> None:
        with encoding_writer(self.store, self.plugins, progress) as writer:
            old = writer.before.settings
            new = _changed(old, changes)
            rebuild |= Analyzer.of(old) != Analyzer.of(new)
            writer.configure(new, rebuild=rebuild)


def _without_folders(query: str, matches: Matches) -> Result:
    ranking = Ranking(matches)
    return Result(query, None, matches.total, ranking.hits(), [], ranking)


def _identified(document: Document) -> Document:
    return document if document.id else msgspec.structs.replace(document, id=document.content_id())


def _with_chosen_encoder(changes: dict[str, Any], plugins: Registry) -> dict[str, Any]:
    """To name an encoder is to allow it, so its model is downloaded and loaded here."""
    name = changes.get("encoder")
    return changes | {"encoder": choose_model(name, plugins).name} if name else changes


def _changed(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    new = parse_options(Settings, msgspec.structs.asdict(settings) | dict(changes), "the index")
    return msgspec.structs.replace(new, language=new.language and language_code(new.language))
