"""Tells a document's language from its script and its stop words."""

from functools import cache

import numpy as np

from searchclust.arrays import Array, locate, tally
from searchclust.text.forms import Kind, key
from searchclust.text.languages import CODES, NUMBERS
from searchclust.text.stopwords import stop_words

_KANA_WEIGHT = 5  # Japanese has Chinese characters too
_LEAST_WORDS = 2
_LEAST_SHARE = 0.15
_LEAST_POOLED_SHARE = 0.05


def detect(forms: Array, tokens: Array, owners: Array, size: int, *, together: bool) -> Array:
    """The language number of each of `size` documents, English where nothing says otherwise.

    A document is judged by itself, so that an index does not depend on how it was batched.
    With `together`, those that are too short to tell take the language of the whole.
    """
    kinds = forms["kind"].take(tokens)
    words = np.bincount(owners, kinds == Kind.WORD, size)
    unspaced = kinds >= Kind.UNSPACED
    if not unspaced.any():
        return _by_stop_words(forms, tokens, owners, words, together)
    cells = owners[unspaced] * len(CODES) + forms["language"][tokens[unspaced]]
    scripts = np.bincount(cells, minlength=size * len(CODES)).reshape(size, -1)
    scripts[:, NUMBERS["ja"]] *= _KANA_WEIGHT
    languages: Array = scripts.argmax(axis=1).astype(np.uint8)
    if (spaced := scripts.sum(axis=1) <= words / 2).any():
        kept = spaced[owners]
        voted = _by_stop_words(forms, tokens[kept], owners[kept], words * spaced, together)
        languages[spaced] = voted[spaced]
    return languages


def _by_stop_words(
    forms: Array, tokens: Array, owners: Array, words: Array, together: bool
) -> Array:
    (keys, listed), size = _votes(), len(words)
    places, found = locate(keys, forms["spelling"])
    voting = (found & (forms["kind"] == Kind.WORD))[tokens]
    pairs, repeats = tally(owners[voting] * np.int64(len(keys)) + places[tokens[voting]])
    voters, ballots = pairs // len(keys), listed[pairs % len(keys)]
    rows, languages = np.nonzero(ballots)
    cells = voters[rows] * len(CODES) + languages
    distinct = np.bincount(cells, minlength=size * len(CODES)).reshape(size, -1)
    counts = np.bincount(cells, repeats[rows], size * len(CODES)).reshape(size, -1)

    best: Array = (distinct + counts / (words[:, None] + 1)).argmax(axis=1)
    each = np.arange(size)
    not_english = ~ballots[:, NUMBERS["en"]]
    telling = np.bincount(voters, ballots[np.arange(len(voters)), best[voters]] & not_english, size)
    sure = (telling >= _LEAST_WORDS) | (best == NUMBERS["en"])
    sure &= counts[each, best] >= _LEAST_SHARE * words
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
