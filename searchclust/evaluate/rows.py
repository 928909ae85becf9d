"""Reads the rows of a small table of known columns, saved as JSON or as separated text."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import msgspec

from searchclust.document import value_text
from searchclust.errors import InputError
from searchclust.reading import Source

Columns = Mapping[str, Sequence[str]]
"""The names that each column may have, the likeliest first, in lower case and letters only."""
Row = tuple[str, list[str]]
"""A place in the file, such as "line 7", and the cells there."""

_SEPARATORS = "\t,;| "
_HEADER_LINES = 10  # how far down a header may be, under a title or notes
_AFTER_FIRST_CELL = re.compile(r"\d+(:)|[^\s,;|]+ *([\t,;|])")


def rows_of(source: Source, columns: Columns) -> Iterator[Row]:
    """The named columns of each row, in their order. With no names, a row is as it was written."""
    if source.head.lstrip().startswith(("{", "[")):
        return _json_rows(source, columns)
    return _text_rows(list(source.lines()), columns)


def _json_rows(source: Source, columns: Columns) -> Iterator[Row]:
    for place, item in _json_items(source):
        if not isinstance(item, dict):
            raise InputError(f"{place} is not a JSON object")
        if places := _places(item, columns):
            values = list(item.values())
            yield place, [_cell(values[n]) for n in places]
        elif place == "the object":  # keyed by id, as {"q1": "a query"} or {"q1": {"d1": 2}}
            for key, value in item.items():
                pairs = value.items() if isinstance(value, dict) else [(value,)]
                yield from ((f"key {key!r:.40}", [key, *map(_cell, pair)]) for pair in pairs)
        else:
            raise InputError(f"{place} should have a key for each of: {', '.join(columns)}")


def _json_items(source: Source) -> Iterable[tuple[str, Any]]:
    """The one value that the file holds, the items of its one list, or a value for each line."""
    text = source.text()
    try:
        whole = msgspec.json.decode(text)
    except msgspec.DecodeError:
        lines = enumerate(text.split("\n"), 1)
        return [(f"line {n}", _decoded(line, n)) for n, line in lines if line.strip()]
    if isinstance(whole, list):
        return [(f"item {n}", item) for n, item in enumerate(whole, 1)]
    return [("the object", whole)]


def _decoded(line: str, number: int) -> Any:
    try:
        return msgspec.json.decode(line)
    except msgspec.DecodeError as error:
        raise InputError(f"line {number}: {error}") from None


def _cell(value: Any) -> str:
    return "" if value is None else value_text(value).strip()


def _text_rows(lines: list[str], columns: Columns) -> Iterator[Row]:
    for start, line in enumerate(lines[:_HEADER_LINES], 1):
        for separator in _SEPARATORS:
            names = _split(line, separator)
            is_sentence = separator == " " and (len(names) > 4 or re.match(r"\S*\d", line))
            if not is_sentence and (places := _places(names, columns)):
                for place, cells in _cells(lines, start, separator, len(names)):
                    yield place, [cells[n] if n < len(cells) else "" for n in places]
                return
    # With no header, whatever follows the first id is the separator.
    first = next((line.strip() for line in lines if line.strip()[:1] not in "#"), "")
    found = _AFTER_FIRST_CELL.match(first)
    separator = found[1] or found[2] if found else " "
    yield from _cells(lines, 0, separator, 2 if len(columns) == 2 else None)


def _cells(lines: list[str], start: int, separator: str, width: int | None) -> Iterator[Row]:
    """The rows after line `start`, less blank ones and comments.

    Any cells past `width` are joined to the last one: they are a query that holds the separator.
    """
    rest = lines[start:]
    # Only a spreadsheet's cell can run over several lines. Elsewhere a quote may be left open.
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
    if separator in ",;":
        try:
            numbered = [(reader.line_num, cells) for cells in reader]
        except csv.Error as error:
            raise InputError(f"line {start + reader.line_num}: {error}") from None
    else:
        numbered = [(n, _split(line, separator)) for n, line in enumerate(rest, 1)]
    for number, cells in numbered:
        while cells and not cells[-1].strip() and len(cells) != width:
            cells.pop()
        if width and len(cells) > width:
            cells[width - 1 :] = [f"{separator} ".join(cells[width - 1 :])]
        if "".join(cells).strip() and not cells[0].startswith("#"):
            yield f"line {start + number}", [cell.strip() for cell in cells]


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:  # the quotes are part of the text
        return line.split(separator)


def _places(names: Iterable[str], columns: Columns) -> list[int] | None:
    """Where each of the columns is among these names, if all are there."""
    bare = [re.sub("[^a-z]", "", name.lower()) for name in names]
    places = [next((bare.index(n) for n in known if n in bare), -1) for known in columns.values()]
    return None if -1 in places else places
