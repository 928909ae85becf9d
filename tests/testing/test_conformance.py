import itertools

import numpy as np
import pytest

from searchclust import Clusterer, Group
from searchclust.registry import installed
from searchclust.testing import ConformanceError, check_clusterer


@pytest.mark.parametrize("name", installed().all("clusterers"))
def test_every_built_in_conforms(name):
    check_clusterer(name)


def by_commonest_word(features, _):
    words = (features.counts.toarray() * features.frequencies).argmax(axis=1)
    return [Group(np.flatnonzero(words == word)) for word in np.unique(words)]


def by_turns(features, _, turns=itertools.count()):  # noqa: B008
    return [Group([0, 1 + next(turns) % 2])]


def by_position(features, _):
    return [Group(range(start, features.size, 4)) for start in range(4)]


def needing_six(features, options):
    features.ranks[5]
    return by_commonest_word(features, options)


def needing_ascii(features, options):
    "".join(features.terms).encode("ascii")
    return by_commonest_word(features, options)


def dividing_by_zero(features, options):
    np.ones(1) / features.counts.sum(axis=1)
    return by_commonest_word(features, options)


def scribbling(features, options):
    features.similarity[0] = 9
    return by_commonest_word(features, options)


def test_a_simple_clusterer_conforms():
    check_clusterer(Clusterer("simple", by_commonest_word))


@pytest.mark.parametrize(
    ("cluster", "fault"),
    [
        (by_turns, "different groups for the same input"),
        (by_position, "On planted topics: the ARI is"),
        (lambda features, _: [], "the ARI is 0.00"),
        (lambda features, _: [Group(range(features.size))], "the ARI is 0.00"),
        (lambda features, _: [Group([features.size])], "invalid groups"),
        (needing_six, "On 4 hits: Plugin faulty raised IndexError"),
        (needing_ascii, "On Chinese: Plugin faulty raised UnicodeEncodeError"),
        (dividing_by_zero, "On some empty texts: Plugin faulty raised RuntimeWarning"),
        (scribbling, "changes features.similarity"),
    ],
)
def test_each_fault_is_found(cluster, fault):
    with pytest.raises(ConformanceError, match=fault):
        check_clusterer(Clusterer("faulty", cluster))


def test_a_space_needs_a_row_for_each_hit():
    with pytest.raises(AssertionError, match="a row for each hit"):
        check_clusterer(Clusterer("faulty", by_commonest_word, space=lambda *_: np.ones((1, 2))))
