import numpy as np
from sklearn.cluster import BisectingKMeans

from searchclust.arrays import unit_rows
from searchclust_plugins.clusterers.kmeans import KMeansOptions, bisections, cluster
from searchclust_plugins.numerics.space import gram_of
from tests.topics import blobs, classes_of, planted, sets_of


def test_bisecting_cuts_as_scikit_learn_does():
    centres = [[9, 2, 0], [9, -2, 0], [-9, 0, 5], [-9, 0, -5]]
    points = unit_rows(blobs(centres, 15, 0.2)[0])
    partitions = bisections(gram_of(points), 4, KMeansOptions())
    for count in (2, 3, 4):
        theirs = BisectingKMeans(count, n_init=5, random_state=0).fit_predict(points)
        assert classes_of(partitions[count - 1]) == classes_of(theirs)


def test_bisecting_on_words_alone_chooses_the_planted_number():
    features, topics = planted()
    groups = cluster(features, KMeansOptions(bisecting=True, meaning=0))
    assert sets_of(groups) == classes_of(topics)


def test_bisecting_stops_at_identical_points():
    assert not bisections(np.ones((5, 5), np.float32), 3, KMeansOptions()).any()
