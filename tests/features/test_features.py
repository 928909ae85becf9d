import weakref
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import random_array

from searchclust import Features
from searchclust.arrays import unit_rows
from searchclust.document import as_document
from searchclust.features import Collection
from searchclust.features.matrices import truncated_svd
from searchclust.testing import planted_topics
from searchclust.text import Analyzer, key, stem


def test_columns_are_content_words_without_the_query_stop_words_or_addresses():
    texts = ["The jaguars are hunting 12 deer", "A jaguar hunts; ask zoo@example.org"]
    features = Features.of(texts, query="jaguar")
    counts = dict(zip(features.terms, features.counts.toarray().T.tolist(), strict=True))
    assert counts == {"hunting": [1, 1], "deer": [1, 0], "ask": [0, 1]}


def test_only_title_text_and_keywords_are_read():
    document = {"title": "Owls", "text": "nests", "keywords": ["birds"], "label": "secret"}
    assert sorted(Features.of([document]).terms) == ["Owls", "birds", "nests"]


def test_phrases_are_shared_and_stop_at_punctuation():
    features = Features.of(["the big cats, wild dogs", "some big cats; wild horses"])
    phrases = {features.phrases.text(n) for n in range(len(features.phrases))}
    assert phrases == {"Big", "Cats", "Big Cats", "Wild"}


@pytest.mark.parametrize(
    "texts",
    [
        ["doctor hospital", "nurse clinic", "guitar concert", "piano orchestra"],
        ["医生 医院", "护士 诊所", "吉他 音乐会", "钢琴 乐队"],
        [
            "Ärzte im Krankenhaus",
            "die Klinik für Patienten",
            "eine Gitarre und Musik",
            "das Konzert mit dem Klavier",
        ],
        ["醫生 醫院", "护士 诊所", "吉他 音樂會", "钢琴 乐队"],
    ],
)
def test_texts_that_share_no_word_are_close_if_they_mean_alike(texts):
    similarity = Features.of(texts).similarity - 2 * np.eye(4)
    assert similarity.argmax(axis=1).tolist() == [1, 0, 3, 2]


def test_the_learned_space_puts_words_of_one_topic_together():
    documents = planted_topics()
    collection = Collection.learn(Analyzer().analyse(map(as_document, documents)))
    features = Features.of(documents)
    labels = np.array([document["label"] for document in documents])
    vectors = unit_rows(features.counts @ collection.vectors(features.term_keys))
    nearest = (vectors @ vectors.T - 2 * np.eye(len(labels))).argmax(axis=1)
    assert (labels[nearest] == labels).mean() > 0.9

    axes = collection.vectors(collection.keys, faded=False)
    assert np.linalg.norm(axes, axis=0) == pytest.approx(1, abs=0.01)

    shared = features.frequencies > 1
    assert (collection.frequencies(features.term_keys) == features.frequencies * shared).all()
    assert not collection.vectors(np.array([key(stem("zeugma"))], np.uint64)).any()


def test_the_randomised_svd_agrees_with_the_exact_one():
    matrix = random_array((40, 25), density=0.3, dtype=np.float32, random_state=0).tocsr()
    values, _ = truncated_svd(matrix, 10)
    assert values == pytest.approx(np.linalg.svd(matrix.toarray())[1][:10], rel=1e-3)


def test_hits_in_two_languages_are_alike_by_subject_though_the_index_keeps_them_apart():
    texts = [
        "The engine and the brakes of this car were repaired at the garage.",
        "This sedan has a diesel engine, new tyres and an automatic gearbox.",
        "The doctor gave the patient a vaccine at the hospital.",
        "The nurse treated the fever of a patient with antibiotics.",
        "这辆汽车的发动机和轮胎需要维修。",
        "医生在医院给病人注射疫苗。",
    ]
    plain = Features.of(texts)
    learned = Collection.learn(Analyzer().analyse(map(as_document, texts * 400)))
    similarity = replace(plain, _learned=learned).similarity
    assert similarity[4, :2].min() > 0.3 > similarity[4, [2, 3, 5]].max()
    assert similarity[5, 2:4].min() > 0.3 > similarity[5, [0, 1, 4]].max()


def test_a_large_set_frees_its_arrays_and_computes_them_again():
    features = Features.of([f"owls nest {n % 7}a trees {n}b" for n in range(3000)])
    vectors, before = weakref.ref(features.vectors), features.vectors.copy()
    features.free_memory()
    assert vectors() is None
    assert np.array_equal(features.vectors, before)
