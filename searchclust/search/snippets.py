"""Snippets that centre on the query and mark its words, made from the stored tokens."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from searchclust.arrays import Array, offsets, run_starts, spans
from searchclust.search.passages import unspaced_marks
from searchclust.text import SECTIONS, TEXT, TITLE, Corpus, Kind

_TOKENS = 36
_LEAD = 12  # tokens before the first marked one
_LONGEST = 600  # characters, should a token be a blob of data


class Marked(NamedTuple):
    """A text, and the start and end of each of the query's words in it."""

    text: str
    marks: list[tuple[int, int]]


def snippets(corpus: Corpus, words: Sequence[str]) -> list[Marked]:
    """For each document, the passage of its text that holds most of the words."""
    firsts, lasts = corpus.bounds[TEXT::SECTIONS], corpus.bounds[TEXT + 1 :: SECTIONS]
    forms = np.arange(len(corpus.forms))
    asked = corpus.asked(forms, words)
    places = np.flatnonzero((asked | corpus.holding(forms, words))[corpus.tokens])
    rows, sections = np.divmod(corpus.bounds.searchsorted(places, "right") - 1, SECTIONS)
    places, rows = places[sections == TEXT], rows[sections == TEXT]
    # Of the places of the query's words in a text, choose the one that most others follow closely.
    reach = np.minimum(places + _TOKENS - _LEAD, lasts[rows])
    order = np.lexsort((np.arange(len(places)) - places.searchsorted(reach), rows))
    best = order[run_starts(rows)]
    places, rows = places[best], rows[best]

    # Start a little before it, and at the start of a sentence if there is one in between.
    starts = firsts.copy()
    earliest = np.maximum(np.minimum(places - _LEAD, lasts[rows] - _TOKENS), firsts[rows])
    sentences = np.flatnonzero(corpus.forms["kind"][corpus.gaps] == Kind.SENTENCE)
    opening = np.append(sentences, len(corpus.gaps))[sentences.searchsorted(earliest)]
    starts[rows] = np.where((opening <= places) & (earliest > firsts[rows]), opening, earliest)
    ends = np.minimum(starts + _TOKENS, lasts)
    cuts = zip((starts > firsts).tolist(), (ends < lasts).tolist(), strict=True)
    return [
        _trimmed(marked, *cut)
        for marked, cut in zip(_render(corpus, starts, ends, asked, words), cuts, strict=True)
    ]


def titles(corpus: Corpus, words: Sequence[str]) -> list[Marked]:
    """Each document's title."""
    starts, ends = corpus.bounds[TITLE:-1:SECTIONS], corpus.bounds[TITLE + 1 :: SECTIONS]
    return _render(corpus, starts, ends, corpus.asked(np.arange(len(corpus.forms)), words), words)


def _render(
    corpus: Corpus, starts: Array, ends: Array, asked: Array, words: Sequence[str]
) -> list[Marked]:
    """All passages are laid out as one string, so that no Python code runs for a token."""
    places, bounds = spans(starts, ends), 2 * offsets(ends - starts)
    pieces = np.empty(2 * len(places), np.int64)
    pieces[::2], pieces[1::2] = corpus.gaps[places], corpus.tokens[places]
    pieces[bounds[:-1][~np.isin(starts, corpus.bounds)]] = 0  # no gap before a cut-off start
    data = corpus.surfaces.take(pieces).data
    text, at = data[data > 0].tobytes().decode(), offsets(corpus.forms["size"][pieces])
    marked = np.flatnonzero((asked & (corpus.forms["kind"] < Kind.UNSPACED))[pieces])
    marks = list(zip(at[marked].tolist(), at[marked + 1].tolist(), strict=True))
    marks = sorted(marks + unspaced_marks(text, words))
    edges = at[bounds].tolist()
    shares = np.searchsorted([start for start, _ in marks], edges).tolist()
    return [
        Marked(text[low:high], [(a - low, min(b, high) - low) for a, b in marks[first:last]])
        for low, high, first, last in zip(edges, edges[1:], shares, shares[1:], strict=False)
    ]


def _trimmed(marked: Marked, before: bool, after: bool) -> Marked:
    bare = marked.text[:_LONGEST].lstrip()
    opening, closing = "… " * before, " …" * (after or len(marked.text) > _LONGEST)
    shift = len(opening) + len(bare) - min(len(marked.text), _LONGEST)
    marks = [(start + shift, end + shift) for start, end in marked.marks if end <= _LONGEST]
    return Marked(opening + bare.rstrip() + closing, marks)
