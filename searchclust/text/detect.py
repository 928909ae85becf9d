"""Tells a document's language from its script and its stop words."""

from functools import cache

import numpy as np

from searchclust.arrays import Array, locate, tally
from searchclust.text.corpus import Corpus
from searchclust.text.forms import Kind, key
from searchclust.text.languages import CODES, NUMBERS
from searchclust.text.normalize import fold
from searchclust.text.stopwords import listed_words

_ENGLISH = NUMBERS["en"]
_KANA_WEIGHT = 5  # Japanese has Chinese characters too
# To leave English takes this many distinct stop words that English lacks; accents count as one.
_LEAST_CLUES, _LEAST_POOLED_CLUES = 3, 6
_LEAST_SHARE, _LEAST_POOLED_SHARE = 0.15, 0.04


def detect(corpus: Corpus, owners: Array, *, together: bool) -> Array:
    """Each document's language number, English where nothing says otherwise.

    A document is judged by itself, so that an index does not depend on how it was batched.
    With `together`, those that are too short to tell take the language of the whole.
    """
    forms, tokens, size = corpus.forms, corpus.tokens, len(corpus)
    kinds = forms["kind"].take(tokens)
    is_word, unspaced = kinds == Kind.WORD, kinds >= Kind.UNSPACED
    if not unspaced.any():
        return _by_stop_words(corpus, tokens[is_word], owners[is_word], together)
    cells = owners[unspaced] * len(CODES) + forms["language"][tokens[unspaced]]
    scripts = np.bincount(cells, minlength=size * len(CODES)).reshape(size, -1)
    scripts[:, NUMBERS["ja"]] *= _KANA_WEIGHT
    languages: Array = scripts.argmax(axis=1).astype(np.uint8)
    if (spaced := scripts.sum(axis=1) <= np.bincount(owners, is_word, size) / 2).any():
        is_word &= spaced[owners]
        voted = _by_stop_words(corpus, tokens[is_word], owners[is_word], together)
        languages[spaced] = voted[spaced]
    return languages


def _by_stop_words(corpus: Corpus, tokens: Array, owners: Array, together: bool) -> Array:
    """Each document's language: the one that lists most of its distinct stop words.

    `tokens` are the words of the corpus, and `owners` has the document of each.
    """
    (keys, listed), size, each = _stop_word_table(), len(corpus), np.arange(len(corpus))
    # A form with more bytes than characters is not ASCII.
    accented = np.diff(corpus.surfaces.bounds) > corpus.forms["size"] + 1
    places, found = locate(keys, corpus.forms["spelling"] + accented)
    # Most text is plainly English, and is not looked at further. A document's lead is its number
    # of stop words that English lacks, less those that English has.
    leads = np.bincount(owners, (found * (1 - 2 * listed[places, _ENGLISH])).take(tokens), size)
    together = together and bool(leads.sum() > 0)
    suspects = together | (leads >= _LEAST_CLUES - 1)
    if not suspects.any():
        return np.full(size, _ENGLISH, np.uint8)

    voting, words = found.take(tokens) & suspects[owners], np.bincount(owners, minlength=size)
    pairs, repeats = tally(owners[voting] * np.int64(len(keys)) + places.take(tokens[voting]))
    voters, voted = np.divmod(pairs, len(keys))
    foreign = ~listed[voted, _ENGLISH]
    rows, languages = np.nonzero(listed[voted])
    cells = voters[rows] * len(CODES) + languages
    # Documents × languages: distinct stop words, their occurrences, and those that English lacks.
    distinct, counts, clues = (
        np.bincount(cells, weights, size * len(CODES)).reshape(size, -1)
        for weights in (None, repeats[rows], foreign[rows])
    )
    best: Array = (distinct + counts / (words[:, None] + 1)).argmax(axis=1)
    evidence = clues[each, best] + (np.bincount(owners, accented.take(tokens), size) > 0)
    sure = (evidence >= _LEAST_CLUES) | (best == _ENGLISH)
    sure &= counts[each, best] >= _LEAST_SHARE * words

    # A document that is not sure takes the language of all of them together, or else English.
    whole = distinct.sum(axis=0).argmax()
    pooled = listed[np.unique(voted[foreign]), whole].sum() >= _LEAST_POOLED_CLUES
    if not (together and pooled and counts[:, whole].sum() >= _LEAST_POOLED_SHARE * words.sum()):
        whole = np.intp(_ENGLISH)
    else:  # close languages share stop words, so it takes a clear lead to differ
        sure &= distinct[each, best] >= 2 * distinct[:, whole] + 2
    best[~sure] = whole
    return best.astype(np.uint8)


@cache
def _stop_word_table() -> tuple[Array, Array]:
    """The sorted keys of all stop words, and the languages that list each.

    One is added to the key of a word with accents, or "rich" would be the Vietnamese "rích".
    """
    pairs = [
        (key(fold(word)) + (not word.isascii()), number)
        for code, number in NUMBERS.items()
        for word in listed_words(code)
        if len(word) > 1 or not word.isascii()  # lone letters are as often symbols or initials
    ]
    word_keys, languages = np.array(pairs, np.uint64).T
    keys, rows = np.unique(word_keys, return_inverse=True)
    listed = np.zeros((len(keys), len(CODES)), bool)
    listed[rows, languages] = True
    return keys, listed
