import math

import numpy as np
import pytest

import searchclust
from searchclust import Features
from searchclust_plugins.clusterers.htbc import (
    HtbcOptions,
    feature_words,
    mutual_information,
    topic_vectors,
)


def test_mutual_information_matches_a_count_of_documents():
    holds = np.random.default_rng(0).random((60, 5)) < 0.4
    information = mutual_information(holds.astype(np.float32))
    for a, b in zip(*np.triu_indices(5, 1), strict=True):
        both = sum(row[a] and row[b] for row in holds)
        joint, first, second = both / 61, holds[:, a].sum() / 61, holds[:, b].sum() / 61
        expected = math.log(joint / first / second) / -math.log(joint) * both / (both + 1)
        assert information[a, b] == pytest.approx(expected, abs=1e-5)


def test_feature_words_are_nouns_and_verbs_that_are_not_rare():
    features = Features.of(["繁华的城市，建设铁路", "繁华的城市，建设港口"])
    assert {features.terms[word] for word in feature_words(features, 2)} == {"城市", "建设"}


def test_a_word_in_the_title_counts_five_times():
    hits = [{"title": "comet", "text": "oven. " * 5}, {"text": "comet oven"}, {"text": "coal"}]
    features = Features.of(hits)
    topics = topic_vectors(features, feature_words(features, 2), HtbcOptions())
    assert topics[0] == pytest.approx([0.5, 0.5])


def test_word_classes_come_from_the_indexed_collection(tmp_path):
    """No hit holds two words of a class: only the other documents link them."""
    classes = [["comet", "nebula", "orbit"], ["yeast", "dough", "oven"]]
    words = [word for words in classes for word in words]
    hits = [{"id": f"{word}-{n}", "text": f"notes {word} {n}"} for word in words for n in (11, 12)]
    others = [{"id": str(n), "text": f"{' '.join(classes[n % 2])} {n}"} for n in range(300)]
    with searchclust.open(tmp_path / "index", create=True) as index:
        index.add(hits + others)
        folders = index.search("notes", algorithm="htbc").folders
    found = sorted(sorted({hit.id.split("-")[0] for hit in folder.hits}) for folder in folders)
    assert found == sorted(map(sorted, classes))
    assert len(searchclust.cluster(hits, "notes", algorithm="htbc").folders) == len(words)
