"""Finds the spellings in a segment that a pattern, a fuzzy word or a range stands for."""

import fnmatch
import re

import numpy as np

from searchclust.arrays import Array
from searchclust_index.query import tree
from searchclust_index.whoosh.postings import Spellings


def expand(query: tree.Pattern | tree.Fuzzy | tree.Range, spellings: Spellings) -> Array:
    """Their rows."""
    words = spellings.words.tolist()
    if isinstance(query, tree.Pattern):
        fits = re.compile(fnmatch.translate(query.glob.replace("[", "[[]"))).match
        rows = [row for row, word in enumerate(words) if word and fits(word)]
    elif isinstance(query, tree.Fuzzy):
        from rapidfuzz import distance, process

        scorer, start = distance.OSA.distance, query.spelling[: query.prefix]
        near = process.extract(
            query.spelling, words, scorer=scorer, score_cutoff=query.distance, limit=None
        )
        rows = sorted(row for word, _, row in near if word and word.startswith(start))
    else:
        rows = np.flatnonzero(within(query, np.array(words, object))).tolist()
    return np.array(rows, np.int64)


def within(query: tree.Range, values: Array) -> Array:
    """Which numbers or strings lie in the range."""
    inside: Array = values == values  # not so for a value that is no number
    if query.low is not None:
        inside &= values >= query.low if query.with_low else values > query.low
    if query.high is not None:
        inside &= values <= query.high if query.with_high else values < query.high
    return inside
