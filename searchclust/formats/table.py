"""A result as CSV that is safe to open in a spreadsheet."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from searchclust.document import Document

if TYPE_CHECKING:
    from searchclust.result import Folder, Result
    from searchclust.search.hits import Hit
    from searchclust.search.passages import Passage

    Filed = tuple[str, str, str, Hit]  # a folder's id and label, the hit's strength there, the hit

_PLACE = ("folder", "label", "strength")
_COLUMNS = (*_PLACE, "rank", "id", "title", "url", "score", "snippet", "text")
_FOUND = ("exact", "page", "heading", "link")  # the last three are those of the best passage
_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel takes UTF-8 for the local code page
_LONGEST_CELL = 32_000  # Excel spills a cell of over 32,767 characters into new rows
_CONTROLS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_FORMULA = re.compile(r"(?!-\d+(?:\.\d+)?$)[=+\-@＝＋－＠]")


def to_csv(
    result: Result, *, once: bool = False, link: Callable[[Hit, Passage], str] | None = None
) -> str:
    """A row for each hit in each folder, and in Other. A hit's fields follow as columns.

    With `once`, each hit has one row, in rank order, that names all its folders. `link` gives
    the address of a passage, in place of its `url`.
    """
    fields = list(dict.fromkeys(name for hit in result.hits for name in hit.fields))
    ranks = {hit.id: rank for rank, hit in enumerate(result.hits, 1)}
    filed = [*_filed(result.folders, ()), *(("other", "Other", "", hit) for hit in result.other)]
    names = [f"fields.{name}" if name in _COLUMNS else name for name in fields]
    found = [f"passage.{name}" if name in fields else name for name in _FOUND]
    rows: list[Sequence[object]] = [[*_COLUMNS, *names, *found]]
    for *place, hit in _joined(filed, result.hits) if once else filed:
        score, best = "" if hit.score is None else f"{hit.score:.4f}", hit.passages[0]
        own = ranks[hit.id], hit.id, hit.title, hit.url or "", score, hit.snippet, hit.document.text
        values = [Document(fields={"it": hit.fields.get(name)}).values("it") for name in fields]
        address = link(hit, best) if link else best.url
        where = str(hit.exact).lower(), best.page or "", best.heading or "", address or ""
        rows.append([*place, *own, *map("; ".join, values), *where])
    return csv_text(rows)


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Any table, with each cell on one line and none that a spreadsheet would run as a formula."""
    output = io.StringIO()
    csv.writer(output).writerows(map(_cell, row) for row in rows)
    return _BYTE_ORDER_MARK + output.getvalue()


def _joined(filed: Sequence[Filed], hits: Sequence[Hit]) -> Iterator[Filed]:
    """Each hit once, with all its folders' ids, labels and strengths."""
    places: dict[str, list[Sequence[str]]] = {hit.id: [] for hit in hits}
    for *place, hit in filed:
        places[hit.id].append(place)
    for hit in hits:
        ids, labels, strengths = map("; ".join, zip(*places[hit.id], strict=True))
        yield ids, labels, strengths, hit


def _filed(folders: Sequence[Folder], above: tuple[str, ...]) -> Iterator[Filed]:
    """Each hit under the deepest folders that hold it."""
    for folder in folders:
        path = (*above, folder.label)
        deeper = {hit.id for child in folder.folders for hit in child.hits}
        for hit, strength in zip(folder.hits, folder.strengths, strict=True):
            if hit.id not in deeper:
                yield folder.id, " > ".join(path), f"{strength:.3f}", hit
        yield from _filed(folder.folders, path)


def _cell(value: object) -> str:
    text = _CONTROLS.sub(" ", str(value)[:_LONGEST_CELL]).strip()
    return f"'{text}" if _FORMULA.match(text) else text
