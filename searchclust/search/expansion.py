"""Finds the words of an index that mean much the same as a query's words, in any language."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from searchclust.arrays import Array, row_lengths, run_starts, unit_rows
from searchclust.backend import Snapshot
from searchclust.features import forms_with_vectors
from searchclust.features.pretrained import form_vectors, word_vectors
from searchclust.search.question import QueryWord, main_languages
from searchclust.text import NUMBERS, Corpus, Strings, fold, is_unspaced, key, stem

_MOST_INDEXED = 150_000  # words; bounds the memory and the time
_SMALL = 10_000  # words; up to so many, their vectors are quick enough to make in each process
_LEAST_LENGTH = 0.3  # a shorter vector is that of a word such as "the", which says nothing
_BATCH = 2000  # words whose whole vectors are in memory at once
_ROUGH_DIMENSIONS, _ROUGH_ERROR = 64, 0.05  # and how far their cosines may fall short of the true
_BYTE_SCALE = 127  # a rough vector is multiplied by this, so that each dimension fits in a byte
_CACHE_NAME = "like-words-1"  # raise the number when the word vectors or their use change
_MOST_COMPARED = 60  # words, in all dimensions, with each word of the query
_MOST_EXPANDED = 16  # of a long query, so many of the most telling words
_NEAREST, _NEAREST_ELSEWHERE = 6, 2  # words in the index's main languages, and in all the others
# The least cosine of a like word. Translations lie farther apart than synonyms do, and words that
# merely start alike, such as "purple" and "purest", lie nearer than their meanings.
_TRANSLATION, _SYNONYM, _LOOK_ALIKE = 0.5, 0.55, 0.75
_COMPOUND = 0.75  # for one Chinese word that stands for two of the query's


@dataclass(frozen=True)
class LikeWord:
    text: str
    cosine: float
    word: QueryWord  # the one that it stands for


class _Neighbour(NamedTuple):
    text: str
    term: int
    cosine: float
    is_main: bool  # in one of the index's main languages


class _IndexedWords:
    """Each spelling of an index once, in the order of their keys, so that updates change nothing.

    Comparing a query with all of them in all dimensions would take longer than the rest of a
    search. The first dimensions are the most important, so they choose the few worth comparing.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        empty = Corpus.empty()
        chosen = [(each, forms_with_vectors(each)) for each in (empty, *snapshot.vocabulary())]
        forms = np.concatenate([corpus.forms.take(own) for corpus, own in chosen])
        # A word that documents in several languages hold counts as that of the lowest number.
        order = np.lexsort((forms["language"], forms["spelling"]))
        firsts = order[run_starts(forms["spelling"][order])][:_MOST_INDEXED]
        written = Strings.concat(corpus.surfaces.take(own) for corpus, own in chosen).take(firsts)
        self._words = replace(empty, forms=forms.take(firsts), surfaces=written)
        languages, main = self._words.forms["language"], main_languages(snapshot)
        self._is_main = np.isin(languages, [NUMBERS[code] for code in main]) | (not main)
        # Cutting words into pieces is slow, so a large index skips that for its rare languages.
        is_small = len(firsts) <= _SMALL
        self._worth_cutting = self._is_main | (languages == NUMBERS["zh"]) | is_small
        # A large index also keeps the vectors, so that the next process starts quickly.
        make = self._rough_bytes
        scaled = np.frombuffer(make() if is_small else snapshot.cached(_CACHE_NAME, make), np.int8)
        self._rough = scaled.reshape(-1, _ROUGH_DIMENSIONS).astype(np.float32)

    def near(self, vectors: Array, least: float) -> Iterator[list[_Neighbour]]:
        """For each vector, the words with at least this cosine, the nearest first."""
        rough = unit_rows(vectors[:, :_ROUGH_DIMENSIONS]) / _BYTE_SCALE @ self._rough.T
        for vector, guesses in zip(unit_rows(vectors), rough, strict=True):
            rows = np.flatnonzero(guesses >= least - _ROUGH_ERROR)
            rows = rows[np.argsort(-guesses[rows], kind="stable")[:_MOST_COMPARED]]
            cosines = unit_rows(self._vectors(rows)) @ vector
            order = np.argsort(-cosines, kind="stable")[: np.count_nonzero(cosines >= least)]
            rows = rows[order]
            texts, terms = self._words.surfaces.take(rows).tolist(), self._words.forms["term"][rows]
            columns = terms.tolist(), cosines[order].tolist(), self._is_main[rows].tolist()
            yield list(map(_Neighbour, texts, *columns))

    def _vectors(self, rows: Array) -> Array:
        return form_vectors(self._words, rows, self._worth_cutting[rows])

    def _rough_bytes(self) -> bytes:
        """Each word's first dimensions, a byte each. A word such as "the" gets zeros."""
        size, batches = len(self._words.forms), []
        for start in range(0, size, _BATCH):
            vectors = self._vectors(np.arange(start, min(start + _BATCH, size)))
            scales = _BYTE_SCALE * (row_lengths(vectors) >= _LEAST_LENGTH)
            rough = unit_rows(vectors[:, :_ROUGH_DIMENSIONS]) * scales[:, None]
            batches.append(rough.round().astype(np.int8).tobytes())
        return b"".join(batches)


def like_words(words: Sequence[QueryWord], snapshot: Snapshot) -> list[LikeWord]:
    """For each word, the few indexed words whose vectors are nearest, one for each stem."""
    telling = sorted((w for w in words if w.has_vector), key=lambda w: -w.weight)[:_MOST_EXPANDED]
    if not telling:
        return []
    indexed = snapshot.memo.get(_IndexedWords, lambda: _IndexedWords(snapshot))
    taken = {key(stem(spelling)) for word in words for spelling in word.spellings}
    vectors = word_vectors([word.text for word in telling])
    found = [
        like
        for word, neighbours in zip(telling, indexed.near(vectors, _TRANSLATION), strict=True)
        for like in _best_of(word, neighbours, taken)
    ]
    # 神经网络 is one word, and is nearer to "neural network" than to either half.
    spaced = {w: v for w, v in zip(telling, vectors, strict=True) if not is_unspaced(w.text)}
    pairs = [(first, second) for first, second in pairwise(words) if {first, second} <= set(spaced)]
    if pairs and "zh" in snapshot.languages:
        sums = np.array([spaced[first] + spaced[second] for first, second in pairs])
        for pair, neighbours in zip(pairs, indexed.near(sums, _COMPOUND), strict=True):
            compounds = [n for n in neighbours if is_unspaced(n.text) and len(n.text) > 2]
            found += [LikeWord(n.text, n.cosine, word) for n in compounds[:2] for word in pair]
    return found


def _best_of(word: QueryWord, neighbours: list[_Neighbour], taken: set[int]) -> Iterator[LikeWord]:
    """A few rare languages would crowd out the main one, so each side has its own share."""
    room, seen, typed = {True: _NEAREST, False: _NEAREST_ELSEWHERE}, set(taken), fold(word.text)
    for text, term, cosine, is_main in neighbours:
        if room[is_main] and term not in seen and cosine >= _least_cosine(typed, fold(text)):
            room[is_main] -= 1
            seen.add(term)
            yield LikeWord(text, cosine, word)


def _least_cosine(typed: str, other: str) -> float:
    if is_unspaced(typed) != is_unspaced(other):
        return _TRANSLATION
    looks_alike = typed.startswith(other[:2]) or typed[-3:] == other[-3:]
    return _LOOK_ALIKE if looks_alike and not is_unspaced(typed) else _SYNONYM
