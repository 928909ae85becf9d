import numpy as np
import pytest
from scipy.sparse import csr_array

from searchclust import Group
from searchclust_plugins.refiners.reorganize import (
    Clusters,
    ReorganizeOptions,
    move_outliers,
    reorganize,
    strongest_groups,
)
from tests.topics import blobs, classes_of, sets_of

OPTIONS = ReorganizeOptions()


def groups_from(labels):
    return [Group(np.flatnonzero(labels == label)) for label in np.unique(labels)]


def test_weighted_distances_equal_a_plain_calculation_after_a_move():
    points, labels = blobs([[0, 0], [4, 0]], 6, 1)
    clusters = Clusters(points, labels)
    clusters.move(np.array([0]), np.array([1]))
    members = points[clusters.labels == 1]
    others = [np.delete(members, n, axis=0).mean(axis=0) for n in range(len(members))]
    from_centre = np.linalg.norm(members - others, axis=1)
    weights = np.exp(-((from_centre / from_centre.mean()) ** 2) / 2)
    expected = np.average(np.linalg.norm(members - points[1], axis=1), weights=weights)
    assert clusters.to_clusters(np.array([1]))[1, 0] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(("place", "expected"), [([9, 0], 1), ([-3, 9], 0), ([4.6, 0], -1)])
def test_an_outlier_moves_stays_or_stands_alone(place, expected):
    """The last is nearer its own centre, but the other cluster's members weigh more around it."""
    points, labels = blobs([[0, 0], [10, 0]], [12, 40], 0.3)
    points[12:, 0] = np.linspace(5, 15, 40) if expected < 0 else points[12:, 0]
    clusters = Clusters(np.vstack([points, place]), np.append(labels, 0))
    move_outliers(clusters, ReorganizeOptions(density=10))
    assert clusters.labels[-1] == expected


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_a_sparse_cluster_gives_its_members_to_nearer_ones(form):
    points, truth = blobs([[0, 0], [10, 0], [0, 10]], 12, 0.5)
    labels = np.where(np.arange(36) % 4 == 0, 3, truth)
    assert sets_of(reorganize(groups_from(labels), form(points), OPTIONS)) == classes_of(truth)


def test_clusters_on_the_same_spot_merge_and_distant_ones_do_not():
    points, truth = blobs([[0, 0], [10, 0]], 20, 0.5)
    labels = np.where(truth == 0, np.arange(40) % 2, 2)
    refined = reorganize(groups_from(labels), points, ReorganizeOptions(density=0))
    assert sets_of(refined) == classes_of(truth)


def test_a_hit_starts_in_its_strongest_group():
    groups = [Group([0, 1, 2], [0.9, 0.2, 0.5]), Group([1, 2, 3], [0.8, 0.5, 0.0])]
    assert strongest_groups(groups, 5).tolist() == [0, 1, 0, 1, -1]


@pytest.mark.filterwarnings("error")
def test_identical_points_end_as_one_unlabelled_group():
    groups = [Group([0, 1], label="old"), Group([2, 3]), Group([4])]
    (group,) = reorganize(groups, np.zeros((5, 0)), OPTIONS)
    assert (group.members.tolist(), group.label) == ([0, 1, 2, 3, 4], None)
