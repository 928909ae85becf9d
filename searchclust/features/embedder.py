"""Turns hits into vectors and similarities, from three views of their words.

The views are the words themselves, their pretrained vectors, and their vectors in the space that
was learned from the index. Each gives a cosine for two hits. The similarity is the weighted mean of
those cosines, after what all hits share has been taken away (see centring.py).
"""

from typing import NamedTuple

import numpy as np

from searchclust.arrays import Array, locate, owners, row_lengths, unit_rows
from searchclust.features.centring import centred_cosines
from searchclust.features.collection import Collection
from searchclust.features.matrices import Matrix, count_pairs, with_values
from searchclust.features.pretrained import form_vectors
from searchclust.features.tokens import Role, Tokens
from searchclust.lazy import cached_property
from searchclust.text.languages import NUMBERS

# The weights of the views, beside 1 for the pretrained vectors.
_WORDS_WEIGHT, _LEARNED_WEIGHT = 0.55, 5.0
_AMPLE_SAMPLE = 2000  # documents; a space that was learned from fewer has less weight
_LONG_TEXT = 30  # distinct words; in a shorter text, even a rare unknown word gets a vector
_GENERIC_WEIGHT = 0.2  # of a word that fits any topic, such as "new"
_ACROSS_LANGUAGES = 1.3  # makes up for translations being less close than repeated words
_SHARING_POWER = 0.2  # in the pretrained view, a word counts (hits that hold it) ** this
_IDF_POWER = 1.5  # in the learned view, it counts (its idf in the collection) ** this


class View(NamedTuple):
    """Vectors for some of the terms. A text's vector is their weighted sum."""

    weight: float  # beside the other views
    terms: Array  # the numbers of the terms that it has vectors for
    vectors: Array  # those terms × dimensions
    importance: Array  # the factor for each of them in a sum
    common: Array | None = None  # a unit direction that all texts share, and that is removed

    def embed(self, counts: Matrix) -> Array:
        """Texts × dimensions with unit rows, from the texts × terms matrix of counts."""
        own = counts if len(self.terms) == counts.shape[1] else counts[:, self.terms]
        sums = with_values(own, own.data * self.importance.take(own.indices)) @ self.vectors
        if self.common is not None:
            sums -= np.outer(sums @ self.common, self.common)
        return unit_rows(sums)


