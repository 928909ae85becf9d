"""A result as a table with one row for each hit."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from searchclust.errors import OptionError
from searchclust.integrations.extras import import_extra
from searchclust.search.spread import best_folders, strengths_by_rank

if TYPE_CHECKING:
    from searchclust.result import Result


def to_frame(result: Result, library: str, index: Any) -> Any:
    """A table of "pandas", "polars" or "arrow". `index` is the caller's own, for pandas."""
    if library not in ("pandas", "polars", "arrow"):
        raise OptionError(f"A frame is one of pandas, polars or arrow, not {library!r}.")
    package = "pyarrow" if library == "arrow" else library
    module = import_extra(package, "to_frame", package)
    columns = _columns(result)
    if library == "pandas":
        frame = module.DataFrame(columns)
        for name in "folder", "label", "sub_folder", "sub_label":  # None, as in `Result.labels`
            frame[name] = module.Series(columns[name], dtype=object)
        return frame if index is None else frame.set_axis(index)
    columns = {name: _of_one_type(values) for name, values in columns.items()}
    return module.table(columns) if library == "arrow" else module.DataFrame(columns, strict=False)


def _columns(result: Result) -> dict[str, list[Any]]:
    hits, homes = result.hits, best_folders(result.folders)
    inner = {folder: best_folders(folder.folders) for folder in result.folders}
    strengths = {folder: strengths_by_rank(folder) for folder in result.folders}
    tops = [homes.get(hit.rank) for hit in hits]
    subs = [top and inner[top].get(hit.rank) for hit, top in zip(hits, tops, strict=True)]
    documents = [hit.document for hit in hits]
    columns: dict[str, list[Any]] = {
        "id": [hit.id for hit in hits],
        "title": [document.title for document in documents],
        "folder": [top and top.id for top in tops],
        "label": [top and top.label for top in tops],
        "sub_folder": [sub and sub.id for sub in subs],
        "sub_label": [sub and sub.label for sub in subs],
        "strength": [top and strengths[top][h.rank] for h, top in zip(hits, tops, strict=True)],
        "score": [hit.score for hit in hits],
        "url": [document.url for document in documents],
        "text": [document.text for document in documents],
    }
    for name in dict.fromkeys(name for document in documents for name in document.fields):
        values = [document.fields.get(name) for document in documents]
        columns[f"fields.{name}" if name in columns else name] = values
    return columns


def _of_one_type(values: list[Any]) -> list[Any]:
    """Polars and Arrow allow one type in a column, so mixed values become text."""
    types = {type(value) for value in values if value is not None}
    if len(types) < 2 or types == {int, float}:
        return values
    return [None if value is None else str(value) for value in values]
