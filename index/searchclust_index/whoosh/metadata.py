"""Counts the values of fields over all segments."""

from collections.abc import Sequence

import numpy as np

from searchclust.arrays import Array
from searchclust.backend import Facets, commonest
from searchclust.text import Strings
from searchclust_index.whoosh.parts import Parts
from searchclust_index.whoosh.postings import summed
from searchclust_index.whoosh.values import Values


def facets(parts: Parts, documents: Array, fields: Sequence[str], most: int) -> Facets:
    """For each field, the `most` commonest values among the documents."""
    shares = parts.shares(documents)[1]
    counted = [(segment.values, *segment.values.counts(rows)) for segment, rows in shares]
    return {field: _facet(counted, field, most) for field in fields}


def _facet(
    counted: Sequence[tuple[Values, Array, Array]], field: str, most: int
) -> list[tuple[str, int]]:
    """Counts by key, and decodes only the values that may be shown."""
    shares: list[tuple[Strings, Array, Array, Array]] = []
    for values, rows, counts in counted:
        own = (rows >= values.rows_of(field).start) & (rows < values.rows_of(field).stop)
        if own.any():
            shares.append((values.texts, rows[own], values.keys[rows[own]], counts[own]))
    if not shares:
        return []
    keys, totals = summed(*(np.concatenate([share[n] for share in shares]) for n in (2, 3)))
    cutoff = np.sort(totals)[-most:][0]
    spellings: dict[int, list[str]] = {}
    for texts, rows, their_keys, _ in shares:
        places = keys.searchsorted(their_keys)
        # Ties go by name, and so do a segment's rows: its first few are the only contenders.
        tied = np.flatnonzero(totals[places] == cutoff)
        firsts = np.sort(np.unique(places[tied], return_index=True)[1])[:most]
        for chosen in [*np.flatnonzero(totals[places] > cutoff), *tied[firsts]]:
            spellings.setdefault(int(places[chosen]), []).append(texts[rows[chosen]])
    return commonest({min(found): int(totals[place]) for place, found in spellings.items()}, most)
