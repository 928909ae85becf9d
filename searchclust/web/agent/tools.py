"""What an agent can do with an index. The docstrings and annotations here are what it reads."""

import threading
from typing import Annotated, Any

from pydantic import Field

from searchclust.backend import Sort
from searchclust.errors import NotFoundError
from searchclust.index import Index
from searchclust.result import Folder, Result
from searchclust.search.ranking import Match
from searchclust.web.agent.outlines import folder_line, listing, outline, reading, shortened

_KEPT_SEARCHES = 8
_ECHOED = 200  # characters of a query that a reply repeats

Offset = Annotated[int, Field(ge=0, description="How many hits to skip.")]


class Tools:
    """Keeps the latest searches, so that a folder's id holds even if the index changes."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._searches: dict[str, Result] = {}
        self._lock = threading.Lock()

    def search(
        self,
        query: Annotated[
            str,
            Field(description='Words or a question. Also "a phrase", -word, OR and author:name.'),
        ],
        filters: Annotated[
            dict[str, Any] | None,
            Field(description='Fields and their values, as {"year": {"from": 2018, "to": 2020}}.'),
        ] = None,
        within: Annotated[str | None, Field(description="A topic of browse, such as 2.1.")] = None,
        match: Annotated[Match, Field(description="auto adds near matches if few.")] = "auto",
        sort: Annotated[Sort, Field(description="The order of the matches.")] = "best",
    ) -> str:
        """Search the documents. Gives an outline of topic folders, each with its best few hits."""
        result = self._index.search(query, filters=filters, within=within, match=match, sort=sort)
        self._keep(result)
        heading = [
            f"{result.total:,} matches for: {shortened(query, _ECHOED)}",
            *(shortened(note.message, 3 * _ECHOED) for note in result.notes),
        ]
        if result.suggestion:
            heading.append(f"Did you mean: {shortened(result.suggestion, _ECHOED)}")
        if not result.hits:
            return "\n".join(heading)
        if not result.folders:
            return listing([*heading, "", folder_line(result.other_folder)], result.hits, 0)
        heading.append(f"The first {len(result.hits):,} are in these folders.")
        ending = "Use open_folder with a folder's id, or read_passage with a hit's id and start."
        return outline(heading, _with_other(result), ending)

    def open_folder(
        self,
        folder: Annotated[str | int, Field(description="An id such as 2, 2.1 or other.")],
        query: Annotated[
            str | None, Field(description="The search that it is from. By default, the latest.")
        ] = None,
        offset: Offset = 0,
    ) -> str:
        """List the sub-folders and the hits of one folder of a search."""
        with self._lock:
            latest = next(reversed(self._searches.values()), None)
            result = latest if query is None else self._searches.get(query)
        if result is None and query is not None:
            self._keep(result := self._index.search(query))
        if result is None:
            raise NotFoundError("There has been no search yet. Search first, or pass a query.")
        opened = result.folder(folder)
        inner = [f"  {folder_line(each)}" for each in _with_other(opened) if opened.folders]
        return listing([folder_line(opened), *inner, ""], opened.hits, offset)

    def read_passage(
        self,
        id: Annotated[str, Field(description="A document's id.")],
        start: Annotated[
            int, Field(ge=0, description="A place in its text, as a hit or a reply gives it.")
        ] = 0,
    ) -> str:
        """Read a part of a document, with its page, heading and link."""
        if (document := self._index.get(id)) is None:
            raise NotFoundError(f"The index has no document {id!r}.")
        if start > len(document.text):
            raise NotFoundError(f"That document has only {len(document.text)} characters.")
        about = [document.title, *("; ".join(document.values(f)) for f in ("authors", "year"))]
        title = " | ".join(filter(None, about))
        return reading(title, document.text, self._index.passages(id), start)

    def browse(
        self,
        topic: Annotated[
            str | int, Field(description="An id such as 2 or 2.1. By default, the top level.")
        ] = "",
        offset: Offset = 0,
    ) -> str:
        """See what the collection holds, as a tree of topics. The narrowest list documents."""
        result = self._index.browse()
        opened = result.folder(topic) if topic != "" else result
        whole = f"The collection has {result.total:,} documents."
        heading = [folder_line(opened) if isinstance(opened, Folder) else whole]
        if offset or not opened.folders:
            return listing([*heading, ""], opened.hits, offset)
        ending = "Use browse with a topic's id, or search with that id as within."
        return outline(heading, _with_other(opened), ending)

    def _keep(self, result: Result) -> None:
        with self._lock:
            self._searches.pop(result.query, None)
            self._searches[result.query] = result
            if len(self._searches) > _KEPT_SEARCHES:
                del self._searches[next(iter(self._searches))]


def _with_other(parent: Result | Folder) -> list[Folder]:
    return [*parent.folders, parent.other_folder] if parent.other else parent.folders
