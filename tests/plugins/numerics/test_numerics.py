import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from sklearn.cluster import KMeans
from sklearn.metrics.pairwise import cosine_similarity

from searchclust import Features
from searchclust.arrays import unit_rows
from searchclust.errors import OptionError
from searchclust_plugins.numerics import keywords as keywords_module
from searchclust_plugins.numerics.graphs import components
from searchclust_plugins.numerics.keywords import keywords, word_vectors
from searchclust_plugins.numerics.kmeans import kmeans, roulette
from searchclust_plugins.numerics.naming import label_of
from searchclust_plugins.numerics.partitions import best_partition
from searchclust_plugins.numerics.space import centred_cosines, coordinates, gram_of
from searchclust_plugins.numerics.weights import weighted
from tests.topics import blobs, classes_of, planted


def test_kmeans_finds_the_clusters_that_scikit_learn_does_and_modularity_their_number():
    points = unit_rows(blobs(np.eye(5), [8, 12, 16, 20, 24], 0.15)[0])
    cosines = centred_cosines(gram_of(points))
    best = best_partition(kmeans(cosines, np.arange(2, 10)), cosines)
    assert classes_of(best) == classes_of(KMeans(5, n_init=10, random_state=0).fit_predict(points))


def test_kmeans_settles_where_each_point_is_nearest_its_centre_even_among_noise():
    points = unit_rows(blobs([[0] * 300], 200, 1)[0])
    (labels,) = kmeans(gram_of(points), np.array([10]), iterations=100)
    centres = unit_rows(np.array([points[labels == n].mean(axis=0) for n in range(10)]))
    assert ((points @ centres.T).argmax(axis=1) == labels).all()
    assert np.bincount(labels).max() < 40


def test_roulette_draws_in_proportion():
    drawn = roulette(np.array([0.0, 1, 3]), 4000, np.random.default_rng(0))
    assert np.bincount(drawn) / 4000 == pytest.approx([0, 0.25, 0.75], abs=0.02)


@pytest.mark.parametrize("density", [0, 0.01, 0.03])
def test_components_equal_scipys(density):
    linked = np.random.default_rng(0).random((80, 80)) < density
    linked |= linked.T
    assert classes_of(components(linked)) == classes_of(connected_components(linked)[1])


def test_a_gram_matrix_is_as_good_as_the_points():
    points = blobs([[3, 1, 0]], 10, 1)[0]
    gram, expected = gram_of(points), cosine_similarity(points - points.mean(axis=0))
    assert centred_cosines(gram) == pytest.approx(expected, abs=1e-4)
    assert gram_of(coordinates(gram)) == pytest.approx(gram, abs=1e-3)


@pytest.mark.parametrize(
    ("local", "scheme", "expected"),
    [
        ("tf", "normal", 3 / np.sqrt(10)),
        ("binary", "gfidf", 4 / 2),
        ("log", "idf", np.log(4) * (np.log(4 / 2) + 1)),
        ("tf", "entropy", 3 * (1 + (0.75 * np.log(0.75) + 0.25 * np.log(0.25)) / np.log(4))),
    ],
)
def test_weights_follow_their_formulas(local, scheme, expected):
    counts = csr_array(np.array([[3.0, 1], [1, 1], [0, 1], [0, 1]]))
    assert weighted(counts, local, scheme)[0, 0] == pytest.approx(expected)


def test_keywords_are_the_heaviest_words_with_a_vector():
    features = Features.of(["comet comet comet orbit orbit moon xyzzy xyzzy xyzzy xyzzy", "oven"])
    vectors = np.array([[term != "xyzzy"] for term in features.terms], float)
    terms, weights = keywords(features, vectors, 0, lambda _: 2)
    assert [features.terms[term] for term in terms[weights > 0]] == ["comet", "orbit", "oven"]


def test_word2vec_puts_the_words_of_a_topic_together():
    features, _ = planted(each=30)
    vectors = unit_rows(word_vectors(features, "word2vec", 20))
    yeast, flour, comet = (vectors[features.terms.index(w)] for w in ("yeast", "flour", "comet"))
    assert yeast @ flour > yeast @ comet + 0.2


def test_word2vec_without_gensim_says_what_to_install(monkeypatch):
    monkeypatch.setattr(keywords_module, "find_spec", lambda _: None)
    with pytest.raises(OptionError, match="pip install gensim"):
        word_vectors(planted()[0], "word2vec", 7)


def test_a_label_puts_words_in_their_usual_phrases_and_repeats_none():
    hits = ["machine translation for poetry", "poetry by machine translation", "a machine"]
    features = Features.of(hits)
    scores = np.array([{"machine": 3, "translation": 2.5, "poetry": 2}[t] for t in features.terms])
    assert label_of(features, scores, np.arange(3)) == "Machine Translation, Poetry"


def test_a_label_does_not_restate_the_query_with_a_stop_word_stuck_on():
    features = Features.of(["对系统，传感器", "传感器，对系统", "系统"], query="系统")
    scores = np.array([{"对系统": 3, "传感器": 2}[term] for term in features.terms])
    assert label_of(features, scores, np.arange(2)) == "传感器"


def test_a_lone_character_gives_way_to_a_word_but_can_still_name_a_folder():
    features = Features.of(["猫，传感器", "传感器，猫"])
    scores = np.array([{"猫": 3, "传感器": 2}[term] for term in features.terms])
    assert label_of(features, scores, np.arange(2)) == "传感器, 猫"
