import random

import pytest
from sklearn.metrics import adjusted_rand_score

from searchclust.evaluate import adjusted_rand, ari, best_match, coverage


@pytest.mark.parametrize("size", [0, 1, 2, 3, 10, 200])
def test_adjusted_rand_equals_scikit_learn_s(size):
    chance = random.Random(size)
    for _ in range(20):
        first, second = (chance.choices(range(chance.randint(1, 6)), k=size) for _ in range(2))
        assert adjusted_rand(first, second) == pytest.approx(adjusted_rand_score(first, second))


def test_ari_takes_unfiled_ids_as_singletons_and_ignores_unlabelled_ones():
    expected = adjusted_rand_score([0, 0, 0, 1, 1, 1], [0, 0, 0, 1, 2, 3])
    assert ari(["abc", "def"], ["abcxyz"]) == pytest.approx(expected)


def test_ari_counts_an_id_for_its_first_or_its_smallest_folder():
    assert ari(["abc", "def"], ["abcdef", "abc", "def"]) == 1
    assert ari(["abc", "def"], ["abc", "def", "cd"]) == 1


def test_best_match_weighs_each_class_by_its_size():
    # "abcd" finds "abc": precision 1, recall 3/4. "ef" finds "defx": precision 1/2, recall 1.
    expected = (4 * 1 + 2 / 2) / 6, (4 * 3 / 4 + 2) / 6, (4 * 6 / 7 + 2 * 2 / 3) / 6
    assert best_match(["abcd", "ef"], ["abc", "defx"]) == pytest.approx(expected)


def test_no_folders_score_nothing():
    assert best_match(["ab", "cd"], []) == (0, 0, 0)
    assert ari(["ab", "cd"], []) == coverage([], 4) == 0


def test_coverage_counts_a_hit_once():
    assert coverage(["ab", "bc"], 4) == 0.75
