import random

import numpy as np
import pytest

from searchclust import Features
from searchclust_plugins.clusterers.lingo import (
    LingoOptions,
    abstract_concepts,
    cluster,
    complete_phrases,
)


@pytest.mark.parametrize("seed", range(5))
def test_a_phrase_is_complete_when_its_neighbours_vary_on_both_sides(seed):
    chance = random.Random(seed)
    pieces = ["kitten", "mouse trap", "blue cheese", "blue kitten", "dog"]
    texts = [" ".join(chance.choices(pieces, k=3)).split() for _ in range(15)]
    phrases = Features.of([" ".join(words) for words in texts]).phrases
    complete = complete_phrases(phrases)
    for phrase in np.flatnonzero(phrases.lengths < 4):
        words = phrases.text(phrase).lower().split()
        sides = [
            (padded[start - 1], padded[start + len(words)])
            for hit, text in enumerate(texts)
            for padded in [[(hit, "start"), *text, (hit, "end")]]
            for start in range(1, len(padded))
            if padded[start : start + len(words)] == words
        ]
        assert complete[phrase] == all(len(set(side)) > 1 for side in zip(*sides, strict=True))


def test_concepts_are_singular_vectors_and_rotation_keeps_their_span():
    hits = np.random.default_rng(0).random((12, 20)).astype(np.float32)
    expected = np.linalg.svd(hits)[2][:3].T
    assert np.abs(abstract_concepts(hits, LingoOptions(k=3, rotate=False))) == pytest.approx(
        np.abs(expected), abs=1e-3
    )
    turned = abstract_concepts(hits, LingoOptions(k=3))
    assert turned @ turned.T == pytest.approx(expected @ expected.T, abs=1e-3)
    assert (turned**4).sum() > (expected**4).sum()


@pytest.mark.parametrize(("quality", "count"), [(0.7, 1), (0.9, 2), (0.95, 3)])
def test_concepts_are_taken_until_they_hold_enough_of_the_norm(quality, count):
    hits = np.diag(np.sqrt([0.6, 0.25, 0.1, 0.05]))
    assert abstract_concepts(hits, LingoOptions(quality=quality)).shape == (4, count)


TITLES = [
    "Large-scale singular value computations",
    "Software for the sparse singular value decomposition",
    "Introduction to modern information retrieval",
    "Linear algebra for intelligent information retrieval",
    "Matrix computations",
    "Singular value cryptogram analysis",
    "Automatic information organization",
]


def test_the_example_of_the_paper():
    options = LingoOptions(k=2, rotate=False, frequency_weight=0, label_share=0)
    groups = cluster(Features.of(TITLES), options)
    assert {group.label: group.members.tolist() for group in groups} == {
        "Singular Value": [0, 1, 5],
        "Information Retrieval": [2, 3],  # the paper adds 6, but "information" is generic here
    }


@pytest.mark.parametrize("option", ["min_cluster_size", "phrase_df_threshold"])
def test_thresholds_drop_small_folders(option):
    features = Features.of(TITLES)
    assert min(len(group.members) for group in cluster(features, LingoOptions(k=4))) == 2
    assert (
        min(len(group.members) for group in cluster(features, LingoOptions(k=4, **{option: 3})))
        == 3
    )


def test_a_broad_chinese_word_gives_way_to_a_phrase_with_it():
    hits = [
        f"{text}，{n}" for n, text in enumerate(["评估模型"] * 2 + ["评估"] * 2 + ["传感器"] * 3)
    ]
    groups = cluster(Features.of(hits, query="模型"), LingoOptions(k=2))
    assert {group.label for group in groups} == {"评估模型", "传感器"}
