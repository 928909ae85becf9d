"""Finds the words of an index that mean much the same as a query's words, in any language."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from searchclust.arrays import Array, row_lengths, run_starts, unit_rows
from searchclust.backend import Snapshot
from searchclust.features import forms_with_vectors
from searchclust.features.pretrained import form_vectors, word_vectors
from searchclust.search.question import QueryWord, main_languages
from searchclust.text import CODES, Corpus, Kind, Strings, fold, is_unspaced, key, stem

_MOST_INDEXED = 150_000  # words; bounds the memory and the time
_LEAST_LENGTH = 0.3  # a shorter vector is that of a word such as "the", which says nothing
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


@dataclass(frozen=True)
class _IndexedWords:
    written: Strings
    terms: Array
    languages: Array
    is_compound: Array  # a Chinese word of three characters or more
    vectors: Array  # words × dimensions, with unit rows


def like_words(words: Sequence[QueryWord], snapshot: Snapshot) -> list[LikeWord]:
    """For each word, the few indexed words whose vectors are nearest, one for each stem."""
    telling = sorted((w for w in words if w.has_vector), key=lambda w: -w.weight)[:_MOST_EXPANDED]
    if not telling:
        return []
    indexed = snapshot.memo.get(_IndexedWords, lambda: _indexed_words(snapshot))
    if not len(indexed.terms):
        return []
    main = main_languages(snapshot)
    taken = {key(stem(spelling)) for word in words for spelling in word.spellings}
    vectors = dict(zip(telling, word_vectors([word.text for word in telling]), strict=True))
    found = [
        like
        for word, cosines in zip(telling, _cosines(list(vectors.values()), indexed), strict=True)
        for like in _nearest(word, cosines, indexed, main, taken)
    ]
    if "zh" in main:  # 神经网络 is one word, and is nearer to "neural network" than to either half
        pairs = [(a, b) for a, b in pairwise(words) if a in vectors and b in vectors]
        pairs = [pair for pair in pairs if not any(is_unspaced(word.text) for word in pair)]
        sums = [vectors[a] + vectors[b] for a, b in pairs]
        for pair, cosines in zip(pairs, _cosines(sums, indexed), strict=True):
            rows = np.flatnonzero((cosines >= _COMPOUND) & indexed.is_compound)
            for row in rows[
                np.argsort(-cosines[rows], kind="stable")[:_NEAREST_ELSEWHERE]
            ].tolist():
                found += [LikeWord(indexed.written[row], float(cosines[row]), w) for w in pair]
    return found


def _cosines(vectors: Sequence[Array], indexed: _IndexedWords) -> Array:
    """Vectors × indexed words."""
    rows = np.array(vectors, np.float32).reshape(len(vectors), indexed.vectors.shape[1])
    cosines: Array = unit_rows(rows) @ indexed.vectors.T
    return cosines


def _nearest(
    word: QueryWord, cosines: Array, indexed: _IndexedWords, main: Sequence[str], taken: set[int]
) -> Iterator[LikeWord]:
    """A few rare languages would crowd out the main one, so each side has its own share."""
    rows, typed = np.flatnonzero(cosines >= _TRANSLATION), fold(word.text)
    room, seen = (
        Counter({True: _NEAREST, False: _NEAREST_ELSEWHERE if main else _NEAREST}),
        set(taken),
    )
    for row in rows[np.argsort(-cosines[rows], kind="stable")].tolist():
        is_main, term = CODES[indexed.languages[row]] in main, int(indexed.terms[row])
        if room[is_main] and term not in seen:
            text = indexed.written[row]
            if cosines[row] >= _least_cosine(typed, fold(text)):
                room[is_main] -= 1
                seen.add(term)
                yield LikeWord(text, float(cosines[row]), word)


def _least_cosine(typed: str, other: str) -> float:
    if is_unspaced(typed) != is_unspaced(other):
        return _TRANSLATION
    if is_unspaced(typed):
        return _SYNONYM
    return _LOOK_ALIKE if typed[:2].startswith(other[:2]) or typed[-3:] == other[-3:] else _SYNONYM


def _indexed_words(snapshot: Snapshot) -> _IndexedWords:
    """Each spelling once, in the order of their keys, so that merges and updates change nothing."""
    empty = Corpus.empty()
    chosen = [(corpus, forms_with_vectors(corpus)) for corpus in (empty, *snapshot.vocabulary())]
    forms = np.concatenate([corpus.forms[own] for corpus, own in chosen])
    # A word that documents in several languages hold counts as that of the lowest number.
    order = np.lexsort((forms["language"], forms["spelling"]))
    firsts = order[run_starts(forms["spelling"][order])][:_MOST_INDEXED]
    written = Strings.concat(corpus.surfaces.take(own) for corpus, own in chosen).take(firsts)
    forms = forms[firsts]
    vectors = form_vectors(replace(empty, forms=forms, surfaces=written), np.arange(len(forms)))
    kept = np.flatnonzero(row_lengths(vectors) >= _LEAST_LENGTH)
    forms = forms[kept]
    is_compound = (forms["kind"] == Kind.UNSPACED) & (forms["size"] > 2)
    return _IndexedWords(
        written.take(kept), forms["term"], forms["language"], is_compound, unit_rows(vectors[kept])
    )
