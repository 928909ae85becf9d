"""Words that say little about a topic. All stay searchable.

Stop words neither group nor label. Generic words ("new", 研究) count for less. Boilerplate
("Home Page") does too, and never makes a label by itself.
"""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files

import numpy as np

from searchclust.arrays import Array
from searchclust.text.forms import key, stem
from searchclust.text.normalize import fold


def listed_words(language: str) -> Iterable[str]:
    """A language's stop words, as written.

    Our own lists cover the languages that Stopwords ISO lacks, and English and Chinese, where
    its lists hold topics such as "computer", "web" and "research".
    """
    own = files(__package__) / "stop" / f"{language}.txt"
    if own.is_file():
        return own.read_text(encoding="utf-8").split()
    import stopwordsiso

    return list(stopwordsiso.stopwords(language))


@cache
def stop_words(language: str) -> frozenset[str]:
    """The same, folded."""
    return frozenset(map(fold, listed_words(language)))


@cache
def stop_keys(language: str) -> Array:
    """The keys of those words, sorted."""
    return np.array(sorted(map(key, stop_words(language))), np.uint64)


@cache
def weak_keys(kind: str) -> Array:
    """The sorted keys of the terms that are "generic" or "boilerplate"."""
    lists = (files(__package__) / kind).iterdir()
    words = [word for file in lists for word in file.read_text(encoding="utf-8").split()]
    return np.array(sorted({key(stem(word)) for word in words}), np.uint64)
