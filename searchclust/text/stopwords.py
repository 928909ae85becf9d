"""Words that say nothing about a topic. They stay searchable, but do not group or label."""

from functools import cache
from importlib.resources import files

import numpy as np

from searchclust.arrays import Array
from searchclust.text.forms import key
from searchclust.text.normalize import fold


@cache
def stop_words(language: str) -> frozenset[str]:
    """A language's stop words, folded.

    Our own lists cover the languages that Stopwords ISO lacks, and English and Chinese, where
    its lists hold topics such as "computer", "web" and "research".
    """
    own = files(__package__) / "stop" / f"{language}.txt"
    if own.is_file():
        return frozenset(map(fold, own.read_text(encoding="utf-8").split()))
    import stopwordsiso

    return frozenset(map(fold, stopwordsiso.stopwords(language)))


@cache
def stop_keys(language: str) -> Array:
    """The keys of those words, sorted."""
    return np.array(sorted(map(key, stop_words(language))), np.uint64)
