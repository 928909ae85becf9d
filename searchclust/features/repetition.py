"""Finds the text that a source repeats in its documents: bylines, footers, licences, scripts."""

import numpy as np

from searchclust.arrays import Array, locate, run_starts, spans, tally
from searchclust.features.hashing import run_hashes
from searchclust.text import SECTIONS, TEXT

# How many hits must share some text. A passage that fewer share is more often a quotation.
_EDGE_HITS, _PASSAGE_HITS = 3, 4
_PASSAGE_SHARE = 0.005  # of the hits, if that is more: in a large set, quotations spread further
_PASSAGE = 6  # words in a row that unrelated texts do not share by chance
_EDGE = 2  # clauses at each end of a text, where bylines and footers stand
_LEAST_BODY = 8  # words in a text; in a shorter one, the ends are the text itself
_LEAST_OWN, _LEAST_OWN_SHARE = 4, 0.1  # of a hit's words; with fewer it is a copy of the others


def repeated_words(keys: Array, sections: Array, clauses: Array) -> Array:
    """Which words belong to a passage, an opening or a closing that several hits have verbatim.

    Each array has an entry for each word of the hits, in order: the key of its term, and the
    numbers of its section and its clause. The caller passes content words alone, so that a
    byline is the same whatever its date.
    """
    repeated = np.zeros(len(keys), bool)
    if len(keys) < _PASSAGE:
        return repeated
    repeated[_in_passages(keys, sections)] = True
    repeated |= _in_edges(keys, sections, clauses)
    if repeated.any():
        hits = sections // SECTIONS
        own, sizes = np.bincount(hits, ~repeated), np.bincount(hits)
        repeated &= (own >= np.maximum(_LEAST_OWN, _LEAST_OWN_SHARE * sizes))[hits]
    return repeated


def _in_passages(keys: Array, sections: Array) -> Array:
    """The places of the words in any run of `_PASSAGE` words that is widely shared."""
    count = len(keys) - _PASSAGE + 1
    hashes = run_hashes(keys, np.arange(count), _PASSAGE)
    hits = sections[:count] // SECTIONS
    least = max(_PASSAGE_HITS, int(_PASSAGE_SHARE * hits[-1]))
    starts = np.flatnonzero(_is_widely_shared(hashes, hits, least))
    own = sections[starts]
    starts = starts[(own % SECTIONS == TEXT) & (own == sections[starts + _PASSAGE - 1])]
    return spans(starts, starts + _PASSAGE)


def _in_edges(keys: Array, sections: Array, clauses: Array) -> Array:
    """Which words are in a widely shared clause at the start or the end of a text.

    Texts on one subject may well open with its name. Such a clause is told from a byline by its
    words, all of which are mostly found elsewhere.
    """
    starts = run_starts(clauses)
    own, sizes = sections[starts], np.diff(starts, append=len(keys))
    numbers = np.arange(len(starts))
    before, after = numbers - own.searchsorted(own), own.searchsorted(own, "right") - numbers - 1
    in_body = (own % SECTIONS == TEXT) & (np.bincount(sections)[own] >= _LEAST_BODY)
    chosen = in_body & (np.minimum(before, after) < _EDGE) & (sizes > 1)
    hashes = np.add.reduceat(keys, starts)
    chosen[chosen] = _is_widely_shared(hashes[chosen], own[chosen] // SECTIONS, _EDGE_HITS)
    in_edge = np.repeat(chosen, sizes)
    if not chosen.any():
        return in_edge
    distinct, counts = tally(keys[in_edge])
    where, which = _occurrences(distinct, keys)
    confined = np.zeros(len(keys), bool)
    confined[where] = in_edge[where] & (2 * counts > np.bincount(which)).take(which)
    return np.repeat(np.logical_or.reduceat(confined, starts), sizes)


def _is_widely_shared(hashes: Array, hits: Array, least: int) -> Array:
    """Which hashes occur in `least` hits or more. `hits` says where each one is."""
    ordered = np.sort(hashes)  # few occur often enough at all, and this finds them quickly
    often = ordered[least - 1 :][ordered[least - 1 :] == ordered[: 1 - least]]
    shared = np.zeros(len(hashes), bool)
    if len(often):
        (found, which), width = _occurrences(often, hashes), int(hits.max()) + 1
        pairs, _ = tally(which * width + hits[found])
        shared[found] = np.bincount(pairs // width)[which] >= least
    return shared


def _occurrences(ordered: Array, hashes: Array) -> tuple[Array, Array]:
    """The places of the `hashes` that a short sorted array holds, and their places in that."""
    # The lowest 16 bits rule out nearly all the others, far more quickly than a search would.
    possible = np.zeros(2**16, bool)
    possible[ordered.astype(np.uint16)] = True
    where = np.flatnonzero(possible.take(hashes.astype(np.uint16)))
    which, found = locate(ordered, hashes.take(where))
    return where[found], which[found]
