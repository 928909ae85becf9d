"""Runs a query tree over arrays."""

import numpy as np

from searchclust.arrays import Array, locate, run_starts
from searchclust.query import tree
from searchclust.text import SECTIONS, is_unspaced
from searchclust_index.whoosh.bm25 import Bm25, Scored
from searchclust_index.whoosh.clues import clue_scores
from searchclust_index.whoosh.lookup import NOTHING, Lookup, merged

_SKEWED = 16  # beside a list this much longer, searching it beats marking it


class Evaluator:
    """Runs the queries of one request. `by_passage` is the `Bm25` that scores clues."""

    def __init__(self, lookup: Lookup, bm25: Bm25, by_passage: Bm25) -> None:
        self.lookup, self._bm25, self._by_passage = lookup, bm25, by_passage
        self._live = lookup.parts.live

    def run(self, query: tree.Query) -> Scored:
        match query:
            case tree.And():
                return self._all(query)
            case tree.Or(alternatives):
                return merged([self.run(alternative) for alternative in alternatives])
            case tree.Not(excluded):
                return _unscored(np.flatnonzero(self._without(excluded)))
            case tree.Boost(inner, factor):
                documents, scores = self.run(inner)
                return documents, scores * factor
            case tree.Ranked():
                return self._ranked(query)
        if query.field and tree.is_metadata(query.field):
            return _unscored(self.lookup.in_metadata(query.field, query))
        match query:
            case tree.Word():
                return self._word(query)
            case tree.Phrase():
                return self._phrase(query)
            case tree.Everything():
                return _unscored(self._everything(query.field))
            case tree.OneOf():
                return NOTHING
        return self._inexact(query)

    def matching(self, query: tree.Query) -> Array:
        """The same documents as `run` gives. Without scores, the usual queries take less time."""
        match query:
            case tree.Word(field, text) if not tree.is_metadata(field) and not is_unspaced(text):
                documents: Array = self.lookup.word(field, text)[0] // SECTIONS
                return documents[run_starts(documents)]
            case tree.And(required) if not any(isinstance(part, tree.Not) for part in required):
                documents = self.matching(required[0])
                for part in required[1:]:
                    if len(documents):
                        documents = documents[_overlap(documents, self.matching(part))[0]]
                return documents
        return self.run(query)[0]

    def _ranked(self, query: tree.Ranked) -> Scored:
        documents = self.matching(query.query)
        if not len(documents):
            return NOTHING
        scores = clue_scores(self.lookup, self._by_passage, query.clues).take(documents)
        return (
            (documents[scores > 0], scores[scores > 0]) if query.needs_clue else (documents, scores)
        )

    def _all(self, query: tree.And) -> Scored:
        wanted = [part for part in query.required if not isinstance(part, tree.Not)]
        documents, scores = self.run(wanted[0] if wanted else tree.Everything())
        for also in wanted[1:]:
            if not len(documents):
                return NOTHING
            others, their_scores = self.run(also)
            ours, theirs = _overlap(documents, others)
            documents, scores = documents[ours], scores[ours] + their_scores[theirs]
        for part in query.required:
            if isinstance(part, tree.Not):
                allowed = self._without(part.excluded)[documents]
                documents, scores = documents[allowed], scores[allowed]
        for part in query.optional:
            others, their_scores = self.run(part)
            ours, theirs = _overlap(documents, others)
            scores[ours] += their_scores[theirs]
        return documents, scores

    def _without(self, excluded: tree.Query) -> Array:
        allowed = self._live.copy()
        allowed[self.run(excluded)[0]] = False
        return allowed

    def _word(self, query: tree.Word) -> Scored:
        whole = self._bm25.score(self.lookup.word(query.field, query.text))
        if not is_unspaced(query.text):
            return whole
        documents, scores = self._bm25.score(self.lookup.phrase(query.field, query.text))
        return merged([whole, (documents, scores * tree.INSIDE_WEIGHT)])

    def _phrase(self, query: tree.Phrase) -> Scored:
        """As in Whoosh, a phrase scores what its words do in the sections that hold it."""
        words = self.lookup.analyzer.words(query.text)
        found = self.lookup.phrase(query.field, query.text, query.slop)
        if not len(found[0]):
            return NOTHING
        scored = {
            word: self._bm25.score(self.lookup.word(query.field, word), where=found[0])
            for word in set(words)
        }
        parts = [scored[word] for word in words]
        if is_unspaced(query.text):  # it may match where the text was cut into other words
            documents, scores = self._bm25.score(found)
            parts.append((documents, scores * tree.INSIDE_WEIGHT))
        return merged(parts)

    def _inexact(self, query: tree.Inexact) -> Scored:
        """All the spellings count as one word, so that a rare one does not outrank the rest."""
        rows = self.lookup.expand(query)
        return self._bm25.score(
            self.lookup.sections(query.field, lambda s: s.text.spellings.postings.union(rows[s]))
        )

    def _everything(self, field: str | None) -> Array:
        if field is None:
            return np.flatnonzero(self._live)
        filled = self.lookup.sections(field, lambda s: _unscored(np.flatnonzero(s.lengths)))
        return self._bm25.score(filled)[0]


def _overlap(ours: Array, theirs: Array) -> tuple[Array, Array]:
    """Where the items that two sorted arrays share stand in each."""
    if len(ours) > len(theirs):
        return _overlap(theirs, ours)[::-1]
    if len(ours) * _SKEWED < len(theirs) or not len(ours):
        places, found = locate(theirs, ours)
        return np.flatnonzero(found), places[found]
    marks = np.zeros(max(ours[-1], theirs[-1]) + 1, np.uint8)
    marks[ours] = 1
    marks[theirs] += 1
    return np.flatnonzero(marks.take(ours) == 2), np.flatnonzero(marks.take(theirs) == 2)


def _unscored(documents: Array) -> Scored:
    return documents, np.ones(len(documents))
