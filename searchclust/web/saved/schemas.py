"""The requests and replies for saved folders."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from searchclust.formats.shapes import ResultData
from searchclust.options import Options, about
from searchclust.web.schemas import Search

_Name = Annotated[str, about("The name that the folders are saved under.")]
_Revision = Annotated[int, about("Goes up with each edit.")]
_Published = Annotated[bool, about("Whether they are the home page.")]
Action = Literal[
    "rename", "move", "exclude", "add", "accept", "merge", "split", "nest", "delete",
    "undo", "refresh", "publish", "unpublish", "remove",
]  # fmt: skip


class SavedName(Options, frozen=True):
    name: _Name


class SavedLookup(SavedName, frozen=True):
    offset: Annotated[int, about("Describe the hits from this one on, counting from 0.", ge=0)] = 0
    limit: Annotated[int, about("Describe at most this many hits.", ge=0)] = 200


class SavedExport(SavedName, frozen=True):
    format: Annotated[
        Literal["json", "summary", "csv", "ris", "bibtex", "html"],
        about("json can be imported, and is for editors only. summary is a CSV table."),
    ] = "json"
    folder: Annotated[str | None, about("Only this folder's hits.")] = None


class Save(Search, frozen=True):
    name: Annotated[str, about("A new name. With no q, the tree of topics is saved.")] = ""


class Import(Options, frozen=True):
    file: Annotated[dict[str, Any], about("The JSON of an export.")]
    name: Annotated[str | None, about("A name in place of its own.")] = None


class Edit(SavedName, frozen=True):
    action: Annotated[Action, about("What to do.")]
    revision: Annotated[
        Annotated[int, Meta(ge=1)] | None,
        about("The one that you last saw. All but refresh, publish and unpublish need it."),
    ] = None
    folder: Annotated[
        str | None,
        about("The folder to rename, split, nest or delete, or to move hits or merge into."),
    ] = None
    folders: Annotated[tuple[str, ...], about("The folders to merge.")] = ()
    ids: Annotated[tuple[str, ...], about("The hits to move or exclude, or examples to add.")] = ()
    label: Annotated[str | None, about("For rename, add and merge; or the proposal to accept.")] = (
        None
    )
    parent: Annotated[str | None, about("For add and nest; else the top level.")] = None
    parts: Annotated[int | None, about("For split: the number of new folders.")] = None
    gather: Annotated[bool, about("For add: bring in the hits that fit.")] = True


class SavedInfo(Struct):
    name: _Name
    query: Annotated[str, about("The query; blank for a tree of topics.")]
    revision: _Revision
    published: _Published
    hits: Annotated[int, about("How many hits they hold.")]
    folders: Annotated[int, about("How many folders are on the top level.")]


class SavedList(Struct):
    saved: Annotated[list[SavedInfo], about("All for an editor; else any that is published.")]


class Edited(Struct):
    revision: _Revision
    folders: Annotated[list[str], about("The ids of the folders that the edit made.")]
    new: Annotated[list[str], about("The ids of the hits that a refresh brought.")]


class SavedData(ResultData):
    name: _Name
    revision: _Revision
    published: _Published
    new: Annotated[list[str], about("The ids of the hits of the latest refresh that found any.")]
    missing: Annotated[list[str], about("The ids of the hits that have left the index.")]
    excluded: Annotated[list[str], about("The ids of those that were taken out.")]
    proposals: Annotated[list[dict[str, Any]], about("Each proposed folder's label and ids.")]


class SavedSummary(Struct):
    rows: Annotated[
        list[dict[str, Any]], about("For each folder its count, years, words and typical papers.")
    ]
