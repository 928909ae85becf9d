"""Other ways to write a plain word: British or American spelling, and the index's synonyms."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from searchclust.arrays import locate, unit_rows
from searchclust.features.pretrained import table, word_vectors
from searchclust.query import tree
from searchclust.text import Analyzer, fold, key, stem

# Each pair may stand for the other. Most of what they give is no word, or another word.
_SWAPS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(?<=\w{3})is(?=(?:e|es|ed|ing|ers?|able|ations?|ational)$)", "iz"),
        (r"(?<=\w{3})iz(?=(?:e|es|ed|ing|ers?|able|ations?|ational)$)", "is"),
        (r"(?<=\wl)ys(?=(?:e|ed|ing|ers?)$)", "yz"),
        (r"(?<=\wl)yz(?=(?:e|ed|ing|ers?)$)", "ys"),
        (r"(?<=\w{2})our(?=\w{0,5}$)", "or"),
        (r"(?<=\w{2})or(?=(?:s|ed|ing|al|able|ites?|hoods?|ful)?$)", "our"),
        (r"(?<=\w{2}[tb])re(?=s?$)", "er"),
        (r"(?<=\w{2}[tb])er(?=s?$)", "re"),
        (r"(?<=\w{2}[ea])ll(?=(?:ed|ing|ers?)$)", "l"),
        (r"(?<=\w{2}[ea])l(?=(?:ed|ing|ers?)$)", "ll"),
        (r"(?<=\w{3})ogue(?=s?$)", "og"),
        (r"(?<=\w{3})og(?=s?$)", "ogue"),
        (r"(?<=\w{3})ence(?=s?$)", "ense"),
        (r"(?<=\w{3})ense(?=s?$)", "ence"),
        (r"[ao]e(?=\w{3})", "e"),
        (r"e(?=mi[ac]|mo[gr]|mato|diatr|dic|dia|olog|sthe)", "ae"),
        (r"e(?=strog|sophag|dema|tal$|tus)", "oe"),
    ]
]
_SURE_SWAPS = 4  # the first few hold for any word, even one without a vector
_SAME_MEANING = 0.6  # the least cosine of two spellings of one word; "tour" and "tor" have less

SynonymTable = dict[tuple[str, ...], list[str]]


@lru_cache(maxsize=4096)
def other_spellings(word: str) -> tuple[str, ...]:
    """How a word is spelt across the Atlantic, where stemming does not already join the two."""
    if not (word.isascii() and word.isalpha()) or len(word) > 40:
        return ()
    word, found = word.lower(), []
    for number, (pattern, replacement) in enumerate(_SWAPS):
        other = pattern.sub(replacement, word, count=1)
        if stem(other) != stem(word) and (number < _SURE_SWAPS or _mean_the_same(word, other)):
            found.append(other)
    return tuple(found)


def is_whole_entry(word: str) -> bool:
    """Whether the table of word vectors has the word itself, and not just its pieces."""
    return bool(locate(table().keys, np.array([key(fold(word))], np.uint64))[1][0])


def _mean_the_same(word: str, other: str) -> bool:
    if not (is_whole_entry(word) and is_whole_entry(other)):
        return False
    vectors = unit_rows(word_vectors([word, other]))
    return bool(vectors[0] @ vectors[1] >= _SAME_MEANING)


def synonym_key(words: Sequence[str]) -> tuple[str, ...]:
    """What a run of a query's words must equal to be an entry of a set of synonyms."""
    return tuple(stem(word) for word in words if fold(word) not in tree.SMALL_WORDS)


@lru_cache(maxsize=8)
def synonym_table(sets: tuple[tuple[str, ...], ...], analyzer: Analyzer) -> SynonymTable:
    """For each entry's `synonym_key`, the other entries of its sets."""
    others: SynonymTable = {}
    for entries in sets:
        for entry in entries:
            listed = others.setdefault(synonym_key(analyzer.words(entry)), [])
            listed += [other for other in entries if other != entry and other not in listed]
    others.pop((), None)
    return others
