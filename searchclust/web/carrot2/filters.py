"""Carrot2's label and word filters. No pattern can hold a thread for long."""

import math
import time
from collections.abc import Sequence

import regex

from searchclust.errors import LimitError, OptionError
from searchclust.settings import MAX_LEXICON_ENTRIES
from searchclust.text import Analyzer, fold, is_unspaced
from searchclust.web.carrot2.models import Patterns

_SECONDS = 2
_LONGEST, _MOST_UNROLLED = 1000, 200_000
_WILDCARDS = ("*", "*?", "+", "+?", "?")
# Recursion and verbose mode would slip past the estimate of a pattern's size.
_UNUSUAL_GROUP = regex.compile(r"(?<!\\)(?:\\\\)*\(\?(?![:=!<>]|[ims-]+[:)])")
_REPEAT = regex.compile(r"\{(\d+)|\)\+")


class Filter:
    """Says whether a text matches any of the patterns."""

    def __init__(self, lists: Sequence[Patterns]) -> None:
        self._exact = {text for patterns in lists for text in patterns.exact}
        globs = [glob for patterns in lists for glob in patterns.glob]
        expressions = [text for patterns in lists for text in patterns.regexp]
        if len(globs + expressions) > MAX_LEXICON_ENTRIES:
            raise LimitError(f"The filters are over the limit of {MAX_LEXICON_ENTRIES:,} patterns.")
        if any(len(pattern) > _LONGEST for pattern in globs + expressions):
            raise LimitError(f"A filter's pattern is over the limit of {_LONGEST:,} characters.")
        if sum(map(_unrolled, expressions)) > _MOST_UNROLLED:
            raise LimitError("The filters' regular expressions repeat too much to be compiled.")
        self._globs, self._expressions = list(map(_words, globs)), list(map(_compiled, expressions))
        self._seconds_left: float = _SECONDS

    def __call__(self, text: str) -> bool:
        started, words = time.thread_time(), _words(text) if self._globs else ()

        def left() -> float:
            if (seconds := self._seconds_left - (time.thread_time() - started)) <= 0:
                raise TimeoutError
            return seconds

        try:
            matched = (
                text in self._exact
                or any(left() and _glob_matches(glob, words) for glob in self._globs)
                or any(e.search(text, concurrent=True, timeout=left()) for e in self._expressions)
            )
            self._seconds_left = left()
        except TimeoutError:
            raise LimitError(f"The filters took over the limit of {_SECONDS} seconds.") from None
        return matched


def _unrolled(expression: str) -> int:
    """An upper bound on its compiled size: `regex` writes out a repeat's least count in full."""
    repeats = (int(least or 1) + 1 for least in _REPEAT.findall(expression))
    return len(expression) * math.prod(repeats)


def _compiled(expression: str) -> "regex.Pattern[str]":
    try:
        if _UNUSUAL_GROUP.search(expression):
            raise regex.error("that kind of group or flag is not supported")
        return regex.compile(expression, cache_pattern=False)
    except (regex.error, RecursionError) as error:
        raise OptionError(f"Invalid regular expression {expression!r}: {error}.") from None


def _words(text: str) -> tuple[str, ...]:
    split = (Analyzer().words(part) if is_unspaced(part) else [part] for part in text.split())
    return tuple(fold(word) for words in split for word in words)


def _glob_matches(glob: Sequence[str], words: Sequence[str]) -> bool:
    ends = {0}  # where in `words` the glob so far can end
    for part in glob:
        if part[0] != "*" or part not in _WILDCARDS:
            ends = {n + 1 for n in ends if n < len(words) and part in (words[n], *_WILDCARDS)}
        if not ends:
            return False
        if part != "?" and part in _WILDCARDS:
            ends = set(range(min(ends), len(words) + 1))
    return len(words) in ends
