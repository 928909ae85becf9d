"""What a search returns. Whatever a caller may never look at is worked out when first read."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from searchclust.arrays import Array
from searchclust.backend import Facets
from searchclust.errors import NotFoundError, OptionError
from searchclust.folders.notes import Note
from searchclust.lazy import cached_property
from searchclust.search.facets import FACET_VALUES
from searchclust.search.hits import Hit, Ranking
from searchclust.search.spread import best_folders, spread

if TYPE_CHECKING:
    from searchclust.formats.shapes import FacetsData, FolderData

OTHER = "other"  # the id of the hits in no folder; those of folder 2 are "2.other"


@dataclass(eq=False)
class Folder:
    """A topic. Its hits are in rank order, and include those of its sub-folders."""

    id: str
    label: str
    hits: list[Hit] = field(repr=False)
    _strengths: Callable[[], list[float]] = field(repr=False)
    _words: Callable[[], list[list[str]]] = field(repr=False)
    _folders: Callable[[], list[Folder]] = field(repr=False, default=list)
    summary: str | None = field(repr=False, default=None)
    """A sentence on what the hits are about, if the labeller wrote one."""

    @cached_property
    def strengths(self) -> list[float]:
        """For each hit, how strongly it belongs here, from 0 to 1."""
        return self._run_once("_strengths")

    @cached_property
    def words(self) -> list[list[str]]:
        """For each hit, those of its words that most tie it to this folder."""
        return self._run_once("_words")

    @cached_property
    def folders(self) -> list[Folder]:
        return self._run_once("_folders")

    @property
    def other(self) -> list[Hit]:
        """Its hits that are in no sub-folder. That is all of them, if it has none."""
        return _unfiled(self.hits, self.folders)

    @property
    def other_folder(self) -> Folder:
        """The same hits as a folder that can be opened, with an id such as "2.other"."""
        hits = self.other

        def of_those(values: list[Any]) -> list[Any]:
            by_hit = dict(zip(self.hits, values, strict=True))
            return [by_hit[hit] for hit in hits]

        return Folder(
            f"{self.id}.{OTHER}",
            "Other",
            hits,
            lambda: of_those(self.strengths),
            lambda: of_those(self.words),
        )

    @cached_property
    def facets(self) -> Facets:
        """The commonest values of each field among this folder's hits, with their counts."""
        return self.hits[0]._ranking.facets(self.hits) if self.hits else {}

    def to_dict(self) -> FolderData:
        folders = _folder_dicts(self.folders)  # first, to free arrays before facets read documents
        return {
            "id": self.id,
            "label": self.label,
            "summary": self.summary,
            "hits": [hit.id for hit in self.hits],
            "strengths": self.strengths,
            "words": self.words,
            "facets": _facets_dict(self.facets),
            "folders": folders,
            "other": [hit.id for hit in self.other],
        }

    def _repr_html_(self) -> str:
        from searchclust.formats.notebook import folder_html

        return folder_html(self, is_open=True)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle cannot hold the functions that do the work on demand, so it is done now."""
        done = {"_strengths": self.strengths, "_words": self.words, "_folders": self.folders}
        return vars(self) | {name: partial(_given, value) for name, value in done.items()}

    def _run_once(self, name: str) -> list[Any]:
        """Calls the function of this name and lets go of it, since it holds its level's arrays."""
        values: list[Any] = getattr(self, name)()
        setattr(self, name, partial(_given, values))
        return values


