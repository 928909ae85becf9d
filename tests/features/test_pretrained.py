import numpy as np
import pytest

from searchclust import Document
from searchclust.arrays import row_lengths, unit_rows
from searchclust.features import pretrained
from searchclust.features.pretrained import Table, form_vectors, table, word_vectors
from searchclust.text import Analyzer, Kind, fold, key

ENGLISH = ["car", "school", "translation", "insurance", "football", "soil", "vaccine", "music"]


@pytest.mark.parametrize(
    ("word", "meaning"),
    [
        ("automobile", "car"),
        ("Voiture", "car"),
        ("翻译", "translation"),
        ("翻譯", "translation"),
        ("土壤", "soil"),
        ("Krankenversicherungen", "insurance"),
        ("вакцинами", "vaccine"),
        ("ไปโรงเรียนทุกวัน", "school"),
        ("音楽", "music"),
        ("축구를", "football"),
    ],
)
def test_a_word_of_any_language_is_nearest_to_its_english_meaning(word, meaning):
    cosines = unit_rows(word_vectors(ENGLISH)) @ unit_rows(word_vectors([word]))[0]
    assert ENGLISH[cosines.argmax()] == meaning
    assert cosines.max() > 0.5


def test_case_and_british_spelling_make_no_difference():
    american, british, shouted = word_vectors(["summarization", "summarisation", "SUMMARIZATION"])
    assert american.any()
    assert (american == british).all()
    assert (american == shouted).all()


def test_a_telling_word_has_a_longer_row():
    lengths = row_lengths(word_vectors(["the", "system", "rugby", "的", "问题", "乒乓球"]))
    assert lengths[0] < lengths[1] < lengths[2]
    assert lengths[3] < lengths[4] < lengths[5]


def test_what_is_unknown_is_zeros_and_leaves_other_words_alone():
    vectors = word_vectors(["", "☃☃", "☃beekeeping☃", "\ud800", "bees"])
    assert vectors.any(axis=1).tolist() == [False, False, True, False, True]
    assert unit_rows(vectors)[2] @ unit_rows(word_vectors(["beekeeping"]))[0] > 0.99
    assert word_vectors([]).shape == (0, table().dimensions)


def test_a_long_run_of_letters_does_not_outweigh_words():
    assert row_lengths(word_vectors(["deadbeefcafe" * 10_000]))[0] < 3


def test_forms_have_the_vectors_of_their_words():
    text = "Häuser and hyperbeekeepers, 2024: 卷积神经网络 C++"
    corpus = Analyzer().analyse([Document(id="1", text=text)])
    forms, is_word = np.arange(len(corpus.forms)), corpus.forms["kind"] >= Kind.WORD
    vectors = form_vectors(corpus, forms)
    words = corpus.surfaces.take(forms[is_word]).tolist()
    assert np.allclose(vectors[is_word], word_vectors(words))
    assert vectors.any(axis=1).tolist() == is_word.tolist()


def test_the_table_was_built_with_the_present_folding_and_keys():
    rows = np.arange(0, len(table().keys), 20)
    assert [key(fold(word)) for word in table().words(rows)] == table().keys[rows].tolist()
    assert (table().keys[1:] > table().keys[:-1]).all()


def test_rounding_keeps_directions_and_lengths():
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(200, 64)) * np.linspace(3, 1, 64) * rng.uniform(0.1, 2, (200, 1))
    rounded = Table.of([str(n) for n in range(200)], vectors.astype(np.float32))
    originals = vectors[[int(word) for word in rounded.words(np.arange(200))]]
    errors = row_lengths(rounded.vectors(np.arange(200)) - originals) / row_lengths(originals)
    assert errors.mean() < 0.12


def test_the_memory_of_cut_words_is_bounded_and_changes_no_vector(monkeypatch):
    words = [f"hyper{name}keepers" for name in ["bee", "zoo", "goal", "book", "shop"]]
    expected = word_vectors(words)
    monkeypatch.setattr(pretrained, "_cut_words", {})
    monkeypatch.setattr(pretrained, "_MOST_CUT_WORDS", 3)
    for count in (2, 2, 5, 5):
        assert (word_vectors(words[:count]) == expected[:count]).all()
        assert 0 < len(pretrained._cut_words) <= 3
