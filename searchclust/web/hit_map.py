"""Lays out the map of hits, so that no dot or label covers another at any size of screen.

The frame is a grid of hexagonal cells. Labels take the cells that they cover, and each dot then
takes the free cell that is nearest to its true place.
"""

import unicodedata
from collections.abc import Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

import numpy as np

from searchclust.arrays import Array
from searchclust.result import Result
from searchclust.search.hits import Hit
from searchclust.web.projection import project
from searchclust.web.tree import Node

# Lengths are in the units of the SVG's viewBox. On a phone, one is about a pixel.
WIDTH, HEIGHT = 360, 340
_CELL = 8
_MARGIN = 16  # between the frame and the outermost true places
_LETTER, _LINE = 7.4, 16  # the width of a Latin letter in a label, and a label's height
_LONGEST_LABEL = 26  # Latin letters
_MOST_LABELS = 16  # the legend names every folder
_MOST_DOTS = 300  # more would be pushed far from their true places


class Dot(NamedTuple):
    hit: Hit
    x: float
    y: float
    colour: str
    faint: bool


class Label(NamedTuple):
    node: Node
    text: str
    x: float
    y: float


class Map(NamedTuple):
    dots: list[Dot]
    labels: list[Label]
    legend: Sequence[Node]
    width: int = WIDTH
    height: int = HEIGHT


def positions(result: Result, nodes: Sequence[Node]) -> dict[str, list[float]]:
    """The true places of a sample of the hits, by id. It has each folder in proportion."""
    if result.vectors is None or not nodes:
        return {}
    ranks = {hit.id: hit.rank for hit in result.hits}
    share = min(_MOST_DOTS / len(ranks), 1)
    samples = [
        [node.ids[row] for row in np.linspace(0, node.count - 1, size, dtype=int).tolist()]
        for node in nodes
        if (size := min(node.count, max(round(share * node.count), 3)))
    ]
    in_turn = dict.fromkeys(filter(None, chain(*zip_longest(*samples))))
    ids = sorted(islice(in_turn, _MOST_DOTS), key=ranks.__getitem__)
    points = project(result.vectors[[ranks[id_] for id_ in ids]]).astype(float)
    points = _MARGIN + points * (np.array([WIDTH, HEIGHT]) - 2 * _MARGIN)
    return dict(zip(ids, points.tolist(), strict=True))


def hit_map(
    hits: Sequence[Hit], places: dict[str, list[float]], nodes: Sequence[Node], chosen: Node | None
) -> Map:
    """A hit has the colour of the open folder if it is in it, else that of its largest."""
    folders = {node: set(node.ids) for node in filter(None, [chosen, *nodes])}
    cells, labels = _cells(), list[Label]()
    for node, ids in islice(folders.items(), _MOST_LABELS):
        own = [place for id_, place in places.items() if id_ in ids]
        if own and not node.is_other and (label := _label(node, np.median(own, 0), cells, labels)):
            labels.append(label)
    for label in labels:
        cells = cells[_is_clear_of(label, cells, _CELL, _CELL)]

    dots = []
    for hit in (hit for hit in hits if hit.id in places):
        nearest = _nearest(cells, places[hit.id])
        (x, y), cells = cells[nearest].tolist(), np.delete(cells, nearest, axis=0)
        colour = next((node.colour for node, ids in folders.items() if hit.id in ids), "grey")
        dots.append(Dot(hit, x, y, colour, bool(chosen and hit.id not in folders[chosen])))
    return Map(dots, labels, nodes)


def _cells() -> Array:
    """Cells × 2: their centres. Every other row is shifted by half a cell."""
    xs, ys = np.meshgrid(
        np.arange(_CELL, WIDTH - _CELL, _CELL), np.arange(_CELL, HEIGHT - _CELL / 2, _CELL * 0.87)
    )
    xs = xs + np.arange(len(xs))[:, None] % 2 * _CELL / 2
    return np.column_stack([xs.ravel(), ys.ravel()]).round(1)


def _label(node: Node, wanted: Array, cells: Array, others: list[Label]) -> Label | None:
    """The label at the cell nearest to `wanted` where it is in the frame and clear of others."""
    text = node.label[: 2 * _LONGEST_LABEL]
    while _width(text) > _LONGEST_LABEL * _LETTER:
        text = f"{text[:-2].rstrip(' ,')}…"
    size = np.array([_width(text), _LINE])
    fits = ((cells >= size / 2) & (cells <= [WIDTH, HEIGHT] - size / 2)).all(axis=1)
    for other in others:
        fits &= _is_clear_of(other, cells, _width(text) + _CELL, _LINE)
    if not fits.any():
        return None
    return Label(node, text, *cells[fits][_nearest(cells[fits], wanted)].tolist())


def _is_clear_of(label: Label, centres: Array, width: float, height: float) -> Array:
    """For each of the centres (n × 2), whether a box of this size there misses the label."""
    reach = (_width(label.text) + width) / 2, (_LINE + height) / 2
    return np.asarray((np.abs(centres - [label.x, label.y]) >= reach).any(axis=1))


def _nearest(cells: Array, place: Array | list[float]) -> int:
    return int(((cells - place) ** 2).sum(axis=1).argmin())


def _width(text: str) -> float:
    return _LETTER * sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)
