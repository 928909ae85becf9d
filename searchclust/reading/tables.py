"""Documents from the rows of a table, wherever its header is and whatever separates its cells."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, pairwise
from typing import Any

from searchclust.document import Document, plain
from searchclust.errors import InputError
from searchclust.reading.column_names import role_of
from searchclust.reading.header import LONGEST_NAME, find_header, known_names
from searchclust.reading.layout import Layout, describe, require_columns
from searchclust.reading.limits import MAX_LINE_CHARACTERS
from searchclust.reading.source import Source
from searchclust.reading.values import squeeze

Row = tuple[int, list[str]]
"""A row's number and its cells."""
SEPARATORS = ",;\t|，"
_SAMPLE_ROWS = 50
_TOTALS = ("total", "totals", "合计", "总计")
_NO_VALUE = {"", "[No abstract available]", "[No author name available]", "[No title available]"}


def table_documents(source: Source, rows: Iterable[Row], *, sheet: str = "") -> Iterator[Document]:
    """A document for each row below the header."""
    filled = _filled(rows)
    top = list(islice(filled, _SAMPLE_ROWS))
    if not top:
        return
    at = find_header(top, source.columns)
    header = top[at][1] if at is not None else [""] * max(len(cells) for _, cells in top)
    where = f"sheet {sheet}, " if sheet else ""
    below = f"header in row {top[at][0]}; " if at else ""
    top = top if at is None else top[at + 1 :]
    columns = _field_names(header)
    samples = [dict(zip(columns, cells, strict=False)) for _, cells in top]
    layout = _layout(columns, source.columns, samples)
    source.note(where + below + describe([layout], dict(zip(columns, header, strict=True))))
    for number, cells in chain(top, filled):
        if cells in (header, ["```"]):  # exports joined end to end, or a table pasted from a chat
            continue
        if any(cells[len(header) :]):
            source.skip(f"{where}row {number}", f"{len(cells)} cells under {len(header)} columns")
            continue
        document = layout.document(
            {n: c for n, c in zip(columns, cells, strict=False) if c not in _NO_VALUE}
        )
        if "text" in layout.roles and not document.text and document.title.lower() in _TOTALS:
            source.note(f"{where}row {number} was passed over as a row of totals")
        elif document.title or document.text:
            yield document
        else:
            source.skip(f"{where}row {number}", "no title or text")


def row_documents(
    names: Sequence[Any],
    rows: Iterable[Sequence[Any]],
    columns: Mapping[str, str] | None = None,
    note: Callable[[str], None] | None = None,
) -> Iterator[Document]:
    """A document for every row of Python values, as a data frame has them, even an empty row.

    None and NaN are missing values. `columns` maps a role to the column that the user chose for
    it, and `note` is told which columns were used.
    """
    header = list(map(str, names))
    fields = _field_names(header)
    records = (
        {f: v for f, v in zip(fields, map(plain, row), strict=False) if v is not None and v != ""}
        for row in rows
    )
    samples = list(islice(records, _SAMPLE_ROWS))
    if not samples:
        return
    layout = _layout(fields, columns or {}, samples)
    if note:
        note(describe([layout], dict(zip(fields, header, strict=True))))
    yield from map(layout.document, chain(samples, records))


def delimited_rows(source: Source) -> Iterator[Row]:
    """The rows of a CSV file, numbered by line. A stray quote harms only its own line."""
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    lines = source.lines()
    again = deque(islice(lines, 4 * _SAMPLE_ROWS))
    separator, width = _find_separator(list(again), source.columns)
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    number = 1
    while True:
        try:
            for cells in _parse(feed(), separator, strict=True):
                if (
                    len(taken) > 1
                    and len(cells) != width
                    and _has_cells(taken[1], separator, width)
                ):
                    raise csv.Error("a quote ran on into the next row")
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            # Some programs never quote, so a quotation mark may be part of the text.
            readings = (taken[0].split(separator), next(_parse(taken[:1], separator)))
            fitting = [
                row for row in readings if len(row) >= width and not "".join(row[width:]).strip()
            ]
            if fitting:
                yield number, fitting[0]
            else:
                source.skip(f"row {number}", "a quotation mark is not closed")
            again.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()


def has_header(head: str) -> bool:
    """Whether text starts with a row that names a title or text column, and another role."""
    lines = [line for line in head.split("\n", 50)[:50] if line.strip()][:5]
    above = "".join(lines[:-1])  # a header has a row below it
    for separator in (each for each in SEPARATORS if each in above):
        rows = list(_parse(lines, separator))
        for row, below in pairwise(rows):
            roles = {found[0] for cell in row if (found := role_of(cell[:LONGEST_NAME]))}
            if len(roles) > 1 and roles & {"title", "text"} and len(below) >= len(row):
                return True
    return False


def names_its_columns(rows: Iterable[Row], chosen: Mapping[str, str]) -> bool:
    """Whether a table has a header with a known name."""
    return any(known_names(cells, chosen) for _, cells in islice(rows, _SAMPLE_ROWS))


def _parse(lines: Iterable[str], separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _has_cells(line: str, separator: str, width: int) -> bool:
    return len(next(_parse([line], separator), [])) == width


def _find_separator(lines: list[str], chosen: Mapping[str, str]) -> tuple[str, int]:
    """The separator that gives the best header and the most even rows, and the header's width."""

    def judge(separator: str) -> tuple[int, bool, float, int]:
        rows = list(_filled(enumerate(_parse(lines, separator))))
        if not rows:
            return 0, False, 0, 0
        _, header = rows[find_header(rows[:_SAMPLE_ROWS], chosen) or 0]
        even = sum(len(row) == len(header) for _, row in rows) / len(rows)
        return known_names(header, chosen), len(header) > 1 and even > 0.5, even, len(header)

    verdicts = {separator: judge(separator) for separator in SEPARATORS}
    best = max(SEPARATORS, key=verdicts.__getitem__)
    return best, verdicts[best][-1]


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return ((number, cells) for number, row in rows if any(cells := list(map(str.strip, row))))


def _layout(
    fields: list[str], chosen: Mapping[str, str], samples: Sequence[Mapping[str, Any]]
) -> Layout:
    require_columns(chosen, fields)
    layout = Layout(fields, chosen, samples)
    if not layout.has_words:
        raise InputError(f"no column holds text; it has {', '.join(fields)}")
    return layout


def _field_names(header: list[str]) -> list[str]:
    """Distinct names that a query can use: "Cited by" becomes cited_by."""
    names: list[str] = []
    seen: Counter[str] = Counter()
    for number, written in enumerate(header, 1):
        name = "_".join(re.findall(r"[^\W_]+", written.casefold())) or f"column_{number}"
        seen[squeeze(name)] += 1
        names.append(name if seen[squeeze(name)] == 1 else f"{name}_{seen[squeeze(name)]}")
    return names
