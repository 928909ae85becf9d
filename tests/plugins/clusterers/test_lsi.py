import numpy as np
import pytest

from searchclust import Features
from searchclust_plugins.clusterers.lsi import LsiOptions, cluster, decompose, term_matrix
from tests.topics import INVESTING

PLAIN = LsiOptions(
    dimensions=3, local_weight="tf", global_weight="none", normalize=False, grouping="signs"
)


def test_the_nine_titles_decompose_as_in_the_worked_example():
    features = Features.of(INVESTING)
    _, values, terms = decompose(term_matrix(features, PLAIN), 3)
    assert values == pytest.approx([3.91, 2.61, 2.00], abs=0.005)
    book = terms[features.terms.index("book")]
    assert np.abs(book) == pytest.approx([0.15, 0.27, 0.04], abs=0.005)


def test_the_nine_titles_group_by_signs_and_are_named_by_the_terms_near_them():
    groups = cluster(Features.of(INVESTING), PLAIN)
    labels = {tuple(group.members + 1): group.label for group in groups}
    assert labels.keys() == {(7, 9), (6,), (2, 4, 5, 8), (1, 3)}
    assert labels[7, 9] == "Real Estate"
    assert labels[1, 3] == "Stock Market"
