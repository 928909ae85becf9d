"""Filters and facets over all segments."""

from collections.abc import Callable, Sequence

import numpy as np

from searchclust.arrays import Array, among
from searchclust.backend import Facets, Filter
from searchclust.query import filter_field, tree
from searchclust.query.ranges import value_key
from searchclust.search.facets import commonest
from searchclust.text import Strings
from searchclust_index.whoosh.parts import Parts
from searchclust_index.whoosh.postings import summed
from searchclust_index.whoosh.segment import Segment
from searchclust_index.whoosh.values import Values


def holders(parts: Parts, field: str, choose: Callable[[Segment], Array]) -> Array:
    """The live documents that have one of the chosen values in a field."""
    found = [np.zeros(0, np.int64)]
    for base, part in parts:
        if field in part.fields:
            values = part.segment.values
            rows = values.holders(choose(part.segment) & values.in_field(field))
            found.append(base + rows[part.live[rows]])
    return np.concatenate(found)


def passing(parts: Parts, wanted: Filter) -> Array:
    """The live documents, in order, that a filter keeps."""
    field = filter_field(wanted.field, parts.fields)
    if field == tree.ID:
        return np.sort(parts.numbers_of(wanted.values))
    if not wanted.values:
        ends = tree.Range(field, wanted.low, wanted.high)
        return holders(parts, field, lambda segment: segment.values.within(field, ends))
    keys = np.array(sorted(map(value_key, wanted.values)), np.uint64)
    return holders(parts, field, lambda segment: among(segment.values.keys, keys))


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
        own = values.in_field(field)[rows]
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
