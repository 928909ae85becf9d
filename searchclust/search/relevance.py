"""The second stage of ranking: scores the best candidates again, by their words and meaning.

A score is a weighted sum of signals, each of which runs from about 0 to 1.
"""

from typing import NamedTuple

import numpy as np

from searchclust.arrays import Array, owners, row_lengths, unit_rows
from searchclust.encoders.searching import Closeness
from searchclust.features import Collection
from searchclust.features.matrices import count_pairs, with_values
from searchclust.features.pretrained import form_vectors, word_vectors
from searchclust.search.occurrences import Finder
from searchclust.search.question import Question
from searchclust.text import SECTIONS, TITLE, Corpus, Kind, term_keys

WEIGHTS = {
    "words": 1.0,  # BM25F of the query's words in any inflection, as a share of the best
    "as_typed": 0.1,  # the same for the words as they were typed
    "pairs": 0.2,  # the same for two of them that stand together as in the query
    "runs": 0.5,  # the same for single Chinese characters, and runs of other such scripts
    "nearest_words": 0.6,  # how near each of the query's words is to the document's nearest one
    "meaning": 0.6,  # the cosine with the query, by the vectors that come with the installation
    "topic": 0.4,  # the same by the vectors that were learned from the index
    "meaning_of_best": 0.5,  # the cosine with the best few candidates, by the first vectors
    "topic_of_best": 0.3,  # and by the second
    "encoder": 1.0,  # nearness to the query by the index's encoder, if it has one
    "encoder_of_best": 0.5,  # and to the best few candidates
    "exact": 0.05,  # it holds every word
}
_K1, _B = 1.2, 0.75  # of BM25: how soon repeats stop counting, and how much length matters
_SECTION_WEIGHTS = np.array([2, 1, 1.5])  # title, text and keywords
_NAME_COUNT = 2  # a word among the authors, or in the file's name, counts as so many in the text
_FEEDBACK_HITS = 5
_LONGEST_WORD = 20  # characters; a longer token is unsegmented text, whose vector says little

# A near match must cover some of the query, and score a share of what the best hit does.
_LIKE, _ALIKE = 0.4, 0.8  # the cosines at which a word starts to stand in for another, and does
_LEAST_COVERAGE = 0.45  # for one word; it falls with the square root of their number
_LEAST_SHARE_OF_BEST = 0.45


class Relevance(NamedTuple):
    scores: Array
    is_relevant: Array  # enough so to be a near match


def relevance(
    corpus: Corpus,
    question: Question,
    in_catalogue: Array,
    is_exact: Array,
    learned: Collection | None,
    encoded: Closeness | None = None,
) -> Relevance:
    """Judge the candidates, which are the documents of `corpus`.

    `in_catalogue` is candidates × words: whether the word is among the authors or the like.
    """
    signals, coverage = _signals(corpus, question, in_catalogue, learned, encoded)
    signals["exact"] = is_exact
    scores = _weighted_sum(signals)
    covers = coverage >= _LEAST_COVERAGE / np.sqrt(len(question.typed))
    return Relevance(scores, covers & (scores >= _LEAST_SHARE_OF_BEST * scores.max()))


def _signals(
    corpus: Corpus,
    question: Question,
    in_catalogue: Array,
    learned: Collection | None,
    encoded: Closeness | None,
) -> tuple[dict[str, Array], Array]:
    """Each signal for each candidate, and the share of the query that each covers."""
    weights = np.array([word.weight for word in question.words], np.float32)
    signals, holds, share_of_runs = _by_words(corpus, question, in_catalogue, weights)
    vectors = _CandidateVectors(corpus, learned)
    asked = word_vectors([word.text for word in question.words])
    nearest = np.where(holds, 1, vectors.nearest_cosines(asked).clip(0, 1))
    signals["nearest_words"] = nearest**2 @ weights / weights.sum()
    signals["meaning"] = vectors.meaning @ _direction(np.sqrt(weights) @ asked)
    if learned:
        keys = (term_keys(word.spellings, corpus.language_codes[:1]) for word in question.words)
        topics = np.array([learned.vectors(own).sum(axis=0) for own in keys])
        signals["topic"] = vectors.topic @ _direction(weights @ topics) * _known_share(question)
    if encoded:
        signals["encoder"] = encoded.to_query

    # Relevant documents resemble each other, even where they put things in other words.
    so_far = _weighted_sum(signals)
    best = np.argsort(-so_far, kind="stable")[:_FEEDBACK_HITS]
    trust = np.exp(so_far[best] - so_far[best[0]])
    trust /= trust.sum()
    signals["meaning_of_best"] = vectors.meaning @ (trust @ vectors.meaning[best])
    signals["topic_of_best"] = vectors.topic @ (trust @ vectors.topic[best])
    if encoded:
        signals["encoder_of_best"] = encoded.vectors @ (trust @ encoded.vectors[best])

    has_vector = np.array([word.has_vector for word in question.words])
    stands_in = np.where(holds, 1, ((nearest - _LIKE) / (_ALIKE - _LIKE)).clip(0, 1) * has_vector)
    typed = sum(word.weight for word in question.typed)
    return signals, np.maximum(stands_in @ weights / typed, share_of_runs)


