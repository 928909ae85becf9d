"""Finds the words in scripts that do not space them, with the help of a `Segmenter`."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import accumulate, pairwise

from searchclust.errors import PluginError, SearchclustError
from searchclust.plugin import Segmenter
from searchclust.registry import describe_fault
from searchclust.text.chinese import DEFAULT_SEGMENTER
from searchclust.text.forms import SEAM
from searchclust.text.normalize import HAN, HANGUL, HIRAGANA, KATAKANA, SOUTHEAST_ASIAN, simplify

# The characters of each script that a segmenter may claim.
_RANGES = {
    "Han": HAN,
    "Hiragana": HIRAGANA,
    "Katakana": KATAKANA,
    "Hangul": HANGUL,
    "Thai": "\u0e01-\u0e4e",
    "Lao": "\u0e81-\u0ecd",
    "Myanmar": "\u1000-\u103f",
    "Khmer": "\u1780-\u17d3",
}
_WHOLE_RUN = re.compile(f"[{HIRAGANA}]+|[{KATAKANA}]+|[{HANGUL}]+|[{SOUTHEAST_ASIAN}]+")
_NOT_CHINESE = re.compile(f"[{HIRAGANA}{KATAKANA}{HANGUL}{SOUTHEAST_ASIAN}]")


def with_seams(text: str, user_words: tuple[str, ...], segmenter: Segmenter) -> str:
    """The text with a `SEAM` around each word of a script that has no spaces.

    The `segmenter` cuts the scripts that it claims. Otherwise the default one cuts Chinese, and
    each run of another such script is one word.
    """
    claimed = "".join(_RANGES[script] for script in segmenter.scripts)
    # The odd parts are the runs to cut, and the even parts are what lies between them.
    parts = re.split(f"([{claimed}]+)", text)
    if "Han" not in segmenter.scripts:
        parts[::2] = [with_seams(part, user_words, DEFAULT_SEGMENTER) for part in parts[::2]]
    elif _NOT_CHINESE.search(text):
        parts[::2] = [_WHOLE_RUN.sub(rf"{SEAM}\g<0>{SEAM}", part) for part in parts[::2]]
    if runs := parts[1::2]:
        cuts = cut_runs(runs, user_words, segmenter)
        parts[1::2] = [f"{SEAM}{SEAM.join(words)}{SEAM}" for words in cuts]
    return "".join(parts)


def cut_runs(runs: list[str], user_words: tuple[str, ...], segmenter: Segmenter) -> list[list[str]]:
    """The words of each run, as written. A segmenter that alters the text raises an error."""
    given = simplify("\n".join(runs)).split("\n") if segmenter.simplified else runs
    try:
        cut = _loaded(segmenter, user_words)
        cuts = list(map(list, map(cut, given)))
        joined = list(map("".join, cuts))
    except SearchclustError:
        raise
    except Exception as error:
        raise PluginError(f"Segmenter {segmenter.name} failed: {describe_fault(error)}") from error
    if joined != given:
        run, words = next((r, w) for r, w in zip(given, cuts, strict=True) if "".join(w) != r)
        raise PluginError(
            f"Segmenter {segmenter.name} cut {run!r:.60} into {words!r:.120}. "
            "It must keep every character, unchanged and in order."
        )
    return [
        words if run == simple else _cut_like(run, words)
        for run, simple, words in zip(runs, given, cuts, strict=True)
    ]


def _cut_like(text: str, words: list[str]) -> list[str]:
    """The text in pieces as long as the words."""
    return [text[a:b] for a, b in pairwise(accumulate(map(len, words), initial=0))]


@lru_cache(maxsize=3)  # the default and two others; a dictionary takes some 60 MB
def _loaded(segmenter: Segmenter, user_words: tuple[str, ...]) -> Callable[[str], Iterable[str]]:
    return segmenter.load(tuple(map(simplify, user_words)) if segmenter.simplified else user_words)
