import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.spatial.distance import cdist

import searchclust
from searchclust.testing import planted_topics
from searchclust_plugins.clusterers.wmd import Distances, WmdOptions, cluster, k_medoids
from tests.topics import blobs


def bags(size):
    """Keywords from one of three regions of a space, their weights, and the words' vectors."""
    chance, (vectors, _) = np.random.default_rng(0), blobs(np.eye(3) * 2, 20, 0.8)
    terms = np.array([chance.permutation(20)[:4] + 20 * (n % 3) for n in range(size)])
    weights = chance.random(terms.shape) * (np.arange(4) < chance.integers(1, 5, (size, 1)))
    return terms, weights / weights.sum(axis=1, keepdims=True), vectors


def all_exact(size):
    distances = Distances(*bags(size))
    distances.settle(*np.triu_indices(size, 1))
    return distances.known


def test_a_distance_is_the_optimum_of_the_linear_programme():
    (terms, weights, vectors), exact = bags(6), all_exact(6)
    sums = np.vstack([np.kron(np.eye(4), np.ones(4)), np.kron(np.ones(4), np.eye(4))])
    for a, b in zip(*np.triu_indices(6, 1), strict=True):
        costs = cdist(vectors[terms[a]], vectors[terms[b]]).ravel()
        optimum = linprog(costs, A_eq=sums, b_eq=np.append(weights[a], weights[b])).fun
        assert exact[a, b] == pytest.approx(optimum, abs=1e-3)


def test_the_relaxed_bound_is_never_above_the_distance():
    bounds, exact = Distances(*bags(30)).known, all_exact(30)
    assert (bounds <= exact + 1e-5).all()
    assert (bounds < exact - 0.01).any()


def test_pruning_gives_the_clusters_of_plain_k_medoids_from_a_part_of_the_distances():
    exact, medoids = all_exact(45), [0, 1, 3, 8]
    for _ in range(10):
        expected = exact[medoids].argmin(axis=0)
        clusters = [np.flatnonzero(expected == n) for n in range(4)]
        medoids = [rows[exact[rows][:, rows].sum(axis=1).argmin()] for rows in clusters]
    pruned = Distances(*bags(45))
    assert k_medoids(pruned, np.array([0, 1, 3, 8]), 10).tolist() == expected.tolist()
    assert pruned.exact.mean() < 0.5


def test_hits_match_by_meaning_with_no_word_in_common():
    hits = ["doctor hospital", "physician clinic", "surgeon nurse"]
    hits += ["guitar melody", "piano song", "violin music"]
    groups = cluster(searchclust.Features.of(hits), WmdOptions())
    assert sorted(group.members.tolist() for group in groups) == [[0, 1, 2], [3, 4, 5]]


def test_word2vec_trained_on_the_hits_finds_the_topics():
    options = {"vectors": "word2vec", "dimensions": 20}
    folders = searchclust.cluster(planted_topics(), algorithm="wmd", options=options).folders
    assert [len({hit.id.split("-")[0] for hit in folder.hits}) for folder in folders] == [1] * 4
