"""Tells a document's language from its stop words."""

from functools import cache

import numpy as np

from searchclust.arrays import Array, locate, tally
from searchclust.text.forms import Kind, key
from searchclust.text.languages import CODES, NUMBERS
from searchclust.text.stopwords import stop_words

_LEAST_WORDS = 2
_LEAST_SHARE = 0.15
_LEAST_POOLED_SHARE = 0.05


def detect(forms: Array, tokens: Array, owners: Array, size: int, *, together: bool) -> Array:
    """The language number of each of `size` documents, English where nothing says otherwise.

    A document is judged by itself, so that an index does not depend on how it was batched.
    With `together`, those that are too short to tell take the language of the whole.
    """
    keys, listed = _votes()
    places, found = locate(keys, forms["spelling"])
    is_word = forms["kind"] == Kind.WORD
    voting = (found & is_word)[tokens]
    words = np.bincount(owners, is_word[tokens], size)
    pairs, repeats = tally(owners[voting] * np.int64(len(keys)) + places[tokens[voting]])
    voters, ballots = pairs // len(keys), listed[pairs % len(keys)]
    rows, languages = np.nonzero(ballots)
    cells = voters[rows] * len(CODES) + languages
    distinct = np.bincount(cells, minlength=size * len(CODES)).reshape(size, -1)
    counts = np.bincount(cells, repeats[rows], size * len(CODES)).reshape(size, -1)

    best: Array = (distinct + counts / (words[:, None] + 1)).argmax(axis=1)
    each = np.arange(size)
    sure = (distinct[each, best] >= _LEAST_WORDS) & (counts[each, best] >= _LEAST_SHARE * words)
    whole = distinct.sum(axis=0).argmax()
    pooled = together and counts[:, whole].sum() >= _LEAST_POOLED_SHARE * words.sum()
    if pooled:  # close languages share stop words, so it takes a clear lead to differ
        sure &= distinct[each, best] >= 2 * distinct[:, whole] + 2
    best[~sure] = whole if pooled else NUMBERS["en"]
    return best.astype(np.uint8)


@cache
def _votes() -> tuple[Array, Array]:
    """The sorted keys of all stop words, and the languages that list each."""
    pairs = [
        (key(word), number)
        for code, number in NUMBERS.items()
        for word in stop_words(code)
        if len(word) > 1 or not word.isascii()  # lone letters are as often symbols or initials
    ]
    word_keys, languages = np.array(pairs, np.uint64).T
    keys, rows = np.unique(word_keys, return_inverse=True)
    listed = np.zeros((len(keys), len(CODES)), bool)
    listed[rows, languages] = True
    return keys, listed
