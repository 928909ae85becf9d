"""The candidates of a search as vectors: by their words, their meaning and their topic."""

import numpy as np

from searchclust.arrays import Array, owners, row_lengths, unit_rows
from searchclust.features import Collection
from searchclust.features.matrices import Matrix, count_pairs, with_unit_rows, with_values
from searchclust.features.pretrained import form_vectors
from searchclust.text import NUMBERS, SECTIONS, TITLE, Corpus, Kind

_LONGEST_WORD = 20  # characters; a longer token is unsegmented text, whose vector says little
_CENTRING = 0.7  # the share of the candidates' mean that is taken away, so that they differ more


class CandidateVectors:
    """Each of the three is candidates × something, with unit rows.

    A word counts `1 + log(count)` times its idf, and twice in a title.
    - `words` is sparse, with a column for each spelling. Stop words are left out.
    - `meaning` sums the vectors that come with the installation.
    - `topic` sums those that were learned from the index.

    An index that is too small to learn from has only `meaning`, and the others are zeros.
    """

    def __init__(self, corpus: Corpus, learned: Collection | None) -> None:
        forms, self._counts = _count_spellings(corpus)
        counts, terms = self._counts, corpus.forms["term"][forms]
        if learned:
            size, holders = learned.size, learned.frequencies(terms)
        else:
            size, holders = len(corpus), np.bincount(counts.indices, minlength=len(forms))
        idf = np.log(1 + size / np.maximum(holders, 1)).astype(np.float32).take(counts.indices)
        damped = 1 + np.log(counts.data)

        # An English word that the table lacks is a name or a slip, whose pieces say nothing.
        is_foreign = corpus.forms["language"][forms] != NUMBERS["en"]
        self._word_vectors = form_vectors(corpus, forms, is_foreign)
        # A vector's own length already says how telling its word is, hence the square root.
        meaning = unit_rows(with_values(counts, damped * np.sqrt(idf)) @ self._word_vectors)
        self._shared = _CENTRING * meaning.mean(axis=0)
        self.meaning = unit_rows(meaning - self._shared)

        is_learned = (holders > 0).take(counts.indices) & bool(learned)
        self.words = with_unit_rows(counts, damped * idf * is_learned)
        self.topic = np.zeros((len(corpus), 0), np.float32)
        if learned:
            topic = unit_rows(self.words @ learned.vectors(terms, faded=False))
            self.topic = unit_rows(topic - _CENTRING * topic.mean(axis=0))

    def meaning_cosines(self, query: Array) -> Array:
        """Each candidate's cosine with a query's vector, without most of what they all share."""
        query, shared = unit_rows(np.array([query, self._shared]))
        query = query - _CENTRING * (query @ shared) * shared
        cosines: Array = self.meaning @ unit_rows(query[None])[0]
        return cosines

    def nearest_cosines(self, asked: Array) -> Array:
        """Candidates × asked vectors: the cosine with the candidate's nearest word."""
        counts, words = self._counts, self._word_vectors
        cosines = unit_rows(asked) @ words.T / np.maximum(row_lengths(words), 1e-6)
        nearest = np.zeros((counts.shape[0], len(asked)), np.float32)
        if len(filled := np.flatnonzero(np.diff(counts.indptr))):
            by_entry = cosines.take(counts.indices, axis=1)
            nearest[filled] = np.maximum.reduceat(by_entry, counts.indptr[filled], axis=1).T
        return nearest


def _count_spellings(corpus: Corpus) -> tuple[Array, Matrix]:
    """A form for each spelling, and documents × spellings: how often each occurs."""
    forms = corpus.forms
    words = np.flatnonzero((forms["kind"] >= Kind.WORD) & (forms["size"] <= _LONGEST_WORD))
    _, firsts, numbers = np.unique(forms["spelling"][words], return_index=True, return_inverse=True)
    by_form = np.full(len(forms), -1, np.int32)
    by_form[words] = numbers
    columns, sections = by_form.take(corpus.tokens), owners(corpus.bounds)
    places = np.flatnonzero(columns >= 0)
    places = np.append(places, places[sections[places] % SECTIONS == TITLE])
    shape = len(corpus), len(firsts)
    return words[firsts], count_pairs(sections[places] // SECTIONS, columns[places], shape)
