import pytest
from sklearn.cluster import AgglomerativeClustering

from searchclust import Features
from searchclust.arrays import unit_rows
from searchclust_plugins.clusterers.ahc import AhcOptions, cluster, cut, joining_steps
from tests.topics import blobs, classes_of, sets_of


@pytest.mark.parametrize("linkage", ["average", "complete", "single", "ward"])
def test_cuts_equal_those_of_scikit_learn(linkage):
    points = unit_rows(blobs([[0] * 6], 40, 1)[0])
    steps = joining_steps(points @ points.T, linkage)
    metric = "euclidean" if linkage == "ward" else "cosine"
    for count in (2, 5, 12):
        theirs = AgglomerativeClustering(count, linkage=linkage, metric=metric).fit_predict(points)
        assert classes_of(cut(steps, len(points) - count)) == classes_of(theirs)


def test_branches_of_the_tree_are_sub_folders():
    kinds = ["bread dough rye", "bread dough wheat", "planet orbit Mars", "planet orbit Venus"]
    features = Features.of([f"{kind} {n}" for kind in kinds for n in range(10, 17)])
    groups = cluster(features, AhcOptions(k=2, meaning=0))
    assert [sets_of(group.children) for group in groups] == [
        {frozenset(range(start, start + 7)) for start in starts} for starts in ((0, 7), (14, 21))
    ]
