"""The second stage of ranking: scores the best candidates again, by their words and meaning.

A score is a weighted sum of signals, each of which runs from about 0 to 1. The weights were
chosen together on the judged collections that docs/benchmarks.md lists.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from searchclust.arrays import Array, unit_rows
from searchclust.encoders.searching import Closeness
from searchclust.features import Collection
from searchclust.features.pretrained import word_vectors
from searchclust.search.candidates import CandidateVectors
from searchclust.search.expansion import LikeWord
from searchclust.search.nearness import near_enough
from searchclust.search.occurrences import Finder
from searchclust.search.question import Question
from searchclust.text import SECTIONS, Corpus, is_unspaced, term_keys

WEIGHTS = {
    # How well a candidate matches the query:
    "words": 0.65,  # BM25F of the query's words in any inflection, as a share of the best
    "as_typed": 0.4,  # the same for the words as they were typed
    "pairs": 0.8,  # the same for two of them that stand together as in the query
    "runs": 0.8,  # the same for single Chinese characters, and runs of other such scripts
    "every_word": 0.2,  # it holds them all
    "nearest_words": 1.8,  # how near each of the query's words is to the candidate's nearest one
    "meaning": 0.6,  # the cosine with the query, by the vectors that come with the installation
    "topic": 0.2,  # the same by the vectors that were learned from the index
    "encoder": 1.0,  # nearness to the query by the index's encoder, if it has one
    # How like it is to the few that match best, which finds those that put it in other words:
    "words_of_best": 0.5,
    "meaning_of_best": 0.25,
    "topic_of_best": 0.9,
    "encoder_of_best": 0.5,
}
_K1, _K1_OF_RUNS, _B = 1.8, 1.1, 0.5  # of BM25: how long repeats count, how much length matters
_RARITY = 1.3  # the power of a word's weight; over 1, so that many common words outvote no rare one
_SECTION_WEIGHTS = np.array([2, 1, 1.5])  # title, text and keywords
_NAME_COUNT = 2  # a word among the authors, or in the file's name, counts as so many in the text
_UNSEGMENTED = 6  # how much more runs count where the index lacks the query's words, as in Thai
_BEST = 3  # candidates that the others are compared with
_LEAD = 0.15  # one that scores this much under the first is trusted 1/e as much
_GOOD, _NEIGHBOURS = 40, 0.3  # so many good candidates pass this share on to others of their topic
_AS_TYPED = 10  # for one word, its own spelling gains more than all the signals give


class Relevance(NamedTuple):
    scores: Array
    is_relevant: Array  # enough so to be a near match


class _Held(NamedTuple):
    """Candidates × the query's words or runs: from 0 to 1, by how often each is held."""

    words: Array
    as_typed: Array
    pairs: Array
    runs: Array
    like_words: Array


def relevance(
    corpus: Corpus,
    question: Question,
    like: Sequence[LikeWord],
    in_catalogue: Array,
    is_exact: Array,
    learned: Collection | None,
    encoded: Closeness | None = None,
) -> Relevance:
    """Judge the candidates, which are the documents of `corpus`.

    `in_catalogue` is candidates × words: whether the word is among the authors or the like.
    """
    weights = np.array([word.weight for word in question.words], np.float32) ** _RARITY
    held, vectors = _held(corpus, question, like, in_catalogue), CandidateVectors(corpus, learned)
    asked = word_vectors([word.text for word in question.words])
    stands_in = _stands_in(held, question, like)
    nearest = np.maximum(stands_in, vectors.nearest_cosines(asked).clip(0, 1))
    # Where the index lacks most of the words, as in another language, the others say little.
    known = weights[[word.holders > 0 for word in question.words]].sum() / weights.sum()
    scale = known / max((held.words @ weights).max(), 1e-9)
    signals = {
        "words": held.words @ weights * scale,
        "as_typed": held.as_typed @ weights * scale,
        "pairs": held.pairs @ np.minimum(weights[1:], weights[:-1]) * scale,
        "runs": _by_runs(held, question) * (1 + _UNSEGMENTED * (1 - known)),
        "every_word": is_exact | held.words.all(axis=1),
        "nearest_words": nearest**2 @ weights / weights.sum(),
        "meaning": vectors.meaning_cosines(np.sqrt(weights) @ asked),
    }
    if learned:
        keys = (term_keys(word.spellings, corpus.language_codes[:1]) for word in question.words)
        topics = np.array([learned.vectors(own, faded=False).sum(axis=0) for own in keys])
        signals["topic"] = vectors.topic @ unit_rows((weights @ topics)[None])[0] * known
    if encoded:
        signals["encoder"] = encoded.to_query
    by_query = _weighted_sum(signals)
    scores = by_query + _weighted_sum(_like_the_best(by_query, vectors, encoded))
    scores += _NEIGHBOURS * _from_neighbours(scores, vectors.topic)

    is_relevant = near_enough(question, stands_in, held.runs > 0, by_query, scores)
    if encoded:
        is_relevant |= encoded.is_close
    if len(question.typed) == 1 and not is_unspaced(question.typed[0].text):
        scores += _AS_TYPED * (held.as_typed[:, 0] > 0)
    return Relevance(scores, is_relevant)


