import pytest

from searchclust.search.variants import other_spellings
from searchclust.text import stem

PAIRS = [
    ("organisation", "organization"),
    ("analysed", "analyzed"),
    ("tokeniser", "tokenizer"),
    ("behaviour", "behavior"),
    ("neighbourhood", "neighborhood"),
    ("centre", "center"),
    ("catalogue", "catalog"),
    ("defence", "defense"),
    ("anaemia", "anemia"),
    ("oestrogen", "estrogen"),
    ("modelling", "modeling"),
]


@pytest.mark.parametrize("pair", [*PAIRS, *(pair[::-1] for pair in PAIRS)])
def test_each_spelling_leads_to_the_other(pair):
    word, other = pair
    assert stem(other) in map(stem, [word, *other_spellings(word)])


@pytest.mark.parametrize(
    ("word", "other"),
    [
        ("four", "for"),
        ("tour", "tor"),
        ("scour", "scor"),
        ("timbre", "timber"),
        ("prise", "prize"),
        ("poetry", "petry"),
        ("filling", "filing"),
        ("spelled", "speled"),
    ],
)
def test_another_word_is_no_spelling(word, other):
    assert other not in other_spellings(word)
