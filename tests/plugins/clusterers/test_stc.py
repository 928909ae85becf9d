import random

import pytest

from searchclust import Features
from searchclust_plugins.clusterers.stc import StcOptions, cluster, suffix_tree_nodes
from tests.topics import sets_of


def plain_tree_nodes(texts, depth):
    """Phrase to hits, for each branching node of a trie of all suffixes that two hits share."""
    root = {"next": {}}
    for hit, text in enumerate(texts):
        for number, sentence in enumerate(text.split(". ")):
            words = sentence.lower().split()
            for start in range(len(words)):
                node = root
                for word in [*words[start : start + depth], (hit, number, start)]:
                    node = node["next"].setdefault(word, {"next": {}, "hits": set()})
                    node["hits"].add(hit)

    def walk(node, phrase):
        if phrase and len(node["next"]) > 1 and len(node["hits"]) > 1:
            yield " ".join(phrase), node["hits"]
        for word, child in node["next"].items():
            yield from walk(child, [*phrase, word])

    return dict(walk(root, []))


def array_nodes(texts, depth):
    tokens = Features.of(texts).tokens
    nodes = suffix_tree_nodes(tokens, depth)
    return {
        tokens.text(start, start + length).lower(): set(nodes.hits[low:high].tolist())
        for start, length, low, high in zip(
            nodes.starts, nodes.lengths, nodes.bounds[:-1], nodes.bounds[1:], strict=True
        )
    }


@pytest.mark.parametrize("depth", [2, 4, 50])
@pytest.mark.parametrize("seed", range(5))
def test_arrays_find_the_nodes_of_a_plain_suffix_tree(seed, depth):
    chance, words = random.Random(seed), ["kitten", "mouse", "cheese", "trap"]

    def sentence():
        return " ".join(chance.choices(words, k=chance.randint(1, 9))).capitalize()

    texts = [". ".join(sentence() for _ in range(3)) for _ in range(12)]
    assert array_nodes(texts, depth) == plain_tree_nodes(texts, depth)


def test_the_base_clusters_of_zamir_and_etzionis_example():
    texts = ["the cat ate cheese", "the mouse ate cheese too", "the cat ate mouse too"]
    assert array_nodes(texts, 50) == {
        "cat ate": {0, 2},
        "ate": {0, 1, 2},
        "cheese": {0, 1},
        "mouse": {1, 2},
        "ate cheese": {0, 1},
    }


HITS = [
    "solar panel with inverter",
    "inverter for a solar panel",
    "solar panel or wind turbine",
    "wind turbine blades",
    "offshore wind turbine",
    *["coal", "peat", "uranium", "diesel"],
]


def test_clusters_that_cover_each_other_merge_and_folders_overlap():
    groups = cluster(Features.of(HITS), StcOptions())
    assert {group.label: group.members.tolist() for group in groups} == {
        "Solar Panel, Inverter": [0, 1, 2],
        "Wind Turbine": [2, 3, 4],
    }


def test_a_higher_threshold_keeps_them_apart():
    groups = cluster(Features.of(HITS), StcOptions(merge_threshold=0.7, k=3))
    assert sets_of(groups) == {frozenset(hits) for hits in ([0, 1, 2], [2, 3, 4], [0, 1])}


def test_words_that_meet_by_chance_do_not_chain():
    words = ["Copper", "Silver", "Nickel"]
    hits = [
        " ".join(w for bit, w in enumerate(words) if n // 3**bit % 3) + f" {n}" for n in range(27)
    ]
    groups = cluster(Features.of(hits), StcOptions(max_words=1))
    assert sorted(group.label for group in groups) == sorted(words)


def test_a_label_does_not_end_in_a_stop_word():
    hits = ["history of Rome", "history of jazz", "coal", "peat"]
    assert [group.label for group in cluster(Features.of(hits), StcOptions())] == ["History"]


def test_a_chinese_word_outranks_a_lone_character_in_more_hits():
    hits = [*(f"猫，{n}" for n in range(3)), "传感器，7", "传感器，8"]
    groups = cluster(Features.of(hits), StcOptions())
    assert [group.label for group in groups] == ["传感器", "猫"]
