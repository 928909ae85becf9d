"""Decides where near matches stop.

A near match must cover enough of the query, and must not fall far behind the best hit. Scores alone
cannot decide, since even among useless candidates one is the best.
"""

import numpy as np

from searchclust.arrays import Array
from searchclust.search.question import Question

_LIKE, _ALIKE = 0.4, 0.8  # the cosines at which a word starts to stand in for another, and does
_LEAST_COVERAGE = 0.6  # for one word; it falls with the square root of their number
_FIRST, _LENIENCE = 10, 0.5  # so many of the best need only this share of that coverage
_LEAST_SHARE_OF_BEST = 0.2
_RUNS_IN_A_WORD = 3  # about, in text that is not cut into words


def near_enough(
    question: Question, stands_in: Array, holds_runs: Array, by_query: Array, scores: Array
) -> Array:
    """Which candidates are relevant enough to be near matches.

    `stands_in` is candidates × words: 1 for the word itself, the cosine for a like word, or 0.
    `holds_runs` is candidates × runs. `by_query` is the part of `scores` that the query decides.
    """
    long_runs = sum(len(run.text) > 1 for run in question.runs)
    least = _LEAST_COVERAGE / np.sqrt(max(len(question.typed), long_runs / _RUNS_IN_A_WORD))
    is_first = np.argsort(-scores, kind="stable").argsort() < _FIRST
    coverage = np.maximum(_by_words(question, stands_in), _by_runs(question, holds_runs))
    covers = coverage >= np.where(is_first, _LENIENCE * least, least)
    return np.asarray(covers & (is_first | (by_query >= _LEAST_SHARE_OF_BEST * by_query.max())))


def _by_words(question: Question, stands_in: Array) -> Array:
    # The square root keeps one rare word from outweighing all the others. A slip weighs least.
    weights = np.sqrt([word.weight for word in question.words])
    weights[[not (word.has_vector or word.holders) for word in question.words]] = weights.min()
    typed = weights[[not word.is_synonym for word in question.words]].sum()
    shares: Array = ((stands_in - _LIKE) / (_ALIKE - _LIKE)).clip(0, 1) @ weights / typed
    return shares


def _by_runs(question: Question, holds_runs: Array) -> Array:
    weights = np.array([run.weight for run in question.runs])
    shares: Array = holds_runs @ weights / max(question.weight_of_all_runs, 1e-9)
    # A lone Chinese character is part of many unrelated words, so half of them is little.
    return shares if any(len(run.text) > 1 for run in question.runs) else shares**2
