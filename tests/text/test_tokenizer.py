import re

from hypothesis import example, given, settings
from hypothesis import strategies as st

from searchclust.text import Analyzer
from searchclust.text.forms import LETTER
from searchclust.text.tokenizer import numbered_pieces


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(st.sampled_from("ab, .é猫\0") | st.characters(), max_size=200))
@example("ab ba ad bc " + "x" * 70_000 + "y " + "x" * 70_001)
@example(" ".join(f"w{number}" for number in range(140_000)))
def test_the_pieces_are_those_of_a_regular_expression(text):
    numbers, distinct = numbered_pieces(f"{text} end.")
    assert [distinct[number] for number in numbers] == re.split(f"({LETTER}+)", f"\1{text} end.")[
        :-1
    ]
    assert len(set(distinct)) == len(distinct)


def test_text_that_only_looks_like_a_tag_keeps_its_words():
    assert "giraffe" in Analyzer().words("when x<i and giraffe stays while y>z")
    assert Analyzer().words('a <span class="x">b</span>') == ["a", "b"]
