"""The rows of pandas, Polars and Arrow tables and of Parquet files, as plain Python values.

No library is imported to recognise its tables: whoever holds one has imported it already.
"""

import math
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from decimal import Decimal
from typing import IO, Any

from searchclust.errors import InputError, OptionError
from searchclust.integrations.extras import import_extra

PARQUET_SUFFIXES = (".parquet", ".pq")
_BATCH_ROWS = 1024  # converted to Python objects at once


@dataclass(frozen=True)
class Table:
    """Rows that can be read once. A table of one nameless column has no `names`."""

    names: list[str] | None
    rows: Iterable[Sequence[Any]]
    index: Any = None
    """The index of a pandas frame or series."""

    def without(self, column: str) -> tuple["Table", list[Any]]:
        """The table less one column, and that column's values."""
        names = self.names or []
        if column not in names:
            raise OptionError(f"The table has no column {column!r}; it has {', '.join(names)}.")
        at, rows = names.index(column), list(self.rows)
        rest = [[*row[:at], *row[at + 1 :]] for row in rows]
        return replace(self, names=names[:at] + names[at + 1 :], rows=rest), [r[at] for r in rows]

    def plain_rows(self) -> Iterator[list[Any]]:
        return ([_plain(value) for value in row] for row in self.rows)


def as_table(given: Any) -> Table | None:
    """A data frame, a series, an Arrow table or the path of a Parquet file; else None."""
    if isinstance(given, Table):
        return given
    if isinstance(given, str | os.PathLike):
        path = os.fspath(given)
        return read_parquet(path) if path.lower().endswith(PARQUET_SUFFIXES) else None
    libraries = {kind.__module__.partition(".")[0] for kind in type(given).__mro__}
    if "pandas" in libraries and hasattr(given, "notna"):
        return _from_pandas(given)
    if "polars" in libraries:
        return _from_polars(given)
    if "pyarrow" in libraries or hasattr(given, "__arrow_c_stream__"):
        return _from_arrow(given)
    return None


def read_parquet(file: str | IO[bytes]) -> Table:
    """A Parquet file, read a batch of rows at a time."""
    parquet = import_extra("pyarrow.parquet", "Reading Parquet", "pyarrow")

    def rows() -> Iterator[Sequence[Any]]:
        with opened:
            yield from _arrow_rows(opened.iter_batches(_BATCH_ROWS, columns=names))

    try:
        opened = parquet.ParquetFile(file)
    except (OSError, ValueError) as error:
        name = file if isinstance(file, str) else "it"
        raise InputError(f"{name} cannot be read as Parquet: {error}") from None
    # pandas saves an unnamed index as a column. It says nothing about the documents.
    names = [name for name in opened.schema_arrow.names if not name.startswith("__index_level_")]
    return Table(names, rows())


def _from_pandas(given: Any) -> Table:
    import pandas as pd

    if not isinstance(given, pd.DataFrame):
        series = pd.Series(given)
        values = series.astype(object).where(series.notna(), None)
        return Table(None, zip(values), series.index)
    # A named index holds data, as after `set_index("id")`.
    levels = [name for name in given.index.names if name is not None and name not in given.columns]
    frame = given.reset_index(levels) if levels else given
    names = [" ".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in frame.columns]
    values = frame.astype(object).where(frame.notna(), None)
    return Table(names, values.itertuples(index=False, name=None), given.index)


def _from_polars(given: Any) -> Table | None:
    import polars as pl

    if isinstance(given, pl.Series):
        return Table(None, zip(given.to_list()))
    frame = given.collect() if isinstance(given, pl.LazyFrame) else given
    return Table(frame.columns, frame.iter_rows()) if isinstance(frame, pl.DataFrame) else None


def _from_arrow(given: Any) -> Table | None:
    arrow = import_extra("pyarrow", "Reading an Arrow table", "pyarrow")
    if isinstance(given, arrow.Array | arrow.ChunkedArray):
        return Table(None, zip(given.to_pylist()))
    if not hasattr(given, "__arrow_c_stream__"):
        return None
    table = arrow.table(given)
    table = table.drop_columns([n for n in table.column_names if n.startswith("__index_level_")])
    return Table(table.column_names, _arrow_rows(table.to_batches(_BATCH_ROWS)))


def _arrow_rows(batches: Iterable[Any]) -> Iterator[Sequence[Any]]:
    for batch in batches:
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


def _plain(value: Any) -> Any:
    """A cell as JSON could hold it. Binary data that is no text, such as a picture, is None."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()  # frames keep dates as times at midnight
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, list | tuple | set):
        items = sorted(value, key=str) if isinstance(value, set) else value
        return [item for item in map(_plain, items) if item is not None]
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return None
    return _plain(value.tolist()) if hasattr(value, "tolist") else str(value)
