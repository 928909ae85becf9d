"""Scores the passages of documents against each other, by BM25."""

from collections.abc import Sequence

import numpy as np

from searchclust.arrays import Array, owners, run_starts
from searchclust.search.expansion import LikeWord
from searchclust.search.occurrences import Finder
from searchclust.search.question import Question
from searchclust.text import Corpus

_K1, _B = 1.2, 0.5  # how soon repeats stop counting, and how much length matters
_USUAL_LENGTH = 150  # tokens
_LEAST_LENGTH = 75  # a shorter passage, such as a lone heading, gains nothing by being short
_HEADING_TOKENS = 8  # so many at the start of a passage count as its heading, if it opens with one
_HEADING_BONUS = 2  # what a word there adds to its count
# Weights beside a word's own 1:
_AS_TYPED, _RUN, _LIKE_WORD, _PAIR = 0.2, 0.3, 0.4, 0.7


def score_passages(
    corpus: Corpus, rows: Array, question: Question, like: Sequence[LikeWord] = ()
) -> tuple[Array, Array, Array]:
    """For each passage that holds anything sought: its place in `rows`, its number, its score.

    A word weighs by its rarity in the index, and more so by how few of the same document's
    passages hold it: inside a book on statistics, "test" tells little.
    """
    if corpus.text_lengths(rows).sum() < len(corpus.forms):  # then the table of forms costs most
        corpus, rows = corpus.take(rows), np.arange(len(rows))
    finder = Finder(corpus, question, like)
    bounds, starts, ends, open_with_heading = corpus.passages
    edges = zip(starts[bounds[rows]].tolist(), ends[bounds[rows + 1] - 1].tolist(), strict=True)
    found = [finder.places(start, end) for start, end in edges]
    places = np.concatenate(found)
    held_by = starts.searchsorted(places, "right") - 1
    firsts = run_starts(held_by)
    passages, stretches = held_by[firsts], owners(np.append(firsts, len(places)))
    owner = np.repeat(np.arange(len(rows)), list(map(len, found)))[firsts]
    if not len(passages):
        return owner, passages, np.zeros(0)

    in_heading = open_with_heading[held_by] & (places - starts[held_by] < _HEADING_TOKENS)
    counts = np.hstack(finder.count(places, stretches, len(passages)))
    headings = np.hstack(finder.count(places[in_heading], stretches[in_heading], len(passages)))
    counts += _HEADING_BONUS * headings
    lengths = np.maximum(ends[passages] - starts[passages], _LEAST_LENGTH) / _USUAL_LENGTH
    damping = (_K1 * (1 - _B + _B * lengths)).astype(np.float32)

    documents = run_starts(owner)
    holders = np.add.reduceat(counts > 0, documents, dtype=np.int32)
    sizes = (bounds[rows + 1] - bounds[rows])[owner[documents]]
    weights = _weights(np.log(1 + (sizes[:, None] + 1) / (holders + 0.5)), question, like)
    weights = weights.astype(np.float32)[owners(np.append(documents, len(owner)))]
    scores = np.einsum("pc,pc->p", counts / (counts + damping[:, None]), weights)
    return owner, passages - bounds[rows[owner]], scores


def _weights(rarity: Array, question: Question, like: Sequence[LikeWord]) -> Array:
    """Documents × the columns of `Counts` side by side, from each column's rarity in each."""
    sizes = [len(question.words), len(question.words), len(question.runs), len(like)]
    of_words, _, of_runs, of_like, _ = np.split(rarity, np.cumsum(sizes), axis=1)
    in_index = np.sqrt([word.weight for word in question.words])
    words = of_words * in_index
    runs = of_runs * np.sqrt([run.weight for run in question.runs])
    # A like word or a pair may be rarer than the typed words, but says no more than they do.
    own = np.array([question.words.index(each.word) for each in like], np.intp)
    trust = in_index[own] * [each.cosine**2 for each in like]
    like_words = np.minimum(of_like, of_words[:, own]) * trust
    pairs = np.minimum(words[:, 1:], words[:, :-1])
    return np.hstack(
        [words, _AS_TYPED * words, _RUN * runs, _LIKE_WORD * like_words, _PAIR * pairs]
    )
