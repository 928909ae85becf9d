import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import searchclust
from searchclust.errors import LimitError, QueryError
from searchclust.query import parse
from searchclust.query.syntax import OPERATORS
from searchclust.query.tree import And, Boost, Fuzzy, Not, Or, Pattern, Phrase, Range, Word
from searchclust.text import Analyzer
from tests.index.samples import sample

X, Y, Z = (Word(None, letter) for letter in "xyz")


def parsed(text):
    return parse(text, Analyzer(), ["authors", "year"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x y OR z", And((X, Or((Y, Z))))),
        ("x AND y OR z", Or((And((X, Y)), Z))),
        ("x OR y ANDNOT z", And((Or((X, Y)), Not(Z)))),
        ("x ANDMAYBE y", And((X,), (Y,))),
        ("(x y)^2 AND z", And((Boost(And((X, Y)), 2), Z))),
        ("(x OR y)^.5", Boost(Or((X, Y)), 0.5)),
        ("title:(x text:y)", And((Word("title", "x"), Word("text", "y")))),
        ('"x y"~3^2', Boost(Phrase(None, "x y", 3), 2)),
        ("author:'x y'", Phrase("authors", "x y")),
        ("Café~2/1", Fuzzy(None, "cafe", 2, 1)),
        ("x-É*", And((X, Pattern(None, "e*")))),
        ("year:{1 TO 2]^2", Boost(Range("year", 1, 2, False, True), 2)),
        ("year:-5..-2", Range("year", -5, -2)),
        ("year:-5", Range("year", -5, -5)),
        ("year:1..2, x", And((Range("year", 1, 2), X))),
        ("year:>=1; x", And((Range("year", 1, None), X))),
        ("x and y", And((X, Word(None, "and"), Y))),
        ("AND x", And((X,), (Word(None, "AND"),))),
        ("OR", Word(None, "OR")),
        ("the x", And((X,), (Word(None, "the"),))),
        ("+the x", And((Word(None, "the"), X))),
        ("WHO x", And((Word(None, "WHO"), X))),
        ("x -10", And((X, Not(Word(None, "10"))))),
        ("-10", Word(None, "10")),
        ("the -x", And((Word(None, "the"), Not(X)))),
        ("the year:1", And((Word(None, "the"), Or((Range("year", 1, 1), Word("year", "1")))))),
    ],
)
def test_syntax(text, expected):
    assert parsed(text) == expected


@pytest.mark.parametrize("text", ["x:y", "x - y", "x --y", "[x] {y}?", "x,y", "x\0y", "x () y ^"])
def test_other_punctuation_only_parts_words(text):
    assert parsed(text) == And((X, Y))


@pytest.mark.parametrize(
    ("within", "over", "limit"),
    [
        ("x" * 10_000, "x" * 10_001, "10,000 characters"),
        (" ANDNOT ".join("x" * 1000), "x " * 2001, "2,000 words"),
        (" ".join(map(str, range(400))), " ".join(map(str, range(401))), "400 different"),
        ("NOT (x OR " * 32 + ")" * 32, "(" * 33 + "x", "32 levels"),
        ("x* " * 32, "x* " * 33, "32 wildcards"),
        ("x~3", "x~4", "3 edits"),
    ],
    ids=["characters", "words", "different words", "nesting", "patterns", "edits"],
)
def test_limits(within, over, limit):
    parsed(within)
    with pytest.raises(LimitError, match=limit):
        parsed(over)


@pytest.fixture(scope="module")
def small_index(tmp_path_factory):
    with searchclust.open(tmp_path_factory.mktemp("index"), create=True) as index:
        index.add(sample(20))
        index.add(["我爱北京天安门", "Die Häuser der Stadt sind sehr alt und werden geliebt"])
        index.delete(["d3"])
        yield index


def test_the_deepest_query_runs(small_index):
    level = "river OR NOT (fish AND oil OR bow ANDNOT sky ANDMAYBE tune REQUIRE "
    assert small_index.find(level * 32 + "moon" + ")^9" * 32).total


PIECES = [
    *(f" {word} " for word in (*OPERATORS, "TO")),
    *("NOT", "title:", "id:", "year:", "author: ", "otter", "rivr", "the", "北京", "猫", "2019"),
    *("2019-03", "1e999", "*:*", "~2", "^2", "~1/2", "..", ">=", "http://", "&amp;", "<b>"),
    *"()[]{}\"'*?~^-+:/\\ “”：（\0\ud800\u0301\u00adﷺ²İ",
]


@settings(max_examples=1500, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=12).map("".join))
def test_no_string_ends_in_a_traceback(small_index, text):
    try:
        result = small_index.find(text)
    except (QueryError, LimitError) as error:
        assert str(error).endswith(".")
    else:
        assert len(result.to_dict()["hits"]) == result.total
