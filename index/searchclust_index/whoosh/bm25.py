"""Whoosh's BM25F, over live documents only, so that the ranking does not depend on the history."""

import numpy as np
from whoosh.util.numeric import byte_to_length

from searchclust.arrays import Array, locate
from searchclust.query import tree
from searchclust.text import SECTIONS
from searchclust_index.whoosh.parts import Parts
from searchclust_index.whoosh.postings import Found, summed

Scored = tuple[Array, Array]  # live documents in order, and their scores

_K1, _B = 1.2, 0.75
_BOOSTS = np.array([tree.BOOSTS[name] for name in tree.SECTION_FIELDS])
# Whoosh keeps a length in one byte. Rounding ours as it does gives its very ranking.
_STEPS = np.array([byte_to_length(byte) for byte in range(256)])


class Bm25:
    def __init__(self, parts: Parts) -> None:
        self._size = parts.size
        sections = [np.zeros(0, np.int32), *(part.segment.lengths for _, part in parts)]
        lengths = np.concatenate(sections).reshape(-1, SECTIONS)
        totals = lengths[parts.live].sum(0, np.int64)
        averages = np.where(totals > 0, totals / max(parts.size, 1), 1)
        rounded = _STEPS.take(
            _STEPS.searchsorted(np.arange(lengths.max(initial=0) + 1)), mode="clip"
        )
        self._damping = (_K1 * (1 - _B + _B * rounded[lengths] / averages)).ravel()

    def score(self, found: Found, where: Array | None = None) -> Scored:
        """One term's scores from all its live sections, or from those of them in `where`."""
        sections, counts = found
        documents = sections // SECTIONS
        kinds = sections - documents * SECTIONS
        frequencies = np.bincount(kinds, minlength=SECTIONS)
        weights = _BOOSTS * (_K1 + 1) * (np.log(max(self._size, 1) / (frequencies + 1)) + 1)
        if where is not None:
            places, present = locate(sections, where)
            sections, counts, documents, kinds = (
                column[places[present]] for column in (sections, counts, documents, kinds)
            )
        scores = weights.take(kinds) * counts / (counts + self._damping.take(sections))
        return summed(documents, scores)
