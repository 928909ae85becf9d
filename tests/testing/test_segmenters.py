import itertools
import unicodedata

import pytest

from searchclust.plugin import SCRIPTS, Segmenter
from searchclust.registry import installed
from searchclust.testing import ConformanceError, check_segmenter


@pytest.mark.parametrize("name", installed().all("segmenters"))
def test_every_built_in_conforms(name):
    check_segmenter(name)


def test_a_segmenter_of_every_script_may_say_that_it_takes_no_user_words():
    letters = Segmenter("letters", lambda _: list, SCRIPTS)
    check_segmenter(letters, takes_user_words=False)
    with pytest.raises(ConformanceError, match="On a user word"):
        check_segmenter(letters)


def by_turns(text, turns=itertools.count()):  # noqa: B008
    return list(text) if next(turns) % 11 else [text]


@pytest.mark.parametrize(
    ("cut", "fault"),
    [
        (lambda text: list(unicodedata.normalize("NFKC", text)), "On unusual characters"),
        (lambda text: list(text[:1000]), "On a long run"),
        (lambda text: [text[0], text[1], text[2:]], "On single characters.*IndexError"),
        (lambda text: [text], "On a sentence"),
        (by_turns, "On repeated calls"),
    ],
)
def test_each_fault_is_found(cut, fault):
    with pytest.raises(ConformanceError, match=fault):
        check_segmenter(Segmenter("own", lambda _: cut, SCRIPTS), takes_user_words=False)