class HitEmbedder:
    """Computes the vectors and similarities that `Features` offers."""

    def __init__(self, tokens: Tokens, learned: Collection | None) -> None:
        self._tokens, self._learned = tokens, learned

    def word_vectors(self) -> Array:
        """Terms × dimensions: the views side by side, each scaled to its weight."""
        parts = []
        for view in self._views:
            words = np.zeros((self._tokens.content_terms, view.vectors.shape[1]), np.float32)
            words[view.terms] = view.vectors * view.importance[:, None]
            typical_length = np.sqrt(np.vdot(words, words) / max(len(view.terms), 1))
            parts.append(words * np.float32(view.weight**0.5 / max(typical_length, 1e-9)))
        return np.hstack(parts)

    def pretrained_vectors(self, terms: Array) -> Array:
        """These terms × the table's dimensions. Most have been looked up already."""
        view = self._views[0]
        places, found = locate(view.terms, terms)
        vectors = np.empty((len(terms), view.vectors.shape[1]), np.float32)
        vectors[found] = view.vectors[places[found]]
        if not found.all():
            vectors[~found] = form_vectors(self._tokens.corpus, self._tokens.forms[terms[~found]])
        return vectors

    def text_vectors(self, terms: Array) -> Array:
        """Texts × dimensions, for texts that are rows of term numbers padded with -1."""
        known = (terms >= 0) & (terms < self._tokens.content_terms)
        rows = np.nonzero(known)[0]
        counts = count_pairs(rows, terms[known], (len(terms), self._tokens.content_terms))
        return self._side_by_side([view.embed(counts) for view in self._views])

    @cached_property
    def by_view(self) -> list[Array]:
        """For each view with vectors, the pretrained one first: hits × dimensions, unit rows."""
        return [view.embed(self._counts) for view in self._views]

    def uncentred_vectors(self) -> Array:
        """Hits × dimensions: the views side by side."""
        return self._side_by_side(self.by_view)

    def similarity(self) -> Array:
        """Hits × hits, from -1 to 1. A hit with no words has 0 with all."""
        pretrained, *learned = (hits @ hits.T for hits in self.by_view)
        summed, weight = pretrained + _WORDS_WEIGHT * self._word_cosines(), 1 + _WORDS_WEIGHT
        languages, main = self._tokens.hit_languages, self._in_main_language
        if not learned:
            similarity = centred_cosines(summed / weight)
        else:
            extra = self._views[1].weight
            cosines = (summed + extra * learned[0]) / (weight + extra)
            if main.all():
                return centred_cosines(cosines)
            # The learned space keeps languages apart, so it serves within the main one only.
            similarity, pairs = centred_cosines(summed / weight), np.ix_(main, main)
            similarity[pairs] = centred_cosines(cosines[pairs])
        if not main.all():
            across = languages[:, None] != languages
            similarity[across] = np.clip(_ACROSS_LANGUAGES * similarity[across], -1, 1)
        return similarity

    @cached_property
    def _counts(self) -> Matrix:
        """Hits × terms: the root of each count, and less for generic words.

        A word in a title counts twice. One next to a word of the query counts thrice, because it
        says most about the query's sense.
        """
        tokens, terms = self._tokens, self._tokens.terms
        asked = np.flatnonzero((tokens.roles == Role.QUERY).take(terms))
        before, after = asked[~tokens.starts_clause[asked]] - 1, asked + 1
        beside = np.append(before, after[~tokens.starts_clause[after]])
        beside = beside[terms[beside] < tokens.content_terms]
        content = np.flatnonzero(terms < tokens.content_terms)
        in_titles = content[tokens.in_title.take(content)]
        places = np.concatenate([content, in_titles, beside, beside])
        shape = int(tokens.hits[-1]) + 1, tokens.content_terms
        counts = count_pairs(tokens.hits.take(places), terms.take(places), shape)
        weights = np.where(tokens.generic, np.float32(_GENERIC_WEIGHT), np.float32(1))
        counts.data = np.sqrt(counts.data) * weights.take(counts.indices)
        return counts

    @cached_property
    def _frequencies(self) -> Array:
        """How many hits hold each term."""
        return np.bincount(self._counts.indices, minlength=self._tokens.content_terms)

    @cached_property
    def _views(self) -> list[View]:
        terms = np.arange(self._tokens.content_terms)
        if not self._learned:
            return [self._pretrained_view(terms)]
        if self._in_main_language.all():
            # The learned space has the rare words, and looking them up twice takes too long.
            terms = terms[self._frequencies > 1]
        return [self._pretrained_view(terms), self._learned_view(self._learned)]

    @cached_property
    def _in_main_language(self) -> Array:
        languages = self._tokens.hit_languages
        in_main: Array = languages == np.bincount(languages).argmax()
        return in_main

    def _pretrained_view(self, terms: Array) -> View:
        # In English, an unknown word that just one long text has is mostly a name or a typo.
        corpus, forms = self._tokens.corpus, self._tokens.forms[: self._tokens.content_terms]
        worth_cutting = (self._frequencies > 1) | (corpus.forms["language"][forms] != NUMBERS["en"])
        sizes = np.diff(self._counts.indptr)
        worth_cutting[self._counts.indices[np.repeat(sizes < _LONG_TEXT, sizes)]] = True
        vectors = form_vectors(corpus, forms[terms], worth_cutting[terms])
        # Words that many hits share are what topics are made of, so there is no idf.
        importance = self._frequencies[terms] ** _SHARING_POWER
        return View(1.0, terms, vectors, importance.astype(np.float32))

    def _learned_view(self, learned: Collection) -> View:
        keys = self._tokens.keys[: self._tokens.content_terms]
        frequencies = learned.frequencies(keys)
        known = np.flatnonzero(frequencies)
        idf = np.log(1 + learned.size / frequencies[known]).astype(np.float32)
        weight = _LEARNED_WEIGHT * min(1, learned.size / _AMPLE_SAMPLE)
        common = unit_rows(learned.centre[None])[0]
        return View(weight, known, learned.vectors(keys[known]), idf**_IDF_POWER, common)

    def _side_by_side(self, by_view: list[Array]) -> Array:
        """Joins vectors so that their dot product is the weighted mean of those in each view."""
        weights = np.array([view.weight for view in self._views], np.float32)
        scales = np.sqrt(weights / weights.sum())
        joined = np.hstack(by_view)
        joined *= scales.repeat([part.shape[1] for part in by_view])
        return joined

    def _word_cosines(self) -> Array:
        """Hits × hits: the cosines of their counts, each times its pretrained vector's length."""
        counts, pretrained = self._counts, self._views[0]
        weights = np.ones(counts.shape[1], np.float32)
        weights[pretrained.terms] = row_lengths(pretrained.vectors)
        weights[weights == 0] = 1
        values, rows = counts.data * weights.take(counts.indices), owners(counts.indptr)
        lengths = np.sqrt(np.bincount(rows, values * values, counts.shape[0]))
        # Only shared words matter off the diagonal, and they are few enough for a dense product.
        # All the others go to column 0, which is then cleared.
        shared = self._frequencies > 1
        columns = (shared.cumsum() * shared).take(counts.indices)
        dense = np.zeros((counts.shape[0], int(shared.sum()) + 1), np.float32)
        dense[rows, columns] = values / lengths.take(rows)
        dense[:, 0] = 0
        cosines: Array = dense @ dense.T
        np.fill_diagonal(cosines, lengths > 0)
        return cosines
