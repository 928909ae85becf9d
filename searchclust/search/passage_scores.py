"""Scores the passages of documents against each other, by BM25."""

import re
from collections.abc import Sequence

import numpy as np

from searchclust.arrays import Array, owners, run_starts
from searchclust.search.expansion import LikeWord
from searchclust.search.occurrences import Finder
from searchclust.search.question import Question
from searchclust.text import Corpus, Kind, fold, key

_K1, _B = 1.2, 0.5  # how soon repeats stop counting, and how much length matters
_USUAL_LENGTH = 150  # tokens
_LEAST_LENGTH = 75  # a shorter passage, such as a lone heading, gains nothing by being short
_HEADING_TOKENS = 8  # so many at the start of a passage count as its heading, if it opens with one
_HEADING_BONUS = 2  # what a word there adds to its count
# Weights beside a word's own 1:
_AS_TYPED, _RUN, _LIKE_WORD, _PAIR = 0.2, 0.3, 0.4, 0.7
# A copy is the whole query, word for word. Weights beside 1 for all of its words together:
_COPY, _NAMES_SECTION = 0.6, 0.8  # anywhere, and more at the start of a heading
_LONGEST_COPY = 8  # words
_SECTION_NUMBER = 4  # the most tokens that a heading's number has, as in "5.1.2.1"
# An index or a table of contents names everything and explains nothing. Its page numbers tell it.
_LISTING = 0.4  # the part of its score that it keeps
_NUMBERS_IN_PROSE, _NUMBERS_IN_LISTING = 0.1, 0.3  # shares of the tokens
_SAMPLE = 32  # tokens of a passage, from which its share is estimated


def score_passages(
    corpus: Corpus, rows: Array, question: Question, like: Sequence[LikeWord] = ()
) -> tuple[Array, Array, Array]:
    """For each passage that holds anything sought: its place in `rows`, its number, its score.

    A word weighs by its rarity in the index, and more so by how few of the same document's
    passages hold it: inside a book on statistics, "test" tells little. A passage gains by
    holding the query word for word, and loses if it looks like an index.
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

    of_copies = _worth_of_copies(corpus, _copies(corpus, places, question), passages, damping)
    scores += of_copies * weights[:, : len(question.words)].sum(axis=1)
    scores *= _discount_of_listings(corpus, starts[passages], ends[passages])
    return owner, passages - bounds[rows[owner]], scores


def _copies(corpus: Corpus, places: Array, question: Question) -> Array:
    """Where the query stands word for word, given the `places` of the words that are sought.

    Stop words and endings count here, so "as.name" is not "names". Nor is "plot" in "ts.plot".
    """
    words = re.findall(r"[^\W_]+", fold(question.text))
    first = fold(question.words[0].text)
    if first not in words or len(words) > _LONGEST_COPY:
        return places[:0]
    spellings, kinds = corpus.forms["spelling"], corpus.forms["kind"]
    starts: Array = places - words.index(first)
    for step, word in enumerate(words):
        starts = starts[spellings[corpus.tokens.take(starts + step, mode="clip")] == key(word)]
    for edge in 0, len(words):
        starts = starts[kinds[corpus.gaps[starts + edge]] != Kind.TIGHT]
    return starts


def _worth_of_copies(corpus: Corpus, copies: Array, passages: Array, damping: Array) -> Array:
    """What these copies of the query add to each passage, beside 1 for all of its words."""
    _, starts, _, open_with_heading = corpus.passages
    starts, open_with_heading = starts[passages], open_with_heading[passages]
    # A copy that opens with a stop word may start before the first of the passages.
    own = np.maximum(starts.searchsorted(copies, "right") - 1, 0)
    counts = np.bincount(own, minlength=len(passages))
    worth: Array = _COPY * counts / (counts + damping)
    depths = copies - starts[own]
    follows_number = corpus.forms["kind"][corpus.tokens[copies - 1]] == Kind.NUMBER
    comes_first = (depths == 0) | (follows_number & (depths <= _SECTION_NUMBER))
    worth[own[comes_first & open_with_heading[own]]] += _NAMES_SECTION
    return worth


def _discount_of_listings(corpus: Corpus, starts: Array, ends: Array) -> Array:
    """For each passage, a factor that falls from 1 to `_LISTING` as its share of numbers grows."""
    sample = starts[:, None] + (ends - starts)[:, None] * np.arange(_SAMPLE) // _SAMPLE
    is_number = corpus.forms["kind"].take(corpus.tokens.take(sample)) == Kind.NUMBER
    # A lone heading is no listing, though much of it is its number.
    shares = is_number.mean(axis=1) * np.minimum((ends - starts) / _LEAST_LENGTH, 1)
    factors: Array = np.interp(shares, [_NUMBERS_IN_PROSE, _NUMBERS_IN_LISTING], [1, _LISTING])
    return factors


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
