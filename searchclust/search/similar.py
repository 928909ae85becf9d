"""Finds the documents that are most like one: a search for its words, ranked again by meaning."""

from dataclasses import replace

import numpy as np

from searchclust.backend import Matches, Snapshot
from searchclust.errors import NotFoundError
from searchclust.features import Features, Tokens
from searchclust.result import Result
from searchclust.search.hits import Ranking

_WORDS = 25
_LONGEST_WORD = 30
_SPARE_CANDIDATES = 100


def similar(snapshot: Snapshot, id: str, hits: int) -> Result:
    """Scores are cosines, by words and meaning together."""
    own = snapshot.fetch([id])
    if not own.ids:
        raise NotFoundError(f"The index has no document {id!r}.")
    query = " OR ".join(f'"{word}"' for word in _telling_words(snapshot, own))
    found = snapshot.search(query, hits + _SPARE_CANDIDATES, ()).ids if query else []
    candidates = snapshot.fetch([id, *(other for other in found if other != id)])
    scores = {}
    if len(candidates.ids) > 1:
        features = _features(snapshot, candidates)
        by_words = features.tfidf @ features.tfidf[[0]].toarray()[0]
        cosines = (by_words + features.vectors @ features.vectors[0]) / 2
        best = np.argsort(-cosines[1:], kind="stable")[:hits] + 1
        scores = {candidates.ids[row]: round(float(cosines[row]), 4) for row in best.tolist()}
    matches = snapshot.fetch(list(scores))
    ranking = Ranking(replace(matches, scores=[scores[other] for other in matches.ids]))
    return Result("", None, len(scores), ranking.hits(), [], ranking)


def _telling_words(snapshot: Snapshot, document: Matches) -> list[str]:
    features = _features(snapshot, document)
    weights = features.tfidf.toarray()[0]
    if learned := snapshot.collection:
        holders = learned.frequencies(features.term_keys)
        # A word that hardly any other document holds finds nothing, so it comes last.
        weights = weights * np.where(holders, np.log(1 + learned.size / np.maximum(holders, 1)), 1)
    words = (features.terms[term] for term in np.argsort(-weights, kind="stable").tolist())
    return [word for word in words if len(word) <= _LONGEST_WORD][:_WORDS]


def _features(snapshot: Snapshot, matches: Matches) -> Features:
    tokens, ranks = Tokens.of(matches.corpus()), np.arange(len(matches.ids))
    return Features(tokens, ranks, matches.documents.__getitem__, snapshot.collection)
