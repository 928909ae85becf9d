"""The geometry of the treemap, the map and the chart of years, in percent of their frames."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from searchclust.arrays import Array
from searchclust.result import Result
from searchclust.search.hits import Hit
from searchclust.web.projection import project
from searchclust.web.views import Node, year_of

_ASPECT = 1.4  # about the frame's width over its height
_MOST_DOTS = 500
_MOST_BARS = 40
_LABEL_WIDTH, _LABEL_HEIGHT = 1.25, 5  # of one character


class Tile(NamedTuple):
    node: Node
    x: float
    y: float
    width: float
    height: float


class Dot(NamedTuple):
    hit: Hit
    x: float
    y: float
    colour: str
    faint: bool


class Map(NamedTuple):
    dots: list[Dot]
    labels: list[Tile]


class Bar(NamedTuple):
    years: str
    hits: int
    height: float


def treemap(nodes: Sequence[Node]) -> list[Tile]:
    """Areas follow counts, and tiles are near square (Bruls, Huizing and van Wijk 2000)."""
    waiting, tiles = sorted(nodes, key=lambda node: -node.count), list[Tile]()
    x, y = 0.0, 0.0
    while waiting:
        width, height, total = 100 - x, 100 - y, sum(node.count for node in waiting)
        upright = width * _ASPECT >= height
        ratio = width * _ASPECT / height if upright else height / (width * _ASPECT)
        taken = _row_length([node.count / total for node in waiting], ratio)
        row, waiting = waiting[:taken], waiting[taken:]
        size, done = sum(node.count for node in row), 0.0
        depth = (width if upright else height) * size / total
        for node in row:
            share = node.count / size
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


def positions(result: Result) -> Array:
    """A point for each of the best hits, if the result has vectors."""
    if result.vectors is None:
        return np.zeros((0, 2))
    points: Array = 5 + 90 * project(result.vectors[:_MOST_DOTS]).astype(float)
    return points


def hit_map(hits: Sequence[Hit], points: Array, nodes: Sequence[Node], chosen: Node | None) -> Map:
    """A hit has the colour of the open folder if it is in it, else that of its largest."""
    dots, labels = list[Dot](), list[Tile]()
    for hit, (x, y) in zip(hits, points.tolist(), strict=False):
        colours = (node.colour for node in [chosen, *nodes] if node and hit.id in node.ids)
        dots.append(
            Dot(hit, x, y, next(colours, "grey"), bool(chosen and hit.id not in chosen.ids))
        )
    for node in [chosen, *nodes]:
        own = points[[n for n, dot in enumerate(dots) if node and dot.hit.id in node.ids]]
        if node and len(own) and node.colour != "grey":
            width = _LABEL_WIDTH * min(len(node.label.encode()), 2 * len(node.label), 40)
            x, y = np.median(own, axis=0).tolist()
            x = min(max(x, width / 2), 100 - width / 2)
            if not any(
                abs(x - other.x) < (width + other.width) / 2 and abs(y - other.y) < _LABEL_HEIGHT
                for other in labels
            ):
                labels.append(Tile(node, x, y, width, _LABEL_HEIGHT))
    return Map(dots, labels)


def years_of(hits: Iterable[Hit]) -> Counter[int]:
    return Counter(filter(None, (year_of(hit.document) for hit in hits)))


def year_bars(counts: Mapping[int, int]) -> list[Bar]:
    """A bar for each year from the first to the last, or for each run of years if they are many."""
    if not counts:
        return []
    first, last = min(counts), max(counts)
    step = (last - first) // _MOST_BARS + 1
    runs = [range(start, min(start + step, last + 1)) for start in range(first, last + 1, step)]
    sums = [sum(counts.get(year, 0) for year in run) for run in runs]
    names = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return [Bar(name, n, 100 * n / max(sums)) for name, n in zip(names, sums, strict=True)]
