"""Finds the documents most like a document or a text: a search for its words, ranked by meaning."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from searchclust.backend import Matches, Snapshot
from searchclust.document import Document
from searchclust.encoders.stored import stored_embeddings
from searchclust.errors import NotFoundError
from searchclust.features import Features, Tokens
from searchclust.features.centring import centred_vectors
from searchclust.query import tree
from searchclust.search.clues import clues_for
from searchclust.search.expansion import like_words
from searchclust.search.matches import chosen
from searchclust.search.question import question_of_words
from searchclust.text import Corpus

_WORDS = 25
_LONGEST_WORD = 30
_SPARE_CANDIDATES = 100
_ENCODER_SHARE = 0.4  # of a score, if the index has an encoder


def similar_to_document(snapshot: Snapshot, id: str, hits: int) -> Matches:
    own = snapshot.fetch([id])
    if not own.ids:
        raise NotFoundError(f"The index has no document {id!r}.")
    return _similar(snapshot, own.documents[0], own.corpus(), hits)


def similar_to_text(snapshot: Snapshot, document: Document, hits: int) -> Matches:
    return _similar(snapshot, document, snapshot.analyzer.excerpts([document]), hits)


def _similar(snapshot: Snapshot, document: Document, corpus: Corpus, hits: int) -> Matches:
    """Scores are cosines, by words and meaning together."""
    question = question_of_words(_telling_words(snapshot, document, corpus), snapshot)
    # Like words are needed only for a text that shares few words with the index.
    unknown = [word for word in question.words if not word.holders]
    clues = clues_for(question, like_words(unknown, snapshot))
    others = tree.Not(tree.Word(tree.ID, document.id)) if document.id else tree.Everything()
    found = snapshot.search(tree.Ranked(others, clues, needs_clue=True), hits + _SPARE_CANDIDATES)
    if not found.ids:
        return found
    together = Corpus.concat([corpus, found.corpus()])
    features = _features(snapshot, [document, *found.documents], together)
    by_words = features.tfidf @ features.tfidf[[0]].toarray()[0]
    cosines = ((by_words + features.vectors @ features.vectors[0]) / 2)[1:].astype(float)
    if snapshot.settings.encoder and (rows := stored_embeddings(features.documents)) is not None:
        centred = centred_vectors(rows)
        cosines += _ENCODER_SHARE * (centred[1:] @ centred[0] - cosines)
    best = np.argsort(-cosines, kind="stable")[:hits]
    scores = cosines[best].round(4).tolist()
    return replace(chosen(found, best), scores=scores, total=len(best), facets=None)


def _telling_words(snapshot: Snapshot, document: Document, corpus: Corpus) -> list[str]:
    features = _features(snapshot, [document], corpus)
    weights = features.tfidf.toarray()[0]
    if learned := snapshot.collection:
        holders = learned.frequencies(features.term_keys)
        # A word that hardly any other document holds finds nothing, so it comes last.
        weights = weights * np.where(holders, np.log(1 + learned.size / np.maximum(holders, 1)), 1)
    words = (features.terms[term] for term in np.argsort(-weights, kind="stable").tolist())
    return [word for word in words if len(word) <= _LONGEST_WORD][:_WORDS]


def _features(snapshot: Snapshot, documents: Sequence[Document], corpus: Corpus) -> Features:
    ranks = np.arange(len(documents))
    return Features(Tokens.of(corpus), ranks, documents.__getitem__, snapshot.collection)
