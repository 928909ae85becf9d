import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score

import searchclust
from searchclust import Registry
from searchclust.errors import InputError, OptionError
from searchclust.testing import planted_topics

DOCUMENTS = planted_topics()
RANDOM = np.random.default_rng(0)
GROUPS = RANDOM.integers(3, size=len(DOCUMENTS))  # unrelated to the topics
VECTORS = np.eye(24)[GROUPS] + RANDOM.normal(0, 0.1, (len(DOCUMENTS), 24))


def agreement(result, truth):
    return adjusted_rand_score(truth, [label or f"#{n}" for n, label in enumerate(result.labels)])


@pytest.mark.parametrize("algorithm", Registry().all("clusterers"))
def test_every_algorithm_follows_vectors_that_the_words_know_nothing_of(algorithm):
    result = searchclust.cluster(DOCUMENTS, vectors=VECTORS, algorithm=algorithm)
    assert agreement(result, GROUPS) > 0.6


def test_noisy_embeddings_of_the_text_are_helped_by_its_words():
    topics = np.unique([document["label"] for document in DOCUMENTS], return_inverse=True)[1]
    noisy = np.eye(64)[topics] + np.random.default_rng(1).normal(0, 0.3, (len(topics), 64))
    assert agreement(searchclust.cluster(DOCUMENTS, vectors=noisy), topics) > 0.9


def test_copies_of_one_text_are_told_apart_by_their_vectors():
    result = searchclust.cluster(["A photograph"] * len(GROUPS), vectors=VECTORS)
    assert agreement(result, GROUPS) == 1


def test_the_forms_that_vectors_come_in():
    expected = searchclust.cluster(DOCUMENTS, vectors=VECTORS).labels
    forms = VECTORS.tolist(), csr_array(VECTORS), pd.DataFrame(VECTORS), pl.Series(VECTORS.tolist())
    for form in forms:
        assert searchclust.cluster(DOCUMENTS, vectors=form).labels == expected
    frame = pd.DataFrame(DOCUMENTS).assign(embedding=list(VECTORS))
    result = searchclust.cluster(frame, vectors="embedding")
    assert result.labels == expected
    assert "embedding" not in result.hits[0].fields


@pytest.mark.parametrize("count", [0, 1, 2, 3])
def test_few_documents_and_rows_of_zeros(count):
    assert len(searchclust.cluster(DOCUMENTS[:count], vectors=np.zeros((count, 4))).hits) == count


@pytest.mark.parametrize(
    ("vectors", "message"),
    [
        ([[1, 2]] * 2, r"each of the 3 documents, not the shape \(2, 2\)"),
        ([1, 2, 3], r"shape \(3,\)"),
        ([[1], [1, 2], [1]], "one length"),
        ([[1], [np.nan], [1]], "Row 2"),
        ("embedding", "only if the documents are a table"),
    ],
)
def test_bad_vectors_are_refused(vectors, message):
    with pytest.raises((InputError, OptionError), match=message):
        searchclust.cluster(DOCUMENTS[:3], vectors=vectors)
