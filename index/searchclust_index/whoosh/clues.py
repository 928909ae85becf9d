"""Scores every document by a query's clues, and a long one by its best passage."""

from collections.abc import Sequence

import numpy as np

from searchclust.arrays import Array, run_starts
from searchclust.query import tree
from searchclust.text import SECTIONS, term_keys
from searchclust_index.whoosh.bm25 import Bm25
from searchclust_index.whoosh.lookup import Lookup
from searchclust_index.whoosh.postings import summed
from searchclust_index.whoosh.segment import Segment


def clue_holders(lookup: Lookup, clue: tree.Clue) -> Array:
    """The live documents, in order, that hold a clue."""
    if clue.field:
        return lookup.in_metadata(clue.field, tree.Word(clue.field, clue.text))
    documents: Array = lookup.clue(clue)[0] // SECTIONS
    return documents[run_starts(documents)]


def clue_scores(lookup: Lookup, bm25: Bm25, clues: Sequence[tree.Clue]) -> Array:
    """A score for each document, live or not. It is zero for those that hold no clue."""
    totals = np.zeros(len(lookup.parts.live))
    in_long_texts: list[tuple[Array, float]] = []  # the keys of each term, and its weight
    for clue in clues:
        if clue.field or clue.flat:
            totals[clue_holders(lookup, clue)] += clue.weight
            continue
        found = lookup.clue(clue)
        scores = bm25.by_section(found) * clue.weight
        if clue.kind == "term" and (long := bm25.is_long_text.take(found[0])).any():
            scores[long] *= 1e-6  # it still holds the clue, but its passages give the score
            keys = term_keys([clue.text, *clue.also], lookup.parts.languages)
            in_long_texts.append((keys, bm25.text_weight(found) * clue.weight))
        np.add.at(totals, found[0] // SECTIONS, scores)
    if in_long_texts:
        for base, part in lookup.parts:
            rows, scores = _best_passages(part.segment, bm25, in_long_texts)
            totals[base + rows] += scores
    return totals


def _best_passages(
    segment: Segment, bm25: Bm25, terms: Sequence[tuple[Array, float]]
) -> tuple[Array, Array]:
    """The rows whose long text holds a term, and the score of each one's best passage."""
    found = [
        (segment.passage_terms.find(k), weight) for keys, weight in terms for k in keys.tolist()
    ]
    passages, counts = (np.concatenate([each[n] for each, _ in found]) for n in (0, 1))
    if not len(passages):
        return passages, np.zeros(0)
    bounds, starts, ends, _ = segment.corpus.passages
    weights = np.repeat([weight for _, weight in found], [len(each[0]) for each, _ in found])
    shares = bm25.saturation(counts, ends[passages] - starts[passages])
    passages, scores = summed(passages, weights * shares)
    rows = bounds.searchsorted(passages, "right") - 1
    return rows[run_starts(rows)], np.maximum.reduceat(scores, run_starts(rows))
