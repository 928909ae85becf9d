import math
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from searchclust.arrays import unit_rows
from searchclust.web import hit_map as maps
from searchclust.web.hit_map import HEIGHT, WIDTH, hit_map, positions
from searchclust.web.pictures import treemap, year_bars
from searchclust.web.projection import project
from searchclust.web.tree import Node, folder_nodes
from tests.topics import blobs


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 10_000), min_size=1, max_size=30))
def test_tiles_fill_the_frame_in_proportion(counts):
    tiles = treemap([Node("", "", range(count), []) for count in counts])
    assert len(tiles) == len(counts)
    areas = {count: max(count, 0.04 * sum(counts)) for count in counts}  # room for a name
    for tile in tiles:
        share = areas[tile.node.count] / sum(map(areas.get, counts))
        assert tile.width * tile.height == pytest.approx(100**2 * share)
        assert max(tile.x + tile.width, tile.y + tile.height) < 100.001
    for a, b in combinations(tiles, 2):
        assert a.x + a.width < b.x + 1e-6 or a.y + a.height < b.y + 1e-6


@pytest.mark.parametrize("each", [3, 40])
def test_the_map_keeps_neighbours_together(each):
    vectors, labels = blobs(np.eye(8, 30), each, 0.08)
    points = project(unit_rows(vectors))
    distances = np.linalg.norm(points[:, None] - points, axis=2) + np.eye(len(points))
    assert (labels[distances.argmin(axis=1)] == labels).all()
    assert (points.min(), points.max()) == (0, 1)


@pytest.mark.parametrize("shape", [(1, 4), (2, 1), (6, 0), (6, 4)])
def test_the_map_of_nothing_much_is_finite(shape):
    assert np.isfinite(project(np.zeros(shape, np.float32))).all()


def test_the_map_samples_every_folder_and_no_dot_hides_another(index, monkeypatch):
    monkeypatch.setattr(maps, "_MOST_DOTS", 20)
    result = index.cluster(sorted(document.id for document in index if "year" in document.fields))
    nodes = folder_nodes(result)
    drawn = hit_map(result.hits, positions(result, nodes), nodes, None)
    assert Counter(dot.colour for dot in drawn.dots) == {node.colour: 5 for node in nodes}
    assert [label.node for label in drawn.labels] == nodes
    assert all(0 < dot.x < WIDTH and 0 < dot.y < HEIGHT for dot in drawn.dots)
    assert all(math.dist(a[1:3], b[1:3]) > 7.6 for a, b in combinations(drawn.dots, 2))


def test_years_keep_their_gaps_and_their_sum():
    assert year_bars([("2001", 4), ("2003-05", 2), ("n.d.", 7)]) == [
        ("2001", 4, 100),
        ("2002", 0, 0),
        ("2003", 2, 50),
    ]
    bars = year_bars([("1500", 1), ("1501", 2), ("2020", 5)])
    assert len(bars) <= 40
    assert sum(bar.hits for bar in bars) == 8
