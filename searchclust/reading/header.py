"""Finds the row that names a table's columns."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from searchclust.reading.column_names import role_of
from searchclust.reading.layout import find_columns

LONGEST_NAME = 60


def find_header(rows: Sequence[tuple[int, list[str]]], chosen: Mapping[str, str]) -> int | None:
    """Which of the numbered rows is the header. None if the data starts at once.

    Rows above the first full one are titles. A row below it is the header only if it has known
    names and the full rows above it are a preamble, since values can be names too.
    """
    sizes = [1 + sum(map(bool, cells[1:])) for _, cells in rows]  # row numbers have no name
    counts = Counter(sizes)
    usual = max(counts, key=lambda size: (counts[size] * size, size))
    first_full = next(at for at, size in enumerate(sizes) if size >= usual)
    known = [known_names(cells, chosen) for _, cells in rows]
    least_step = min((below[0] - above[0] for above, below in pairwise(rows)), default=1)

    def follows_preamble(at: int) -> bool:
        above = [rows[n][1] for n in range(first_full, at) if sizes[n] >= usual]
        if max(known[: first_full + 1]) > 1:
            return False
        # A blank row sets a preamble apart, unless every row is followed by one.
        is_set_apart = rows[at][0] - rows[at - 1][0] > least_step
        is_second_header = len(above) == 1 and known[at] == sizes[at]
        return is_set_apart or is_second_header or all(map(_is_remark, above))

    likely = [
        at
        for at, count in enumerate(known)
        if (count > 0 if at <= first_full else count > 1 and follows_preamble(at))
    ]
    if likely:
        return max(likely, key=lambda at: (known[at], sizes[at] > 1))
    _, cells = rows[first_full]
    return None if any(map(_is_long, cells)) or cells[0].isdigit() else first_full


def known_names(row: list[str], chosen: Mapping[str, str]) -> int:
    """How many roles a row names, and how many of the columns that the user chose."""
    names = [cell for cell in row if 0 < len(cell) <= LONGEST_NAME]
    roles = {found[0] for name in names if (found := role_of(name))}
    return len(roles) + sum(bool(find_columns(name, names)) for name in chosen.values())


def _is_remark(cells: list[str]) -> bool:
    """Whether a row is like "Search:, bees" or "Exported on 1 March, 2020"."""
    return any(_is_long(c) or c.endswith((":", "：")) or any(map(str.isdigit, c)) for c in cells)


def _is_long(cell: str) -> bool:
    return len(cell) > LONGEST_NAME or cell.count(" ") > 4
