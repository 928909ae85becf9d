import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

from searchclust.arrays import unit_rows
from searchclust_plugins.clusterers import tca
from searchclust_plugins.clusterers.tca import TcaOptions, component_weights, gaps, mixtures
from tests.topics import blobs


def test_without_the_entropy_and_the_prior_it_is_scikit_learns_mixture(monkeypatch):
    monkeypatch.setattr(tca, "_PRIOR", 0)
    points, _ = blobs([[0, 0], [3, 0]], [70, 30], 0.8)
    plain = TcaOptions(similarity_weight=0, max_iterations=300)
    ours = mixtures(points, np.array([2]), 1, plain)[0][0]
    mixture = GaussianMixture(2, covariance_type="spherical", tol=1e-9, random_state=0)
    theirs = mixture.fit(points).predict_proba(points).T
    assert ours[ours[:, 0].argsort()] == pytest.approx(theirs[theirs[:, 0].argsort()], abs=1e-3)


def test_weights_blend_responsibility_and_entropy():
    shares = np.array([[1.0, 1, 1, 0], [0, 0, 0, 1]])
    blended = 0.6 * np.array([3 / 4, 1 / 4]) + 0.6 * np.array([np.log(3) / np.log(4), 0])
    weights = component_weights(shares, np.ones((2, 4)), TcaOptions())
    assert weights.ravel() == pytest.approx(blended / blended.sum())


@pytest.mark.parametrize("count", [2, 3, 5])
def test_the_gap_rises_until_the_true_number_and_then_levels_off(count):
    centres = np.random.default_rng(1).normal(size=(count, 20))
    points, counts = unit_rows(blobs(centres, 30, 0.3)[0]), np.arange(1, 9)
    _, losses = mixtures(points, counts, 3, TcaOptions())
    gap = gaps(points, counts, losses, TcaOptions())
    assert counts[gap > 0.9 * gap.max()][0] == count