def _held(
    corpus: Corpus, question: Question, like: Sequence[LikeWord], in_catalogue: Array
) -> _Held:
    """A count is the sum over the sections of `weight * count / (1 - B + B * length / mean)`,
    and its share is `count / (count + K1)`."""
    size, finder = len(corpus), Finder(corpus, question, like)
    places = finder.places()
    counts = finder.count(places, corpus.bounds.searchsorted(places, "right") - 1, size * SECTIONS)
    lengths = (np.diff(corpus.bounds) - 1).reshape(size, SECTIONS)
    means = np.maximum(lengths.sum(axis=0) / np.maximum((lengths > 0).sum(axis=0), 1), 1)
    scales = (_SECTION_WEIGHTS / (1 - _B + _B * lengths / means)).astype(np.float32)

    def shares(by_section: Array, more: Array | float = 0, k1: float = _K1) -> Array:
        shape = size, SECTIONS, by_section.shape[1]
        count: Array = np.einsum("ds,dsc->dc", scales, by_section.reshape(shape)) + more
        return np.divide(count, count + k1)

    named = in_catalogue * _NAME_COUNT
    words, typed = shares(counts.words, named), shares(counts.as_typed, named)
    return _Held(
        words,
        typed,
        shares(counts.pairs),
        shares(counts.runs, k1=_K1_OF_RUNS),
        shares(counts.like_words),
    )


def _by_runs(held: _Held, question: Question) -> Array:
    """BM25F of the runs as a share of the best, times the share of them that the index has."""
    weights = np.array([run.weight for run in question.runs], np.float32)
    scores: Array = held.runs @ weights
    scores *= weights.sum() / max(scores.max() * question.weight_of_all_runs, 1e-9)
    return scores


def _like_the_best(
    scores: Array, vectors: CandidateVectors, encoded: Closeness | None
) -> dict[str, Array]:
    """Each candidate's mean cosine with the best few."""
    best = np.argsort(-scores, kind="stable")[:_BEST]
    trust = np.zeros(len(scores), np.float32)
    trust[best] = np.exp((scores[best] - scores[best[0]]) / _LEAD)
    trust /= trust.sum()
    spaces = {"words": vectors.words, "meaning": vectors.meaning, "topic": vectors.topic}
    if encoded:
        spaces["encoder"] = encoded.vectors
    return {f"{name}_of_best": rows @ (trust @ rows) for name, rows in spaces.items()}


def _from_neighbours(scores: Array, topics: Array) -> Array:
    """The mean lead of the good candidates over the last of them, weighted by cosine squared."""
    good = np.argsort(-scores, kind="stable")[:_GOOD]
    likeness = (topics[good] @ topics.T).clip(0, 1) ** 2
    likeness[np.arange(len(good)), good] = 0
    # The constant keeps a candidate that is like none of them from taking on any one's score.
    means: Array = (scores[good] - scores[good[-1]]) @ likeness / (likeness.sum(axis=0) + 0.1)
    return means


def _stands_in(held: _Held, question: Question, like: Sequence[LikeWord]) -> Array:
    """Candidates × words: 1 if it holds the word, or else the cosine of its best like word."""
    cosines: Array = (held.words > 0).astype(np.float32)
    for holders, each in zip(held.like_words.T > 0, like, strict=True):
        column = cosines[:, question.words.index(each.word)]
        np.maximum(column, holders * each.cosine, out=column)
    return cosines


def _weighted_sum(signals: dict[str, Array]) -> Array:
    total: Array = np.sum([WEIGHTS[name] * signal for name, signal in signals.items()], axis=0)
    return total
