"""Counts a query's words in stretches of analysed text, such as titles or passages."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from searchclust.arrays import Array, offsets, places_of, spans
from searchclust.search.expansion import LikeWord
from searchclust.search.question import Question
from searchclust.text import Corpus, fold, key, term_keys

_NEAR = 3  # two words of the query are a pair where the second follows within so many tokens
_SIEVE = 1 << 14


class Counts(NamedTuple):
    """Each is stretches × something: how often the stretch holds it."""

    words: Array  # `Question.words`, in any inflection and spelling
    as_typed: Array  # the same, only as they were typed or in the other number
    runs: Array  # `Question.runs`
    like_words: Array
    pairs: Array  # each word but the last, closely followed by the next


def as_typed(spellings: Sequence[str]) -> list[str]:
    """The spellings that count as the word itself: a plural is no other word, as a stem may be."""
    found = []
    for word in map(fold, spellings):
        found.append(word)
        if word.isascii() and word.isalpha() and len(word) > 2:
            found.append(_other_number(word))
    return found


def _other_number(word: str) -> str:
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    if word.endswith(("ss", "x", "ch", "sh")):
        return word + "es"
    if word.endswith("y") and word[-2] not in "aeiou":
        return word[:-1] + "ies"
    return word[:-1] if word.endswith("s") else word + "s"


class Finder:
    """Knows which forms of one corpus are which of the query's words."""

    def __init__(self, corpus: Corpus, question: Question, like: Sequence[LikeWord] = ()) -> None:
        self._tokens, words, languages = corpus.tokens, question.words, corpus.language_codes
        terms, spellings = corpus.forms["term"], corpus.forms["spelling"]
        typed = [list(map(key, as_typed(word.spellings))) for word in words]
        # A word typed without its accents may get another stem, so its spelling counts as well.
        first = [own[:1] for own in typed]
        by_term = _forms_with_keys(
            terms, [term_keys(w.spellings, languages).tolist() for w in words]
        )
        groups = [
            np.unique(np.hstack([by_term, _forms_with_keys(spellings, first)]), axis=1),
            _forms_with_keys(spellings, typed),
            _forms_with_runs(corpus, [run.text for run in question.runs]),
            _forms_with_keys(terms, [term_keys([each.text], languages).tolist() for each in like]),
        ]
        self._columns = offsets(np.array([len(words), len(words), len(question.runs), len(like)]))
        forms, columns = np.hstack(groups)
        columns += np.repeat(self._columns[:-1], [group.shape[1] for group in groups])
        # Each form's columns are a slice of one array, as in a sparse matrix.
        self._of_forms = columns[forms.argsort(kind="stable")]
        self._bounds = offsets(np.bincount(forms, minlength=len(terms)))
        self._is_sought = np.diff(self._bounds) > 0

    def places(self, start: int = 0, end: int | None = None) -> Array:
        """The tokens from `start` up to `end` that are anything sought."""
        return start + places_of(self._is_sought, self._tokens[start:end])

    def count(self, places: Array, stretches: Array, size: int) -> Counts:
        """`stretches` numbers, from 0 up to `size`, the stretch that each of the `places` is in."""
        forms, width, words = self._tokens[places], int(self._columns[-1]), int(self._columns[1])
        lows, highs = self._bounds[forms], self._bounds[forms + 1]
        columns = self._of_forms[spans(lows, highs)]
        places, stretches = places.repeat(highs - lows), stretches.repeat(highs - lows)
        counts = _table(stretches, columns, size, width)
        is_word = columns < words
        places, stretches, columns = places[is_word], stretches[is_word], columns[is_word]
        paired = (np.diff(columns) == 1) & (np.diff(places) <= _NEAR) & (np.diff(stretches) == 0)
        pairs = _table(stretches[1:][paired], columns[:-1][paired], size, max(words - 1, 0))
        stems, typed, runs, like = np.split(counts, self._columns[1:-1], axis=1)
        return Counts(stems, typed, runs, like, pairs)


def _table(rows: Array, columns: Array, height: int, width: int) -> Array:
    cells = np.bincount(rows.astype(np.int64) * width + columns, minlength=height * width)
    return cells.astype(np.float32).reshape(height, width)


def _forms_with_keys(form_keys: Array, wanted: Sequence[Sequence[int]]) -> Array:
    """Two rows: each form whose key is in one of the lists, and the number of that list."""
    keys = np.array([each for listed in wanted for each in listed], np.uint64)
    numbers = np.repeat(np.arange(len(wanted)), [len(listed) for listed in wanted])
    # The keys' lowest bits rule out nearly all forms, which is quicker than searching for each.
    possible = np.zeros(_SIEVE, bool)
    possible[keys % _SIEVE] = True
    forms = np.flatnonzero(possible.take((form_keys & np.uint64(_SIEVE - 1)).view(np.int64)))
    rows, columns = np.nonzero(form_keys[forms, None] == keys)
    return np.array([forms[rows], numbers[columns]], np.int64)


def _forms_with_runs(corpus: Corpus, runs: Sequence[str]) -> Array:
    """The same for runs of characters. A form is listed once for each time that it holds one."""
    found = [np.zeros((2, 0), np.int64)]
    if runs:
        forms, codes, bounds = corpus.characters
        for number, run in enumerate(runs):
            places = np.flatnonzero(codes == ord(run[0]))
            for step, character in enumerate(run[1:], 1):
                places = places[codes.take(places + step, mode="clip") == ord(character)]
            holding = forms[bounds.searchsorted(places, "right") - 1]
            found.append(np.array([holding, np.full(len(holding), number)]))
    return np.hstack(found)
