"""The geometry of the treemap and the chart of years, in percent of their frames."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from searchclust.web.tree import Node

_ASPECT = 1.25  # about the frame's width over its height
_LEAST_SHARE = 0.04  # of all the hits. A smaller folder is drawn this large, to hold its name.
_MOST_BARS = 40


class Tile(NamedTuple):
    node: Node
    x: float
    y: float
    width: float
    height: float


class Bar(NamedTuple):
    years: str
    hits: int
    height: float


def treemap(nodes: Sequence[Node]) -> list[Tile]:
    """Areas follow counts, and tiles are near square (Bruls, Huizing and van Wijk 2000)."""
    waiting, tiles = sorted(nodes, key=lambda node: -node.count), list[Tile]()
    least = _LEAST_SHARE * max(sum(node.count for node in nodes), 1)
    area = {node: max(node.count, least) for node in nodes}
    x, y = 0.0, 0.0  # the corner of what is still empty
    while waiting:
        width, height, total = 100 - x, 100 - y, sum(area[node] for node in waiting)
        upright = width * _ASPECT >= height
        ratio = width * _ASPECT / height if upright else height / (width * _ASPECT)
        taken = _row_length([area[node] / total for node in waiting], ratio)
        row, waiting = waiting[:taken], waiting[taken:]
        size, done = sum(area[node] for node in row), 0.0
        depth = (width if upright else height) * size / total
        for node in row:
            share = area[node] / size
            if upright:
                tiles.append(Tile(node, x, y + done * height, depth, share * height))
            else:
                tiles.append(Tile(node, x + done * width, y, share * width, depth))
            done += share
        x, y = (x + depth, y) if upright else (x, y + depth)
    return tiles


def _row_length(shares: list[float], ratio: float) -> int:
    """How many tiles to lay along the short side, before the worst of them gets more oblong."""

    def worst(length: int) -> float:
        square = sum(shares[:length]) ** 2 * ratio
        return max(square / shares[length - 1], shares[0] / square)

    return next((n for n in range(1, len(shares)) if worst(n + 1) > worst(n)), len(shares))


def year_bars(values: Iterable[tuple[str, int]]) -> list[Bar]:
    """A bar for each year from the first to the last, or for each run of years if they are many.

    `values` are those of the field "year", each with its count.
    """
    counts = Counter[int]()
    for value, count in values:
        if value[:4].isdecimal():
            counts[int(value[:4])] += count
    if not counts:
        return []
    first, last = min(counts), max(counts)
    step = (last - first) // _MOST_BARS + 1
    runs = [range(start, min(start + step, last + 1)) for start in range(first, last + 1, step)]
    sums = [sum(counts.get(year, 0) for year in run) for run in runs]
    names = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return [Bar(name, n, 100 * n / max(sums)) for name, n in zip(names, sums, strict=True)]
