"""Finds the words of an index that mean much the same as a query's words, in any language."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from searchclust.arrays import Array, among, row_lengths, unit_rows
from searchclust.backend import Snapshot
from searchclust.features.pretrained import form_vectors, table, word_vectors
from searchclust.search.question import QueryWord
from searchclust.text import NUMBERS, Corpus, Kind, Strings, key, stem

_DIMENSIONS = 256
_MOST_INDEXED = 150_000  # words; bounds the memory and the time
_LONGEST = 30  # characters
_NEAREST = 6  # for each word of the query
_MOST_EXPANDED = 16  # of a long query, so many of the most telling words
LEAST_COSINE = 0.45
_LEAST_LENGTH = 0.3  # a shorter vector is that of a word such as "the", which says nothing


@dataclass(frozen=True)
class LikeWord:
    text: str
    cosine: float
    word: QueryWord  # the one that it is like


@dataclass(frozen=True)
class _IndexedWords:
    written: Strings
    terms: Array
    vectors: Array  # words × dimensions, with unit rows


def like_words(words: Sequence[QueryWord], snapshot: Snapshot) -> list[LikeWord]:
    """For each word, the few indexed words whose vectors are nearest, one for each stem."""
    words = [word for word in words if word.has_vector]
    words = sorted(words, key=lambda word: -word.weight)[:_MOST_EXPANDED]
    if not words:
        return []
    indexed = snapshot.memo.get(_IndexedWords, lambda: _indexed_words(snapshot))
    if not len(indexed.terms):
        return []
    vectors = unit_rows(word_vectors([word.text for word in words])[:, :_DIMENSIONS])
    taken = {key(stem(spelling)) for word in words for spelling in word.spellings}
    found: list[LikeWord] = []
    for word, cosines in zip(words, vectors @ indexed.vectors.T, strict=True):
        rows = np.flatnonzero(cosines >= LEAST_COSINE)
        nearest: dict[int, LikeWord] = {}
        for row in rows[np.argsort(-cosines[rows], kind="stable")].tolist():
            if (term := int(indexed.terms[row])) not in taken and term not in nearest:
                nearest[term] = LikeWord(indexed.written[row], float(cosines[row]), word)
            if len(nearest) == _NEAREST:
                break
        found += nearest.values()
    return found


def forms_with_vectors(corpus: Corpus) -> Array:
    """The forms that can be like a query's word: one for each spelling that has a good vector.

    The table holds English and Chinese words whole, so one that it lacks is a name or a slip.
    Words of other languages are put together from pieces.
    """
    forms = corpus.forms
    is_known = among(forms["spelling"], table().keys) | (forms["language"] > NUMBERS["zh"])
    chosen = np.flatnonzero(is_known & (forms["kind"] >= Kind.WORD) & (forms["size"] <= _LONGEST))
    firsts: Array = chosen[np.unique(forms["spelling"][chosen], return_index=True)[1]]
    return firsts


def _indexed_words(snapshot: Snapshot) -> _IndexedWords:
    """Each spelling once, in the order of their keys, so that merges and updates change nothing."""
    chosen = [(corpus, forms_with_vectors(corpus)) for corpus in snapshot.vocabulary()]
    if not chosen:
        return _IndexedWords(Strings.of([]), np.zeros(0, np.uint64), np.zeros((0, 0), np.float32))
    records = np.concatenate([corpus.forms[forms] for corpus, forms in chosen])
    firsts = np.unique(records["spelling"], return_index=True)[1][:_MOST_INDEXED]
    written = Strings.concat(corpus.surfaces.take(forms) for corpus, forms in chosen).take(firsts)
    listed = replace(chosen[0][0], forms=records[firsts], surfaces=written)
    vectors = form_vectors(listed, np.arange(len(firsts)))
    telling = np.flatnonzero(row_lengths(vectors) >= _LEAST_LENGTH)
    vectors = unit_rows(vectors[telling, :_DIMENSIONS])
    return _IndexedWords(written.take(telling), listed.forms["term"][telling], vectors)
