import numpy as np
import pytest

from searchclust.arrays import unit_rows
from searchclust_plugins.clusterers.lsa_fcm import LsaFcmOptions, cluster, evolve, fuzzy_c_means
from tests.topics import blobs, classes_of, planted, sets_of


@pytest.mark.parametrize("exponent", [1.5, 2])
def test_centres_equal_those_of_bezdeks_formulas_written_plainly(exponent):
    points = unit_rows(blobs(np.eye(3), 10, 0.25)[0])
    start = centres = unit_rows(np.eye(3) + 0.5)
    for _ in range(50):
        sums = np.zeros((3, 3))
        for point in points:
            apart = [np.linalg.norm(point - centre) for centre in centres]
            for n, own in enumerate(apart):
                share = 1 / sum((own / other) ** (2 / (exponent - 1)) for other in apart)
                sums[n] += share**exponent * point
        centres = unit_rows(sums)
    assert fuzzy_c_means(points, start[None], exponent) == pytest.approx(centres, abs=2e-3)


def test_the_search_finds_a_hidden_chromosome_and_stops_thirty_generations_later():
    hidden, records = np.arange(12) % 3 == 0, []

    def fitness(population):
        fit = 1.0 + (population == hidden).sum(axis=1)
        records.append(fit.max())
        return fit

    assert (evolve(fitness, 12, np.random.default_rng(0)) == hidden).all()
    assert len(records) == records.index(13) + 31


def test_without_a_cost_for_each_cluster_none_is_dissolved():
    features, _ = planted()
    assert len(cluster(features, LsaFcmOptions(cluster_cost=0))) > 4


def test_centres_from_a_sample_file_every_hit_with_its_membership():
    features, topics = planted(each=20)
    groups = cluster(features, LsaFcmOptions(sample_size=30))
    assert sets_of(groups) == classes_of(topics)
    strengths = np.concatenate([group.strengths for group in groups])
    assert 1 / 4 < strengths.min() < strengths.max() <= 1