@dataclass(eq=False)
class Result:
    """`hits` are the best of `total` matches. Each is in some of the `folders`, or in `other`."""

    query: str
    algorithm: str | None
    total: int
    hits: list[Hit] = field(repr=False)
    folders: list[Folder]
    _ranking: Ranking = field(repr=False)
    _vectors: Callable[[], Array] | None = field(repr=False, default=None)
    _notes: Callable[[], list[Note]] = field(repr=False, default=list)
    origin: Mapping[str, Any] | None = field(repr=False, default=None)
    """The arguments of `Index.search`, `find` or `browse` that chose the hits, if one did."""
    _row_index: Any = field(repr=False, default=None)  # of the pandas frame that was grouped

    @property
    def exact(self) -> int:
        """How many of the `total` matches hold every word. The rest are near matches."""
        return self._ranking.exact

    @cached_property
    def vectors(self) -> Array | None:
        """Hits × dimensions: what each hit is about. None unless the hits were grouped together."""
        return self._vectors() if self._vectors else None

    @cached_property
    def other(self) -> list[Hit]:
        """The hits that are in no folder."""
        return _unfiled(self.hits, self.folders)

    @property
    def other_folder(self) -> Folder:
        """The same hits as a folder that can be opened. Nothing ties them, so strengths are 0."""
        hits = self.other
        return Folder(OTHER, "Other", hits, lambda: [0.0] * len(hits), lambda: [[] for _ in hits])

    @property
    def labels(self) -> list[str | None]:
        """For each hit, the label of the top-level folder that it fits best; None for Other."""
        homes = best_folders(self.folders)
        return [homes[hit.rank].label if hit.rank in homes else None for hit in self.hits]

    @property
    def notes(self) -> list[Note]:
        """What a reader should know about these folders. Opening sub-folders may add to it."""
        return self._notes()

    @cached_property
    def facets(self) -> Facets:
        """The commonest values of each field among all the matches, with their counts."""
        matches, fields = self._ranking.matches, self._ranking.facet_fields
        if matches.facets:
            return matches.facets(fields, FACET_VALUES)
        return self._ranking.facets(self.hits)

    @cached_property
    def suggestion(self) -> str | None:
        """The query with its misspelt words mended, if it seems to have any."""
        suggest = self._ranking.matches.suggestion
        return suggest() if suggest else None

    def facet(
        self, field: str, containing: str = "", most: int | None = None
    ) -> list[tuple[str, int]]:
        """All of a field's values among the matches, or those that contain some text."""
        return self._ranking.facet(field, containing, most)

    def folder(self, name: str | int) -> Folder:
        """The folder with this id, such as "2.1", "2.other" or "other", or with this label."""
        wanted = str(name).casefold()
        if wanted == OTHER:
            return self.other_folder
        for folder in walk(self.folders):
            if wanted in (folder.id, folder.label.casefold()):
                return folder
            if wanted == f"{folder.id}.{OTHER}":
                return folder.other_folder
        raise NotFoundError(f"This result has no folder {name!r}.")

    def with_notes(self, notes: Sequence[Note]) -> Result:
        """The same result with more notes."""
        return replace(self, _notes=lambda: [*notes, *self._notes()]) if notes else self

    def spread(self, k: int = 10) -> list[Hit]:
        """The best `k` hits, taken from the folders in turn so that they cover more subjects."""
        if isinstance(k, bool) or not hasattr(k, "__index__") or k < 0:
            raise OptionError(f"k must be a whole number from 0, not {k!r}.")
        return spread(self.hits, self.folders)[:k]

    def to_frame(self, library: str = "pandas") -> Any:
        """A row for each hit, in "pandas", "polars" or "arrow". A frame's own index is kept."""
        from searchclust.formats.frame import to_frame

        return to_frame(self, library, self._row_index)

    def to_dict(self, hits: slice = slice(None)) -> dict[str, Any]:
        """Plain data for JSON. `hits` chooses those that are described; folders list all ids."""
        folders = _folder_dicts(self.folders)  # before the notes that it adds
        return {
            "query": self.query,
            "algorithm": self.algorithm,
            "total": self.total,
            "exact": self.exact,
            "grouped": len(self.hits),
            "suggestion": self.suggestion,
            "notes": [note.to_dict() for note in self.notes],
            "hits": [hit.to_dict() for hit in self.hits[hits]],
            "folders": folders,
            "other": [hit.id for hit in self.other],
            "facets": _facets_dict(self.facets),
        }

    def _repr_html_(self) -> str:
        from searchclust.formats.notebook import result_html

        return result_html(self)

    def __getstate__(self) -> dict[str, Any]:
        """As for a folder. The pickle needs neither the index nor any plugin."""
        list(walk(self.folders))  # opening sub-folders may add notes
        done = {"_vectors": self.vectors, "_notes": self.notes}
        known = {"facets": self.facets, "suggestion": self.suggestion}
        return vars(self) | known | {name: partial(_given, value) for name, value in done.items()}


def walk(folders: Sequence[Folder]) -> Iterator[Folder]:
    """Each folder, then its sub-folders."""
    for folder in folders:
        yield folder
        yield from walk(folder.folders)


def _folder_dicts(folders: Sequence[Folder]) -> list[FolderData]:
    # A level is finished before the next is opened, so that their arrays are not held together.
    for folder in folders:
        _ = folder.strengths, folder.words
    return [folder.to_dict() for folder in folders]


def _given(value: Any) -> Any:
    return value


def _unfiled(hits: Sequence[Hit], folders: Sequence[Folder]) -> list[Hit]:
    filed = {hit.id for folder in folders for hit in folder.hits}
    return [hit for hit in hits if hit.id not in filed]


def _facets_dict(facets: Facets) -> FacetsData:
    return {
        name: [{"value": value, "count": count} for value, count in counts]
        for name, counts in facets.items()
    }
