import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

import searchclust
from searchclust.testing import planted_topics
from searchclust_plugins.clusterers.dbscan import dbscan
from tests.topics import classes_of


@pytest.mark.parametrize(("radius", "min_points"), [(0.01, 5), (0.06, 2), (0.08, 4), (0.12, 7)])
def test_cores_and_noise_equal_those_of_scikit_learn(radius, min_points):
    points = np.random.default_rng(0).random((150, 2))
    ours = dbscan(cdist(points, points), radius, min_points)
    theirs = DBSCAN(radius, min_samples=min_points).fit(points)
    cores = theirs.core_sample_indices_  # a border point within reach of two may go to either
    assert classes_of(ours[cores]) == classes_of(theirs.labels_[cores])
    assert ((ours < 0) == (theirs.labels_ < 0)).all()


def test_noise_goes_to_other():
    strays = [{"id": "violin", "text": "violin concerto"}, {"id": "tax", "text": "dental surgery"}]
    result = searchclust.cluster(planted_topics() + strays, algorithm="dbscan")
    assert len(result.folders) == 4
    assert {hit.id for hit in result.other} == {"violin", "tax"}
