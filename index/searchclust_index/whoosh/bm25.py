"""Whoosh's BM25F, over live documents only, so that the ranking does not depend on the history.

A word that a section of `length` holds `count` times scores
`boost * idf * count * (K1 + 1) / (count + damping)`,
where `damping = K1 * (1 - B + B * length / average length)`.
"""

import numpy as np
from whoosh.util.numeric import byte_to_length

from searchclust.arrays import Array, locate
from searchclust.lazy import cached_property
from searchclust.query import tree
from searchclust.text import LONG_TEXT, SECTIONS, TEXT
from searchclust_index.whoosh.parts import Parts
from searchclust_index.whoosh.postings import Found, summed

Scored = tuple[Array, Array]  # live documents in order, and their scores

_K1, _B = 1.2, 0.75
_BOOSTS = np.array([tree.BOOSTS[name] for name in tree.SECTION_FIELDS])
# Whoosh keeps a length in one byte. Rounding ours as it does gives its very ranking.
_STEPS = np.array([byte_to_length(byte) for byte in range(256)])


class Bm25:
    """With `by_passage`, a long text counts as no longer than `LONG_TEXT`.

    Its passages then compare fairly with short texts, and a few books do not set the average.
    """

    def __init__(self, parts: Parts, *, by_passage: bool = False) -> None:
        self._size = parts.size
        sections = [np.zeros(0, np.int32), *(part.segment.lengths for _, part in parts)]
        self._lengths = lengths = np.concatenate(sections).reshape(-1, SECTIONS)
        if by_passage:
            lengths = np.minimum(lengths, LONG_TEXT)
        totals = lengths[parts.live].sum(0, np.int64)
        self._averages = np.where(totals > 0, totals / max(parts.size, 1), 1)
        rounded = _STEPS.take(
            _STEPS.searchsorted(np.arange(lengths.max(initial=0) + 1)), mode="clip"
        )
        self._damping = _damping(rounded[lengths] / self._averages).ravel()

    @cached_property
    def is_long_text(self) -> Array:
        """For each section, whether it is a text that is ranked by its best passage."""
        return np.ravel((self._lengths > LONG_TEXT) & (np.arange(SECTIONS) == TEXT))

    def score(self, found: Found, where: Array | None = None) -> Scored:
        """One term's scores from all its live sections, or from those of them in `where`."""
        sections, scores = found[0], self.by_section(found)
        if where is not None:
            places, present = locate(sections, where)
            sections, scores = sections[places[present]], scores[places[present]]
        return summed(sections // SECTIONS, scores)

    def by_section(self, found: Found) -> Array:
        sections, counts = found
        kinds = sections % SECTIONS
        scores: Array = self._weights(kinds).take(kinds) * counts
        scores /= counts + self._damping.take(sections)
        return scores

    def text_weight(self, found: Found) -> float:
        """The most that a term can score in a text."""
        return float(self._weights(found[0] % SECTIONS)[TEXT])

    def saturation(self, counts: Array, lengths: Array) -> Array:
        """The share of that which passages of these lengths earn."""
        # A heading by itself is a passage too, and must not win by being short.
        relative = np.maximum(lengths / self._averages[TEXT], 0.5)
        shares: Array = counts / (counts + _damping(relative))
        return shares

    def _weights(self, kinds: Array) -> Array:
        frequencies = np.bincount(kinds, minlength=SECTIONS)
        weights: Array = _BOOSTS * (_K1 + 1) * (np.log(max(self._size, 1) / (frequencies + 1)) + 1)
        return weights


def _damping(relative_lengths: Array) -> Array:
    return _K1 * (1 - _B + _B * relative_lengths)