def _by_words(
    corpus: Corpus, question: Question, in_catalogue: Array, weights: Array
) -> tuple[dict[str, Array], Array, Array]:
    """The BM25F signals; candidates × words, whether each is held; the share of the runs held.

    A word's count is the sum over the sections of `weight * count / (1 - B + B * length / mean)`,
    and it scores `its weight * count / (count + K1)`.
    """
    size, finder = len(corpus), Finder(corpus, question)
    places = finder.places()
    counts = finder.count(places, corpus.bounds.searchsorted(places, "right") - 1, size * SECTIONS)
    lengths = (np.diff(corpus.bounds) - 1).reshape(size, SECTIONS)
    means = np.maximum(lengths.sum(axis=0) / np.maximum((lengths > 0).sum(axis=0), 1), 1)
    scales = (_SECTION_WEIGHTS / (1 - _B + _B * lengths / means)).astype(np.float32)

    def saturated(by_section: Array, more: Array | float = 0) -> Array:
        shape = size, SECTIONS, by_section.shape[1]
        count = np.einsum("ds,dsc->dc", scales, by_section.reshape(shape)) + more
        shares: Array = count / (count + _K1)
        return shares

    words = saturated(counts.words, in_catalogue * _NAME_COUNT)
    # If the index lacks most of the words, as in another language, the rest say little.
    scale = _known_share(question) / max((words @ weights).max(), 1e-9)
    run_weights = np.array([run.weight for run in question.runs], np.float32)
    runs = saturated(counts.runs)
    signals = {
        "words": words @ weights * scale,
        "as_typed": saturated(counts.as_typed, in_catalogue * _NAME_COUNT) @ weights * scale,
        "pairs": saturated(counts.pairs) @ np.minimum(weights[1:], weights[:-1]) * scale,
        "runs": runs @ run_weights / max((runs @ run_weights).max(), 1e-9),
    }
    return signals, words > 0, (runs > 0) @ run_weights / max(question.weight_of_all_runs, 1e-9)


class _CandidateVectors:
    """`meaning` and `topic` are candidates × dimensions, with unit rows.

    Each is the sum of a candidate's word vectors, weighted by `1 + log(count)` and by rarity.
    """

    def __init__(self, corpus: Corpus, learned: Collection | None) -> None:
        is_word = (corpus.forms["kind"] >= Kind.WORD) & (corpus.forms["size"] <= _LONGEST_WORD)
        words = np.flatnonzero(is_word)
        _, firsts, numbers = np.unique(
            corpus.forms["spelling"][words], return_index=True, return_inverse=True
        )
        columns, words = np.full(len(corpus.forms), -1, np.int32), words[firsts]
        columns[is_word] = numbers
        columns, sections = columns.take(corpus.tokens), owners(corpus.bounds)
        places = np.flatnonzero(columns >= 0)
        places = np.append(places, places[sections[places] % SECTIONS == TITLE])  # titles twice
        shape = len(corpus), len(words)
        self._counts = counts = count_pairs(sections[places] // SECTIONS, columns[places], shape)
        self._words, terms = form_vectors(corpus, words), corpus.forms["term"][words]
        if learned:
            idf = np.log(1 + learned.size / np.maximum(learned.frequencies(terms), 1))
        else:
            idf = np.log(
                1 + len(corpus) / np.maximum(np.bincount(counts.indices, None, shape[1]), 1)
            )
        idf, damped = idf.astype(np.float32).take(counts.indices), 1 + np.log(counts.data)
        # A vector's own length already says how telling its word is, hence the square root.
        self.meaning = unit_rows(with_values(counts, damped * np.sqrt(idf)) @ self._words)
        self.topic = np.zeros((len(corpus), 0), np.float32)
        if learned:
            self.topic = unit_rows(with_values(counts, damped * idf) @ learned.vectors(terms))

    def nearest_cosines(self, asked: Array) -> Array:
        """Candidates × asked vectors: the cosine with the candidate's nearest word."""
        counts = self._counts
        cosines = unit_rows(asked) @ self._words.T / np.maximum(row_lengths(self._words), 1e-6)
        nearest = np.zeros((counts.shape[0], len(asked)), np.float32)
        if len(filled := np.flatnonzero(np.diff(counts.indptr))):
            by_entry = cosines.take(counts.indices, axis=1)
            nearest[filled] = np.maximum.reduceat(by_entry, counts.indptr[filled], axis=1).T
        return nearest


def _known_share(question: Question) -> float:
    """The share of the query's weight that lies in words which the index has."""
    total = sum(word.weight for word in question.words)
    return sum(word.weight for word in question.words if word.holders) / total


def _direction(vector: Array) -> Array:
    unit: Array = unit_rows(vector[None])[0]
    return unit


def _weighted_sum(signals: dict[str, Array]) -> Array:
    total: Array = np.sum([WEIGHTS[name] * signal for name, signal in signals.items()], axis=0)
    return total
