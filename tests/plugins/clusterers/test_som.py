import numpy as np
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr

from searchclust.arrays import unit_rows
from searchclust_plugins.clusterers.som import join_units, train


def test_the_map_keeps_neighbours_together_and_uses_its_units():
    sheet = np.random.default_rng(0).uniform(-1, 1, (300, 2))
    # The sheet lies askew, so that the map must unfold from its flat start.
    turn = np.linalg.qr(np.random.default_rng(1).normal(size=(5, 5)))[0]
    points = unit_rows(np.hstack([sheet, np.ones((300, 1)), np.zeros((300, 2))]) @ turn)
    grid = np.indices((5, 5)).reshape(2, -1).T
    homes = train(points, grid, 20)
    assert spearmanr(pdist(sheet), pdist(grid[homes])).statistic > 0.85
    assert len(set(homes)) == 25


def test_only_units_that_touch_are_joined_unless_k_demands_more():
    places, gains = np.array([[0, 0], [0, 1], [0, 2], [4, 4]]), np.ones((4, 4))
    gains[2, :2] = gains[:2, 2] = -1
    assert join_units(places, gains, np.ones(4), None).tolist() == [0, 0, 2, 3]
    assert join_units(places, gains, np.ones(4), 2).tolist() == [0, 0, 0, 3]
    assert join_units(places, gains, np.ones(4), 1).tolist() == [0, 0, 0, 0]
