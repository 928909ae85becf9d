"""What each English or Chinese word usually is: a noun, a verb, a subject heading and so on.

`words/classes.npz` has the parts of speech. `words/fields.toml` singles out nouns that make good
labels by themselves ("Rugby", 医学), and `words/vague.txt` nouns that never do ("Factor", 领域).
"""

from functools import cache

import numpy as np

from searchclust.arrays import Array, locate
from searchclust.folders.labels.fields import WORDS, headings
from searchclust.text import key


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
    keys, classes = _table()
    places, known = locate(keys, spellings)
    found: Array = classes[places] * known
    return found


@cache
def _table() -> tuple[Array, Array]:
    """Sorted keys, and the class of each."""
    with np.load(WORDS / "classes.npz") as stored:
        keys, classes = stored["keys"], stored["classes"]
    vague = (WORDS / "vague.txt").read_text(encoding="utf-8").split()
    listed = {
        key(spelling): word_class
        for words, word_class in ((vague, WordClass.VAGUE), (headings(), WordClass.HEADING))
        for word in words
        for spelling in (word, with_s(word))
    }
    extra = np.array(sorted(listed), np.uint64)
    # Each goes in before any equal key, which is where a search finds it first.
    places = keys.searchsorted(extra)
    extra_classes = [listed[each] for each in extra.tolist()]
    return np.insert(keys, places, extra), np.insert(classes, places, extra_classes)


def with_s(word: str) -> str:
    """The regular plural of an English noun, or third person of a verb."""
    if not word.isascii():
        return word
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")
