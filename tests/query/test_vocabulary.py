"""The array code against the plain way to say the same."""

from fnmatch import fnmatchcase

from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from searchclust.query.tree import Fuzzy, Pattern, Range
from searchclust.query.vocabulary import Vocabulary
from searchclust.text import Strings

seeded = settings(max_examples=300, derandomize=True, deadline=None, database=None)
word = st.text("abé猫", min_size=1, max_size=5)
vocabularies = st.lists(st.text("abé猫", max_size=6)) | st.lists(st.text("ab", max_size=6))


def check(words, query, fits):
    rows = Vocabulary(Strings.of([each.encode() for each in words])).expand(query)
    assert [words[row] for row in rows] == [each for each in words if each and fits(each)]


@seeded
@given(vocabularies, st.text("aab猫**?", min_size=1, max_size=6))
def test_patterns(words, glob):
    check(words, Pattern(None, glob), lambda each: fnmatchcase(each, glob))


@seeded
@given(vocabularies, word, st.integers(0, 3), st.integers(0, 2))
def test_fuzzy_words(words, typed, edits, prefix):
    check(
        words,
        Fuzzy(None, typed, edits, prefix),
        lambda each: OSA.distance(each, typed) <= edits and each.startswith(typed[:prefix]),
    )


@seeded
@given(vocabularies, word, word, st.booleans())
def test_ranges(words, low, high, closed):
    query = Range(None, low, high, closed, closed)
    check(words, query, lambda each: low <= each <= high if closed else low < each < high)
