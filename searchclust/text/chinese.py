"""Finds the words in scripts that do not space them."""

import re
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any

from searchclust.text.forms import SEAM
from searchclust.text.normalize import (
    HAN,
    HANGUL,
    HIRAGANA,
    KATAKANA,
    SOUTHEAST_ASIAN,
    simplify,
)

_HAN_RUN = re.compile(f"([{HAN}]+)")
_OTHER_RUN = re.compile(f"[{HIRAGANA}]+|[{KATAKANA}]+|[{HANGUL}]+|[{SOUTHEAST_ASIAN}]+")
_OTHER = re.compile(f"[{HIRAGANA}{KATAKANA}{HANGUL}{SOUTHEAST_ASIAN}]")
_USER_WORD_COUNT = 1_000_000  # outweighs any other way to cut the same characters


def with_seams(text: str, user_words: tuple[str, ...]) -> str:
    """The text with a `SEAM` around each Chinese word, and each run of a similar script."""
    if _OTHER.search(text):
        text = _OTHER_RUN.sub(rf"{SEAM}\g<0>{SEAM}", text)
    parts = _HAN_RUN.split(text)
    if len(parts) == 1:
        return text
    # One call for all the runs. The dictionary is Simplified, but the original is what is cut.
    original = "\n".join(["", *parts[1::2], ""])
    simple = simplify(original)
    words = segmenter(user_words).cut(simple)
    if simple != original:
        words = [original[a:b] for a, b in pairwise(accumulate(map(len, words), initial=0))]
    parts[1::2] = SEAM.join(words).split("\n")[1:-1]
    return "".join(parts)


def part_of_speech(word: str) -> str:
    """jieba's tag for a Chinese word: "n…" for nouns, "v…" for verbs, "x" if it is unknown."""
    return _tag(simplify(word))


@lru_cache(maxsize=1 << 16)
def _tag(word: str) -> str:
    tagged = segmenter(()).tag(word, False)
    return str(tagged[0][1]) if len(tagged) == 1 else "x"


@lru_cache(maxsize=4)
def segmenter(user_words: tuple[str, ...]) -> Any:
    import rjieba

    if not user_words:
        return rjieba
    own = rjieba.Jieba()
    for word in user_words:
        own.add_word(simplify(word), _USER_WORD_COUNT, "nz")
    return own
