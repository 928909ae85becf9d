"""What each English or Chinese word usually is: a noun, a verb, a subject heading and so on.

`words/classes.npz` has the parts of speech. `words/fields.toml` singles out nouns that make good
labels by themselves ("Rugby", 医学), and `words/vague.txt` nouns that never do ("Factor", 领域).
"""

from functools import cache

import numpy as np

from searchclust.arrays import Array, offsets
from searchclust.folders.labels.fields import WORDS, headings
from searchclust.text import key

_TRAILING_BITS = 15


class WordClass:
    """Plain numbers, because they index arrays."""

    UNKNOWN = 0  # mostly names and technical terms, and all words of other languages
    NOUN = 1
    HEADING = 2  # a noun that names a field or a pursuit
    VAGUE = 3  # a noun that fits any subject
    PERSON = 4
    PLACE = 5
    NOUN_OR_VERB = 6  # "release", 检测
    GERUND = 7
    VERB = 8
    ADJECTIVE = 9  # past participles too
    OTHER = 10  # adverbs, idioms and the like
    NUMBER = 11  # or a lone letter
    # Stop words that tell something about their neighbours:
    DETERMINER = 12  # "the": the word before it is seldom a noun
    BEFORE_VERB = 13  # "we", "to", "can"
    CONNECTOR = 14  # "of", 与: it may stand inside a name
    COUNT = 15


def word_classes(spellings: Array) -> Array:
    """The `WordClass` of each word, given the keys of their folded spellings."""
    windows, classes, starts = _table()
    wanted = short_keys(spellings)
    # A binary search of so large a table would be the slowest step of labelling. Keys are evenly
    # spread, so their leading bits say where to look, and a few comparisons do the rest.
    firsts = starts.take(wanted >> _TRAILING_BITS)
    places = firsts + (windows[firsts] == wanted[:, None]).argmax(axis=1)
    found: Array = classes.take(places) * (windows[places, 0] == wanted)
    return found


def short_keys(keys: Array) -> Array:
    """The table keeps 32 bits of each key. One unknown word in 10,000 is taken for another."""
    return (keys >> np.uint64(32)).astype(np.uint32)


@cache
def _table() -> tuple[Array, Array, Array]:
    """Each sorted key with the next few; its class; and where each run of leading bits starts."""
    with np.load(WORDS / "classes.npz") as stored:
        keys, classes = stored["keys"], stored["classes"]
    vague = (WORDS / "vague.txt").read_text(encoding="utf-8").split()
    listed = {
        key(spelling): word_class
        for words, word_class in ((vague, WordClass.VAGUE), (headings(), WordClass.HEADING))
        for word in words
        for spelling in (word, with_s(word))
    }
    extra = short_keys(np.array(sorted(listed), np.uint64))
    # Each goes in before any equal key, so that it is found first.
    places = keys.searchsorted(extra)
    keys = np.insert(keys, places, extra)
    classes = np.insert(classes, places, [listed[each] for each in sorted(listed)])
    sizes = np.bincount(keys >> _TRAILING_BITS, minlength=2 ** (32 - _TRAILING_BITS))
    padding = (0, int(sizes.max()))
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(keys, padding), padding[1])
    return windows, np.pad(classes, padding), offsets(sizes).astype(np.int32)


def with_s(word: str) -> str:
    """The regular plural of an English noun, or third person of a verb."""
    if not word.isascii():
        return word
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")
