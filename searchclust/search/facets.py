"""Filters on metadata fields, and counts of their values."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from operator import itemgetter
from typing import Any

from searchclust.backend import Filter
from searchclust.document import Document, plain, value_text
from searchclust.errors import OptionError

FACET_VALUES = 10
LONGEST_VALUE = 120
_MOST_FIELDS = 8
_USUAL = {"year": 0, "authors": 1, "venue": 2, "keywords": 3}
_RANGE = re.compile(r"(?=.*\d)(-?\d+(?:\.\d+)?)?\s*\.\.\s*(-?\d+(?:\.\d+)?)?")
_HITS_TO_JUDGE = 200


def parse_filters(filters: Mapping[str, Any] | None) -> list[Filter]:
    """Each field maps to a value, a list of alternatives, or `{"from": low, "to": high}`."""
    if filters is not None and not isinstance(filters, Mapping):
        raise OptionError('Filters map a field to its value, as in {"year": 2020}.')
    return [_filter(str(field), wanted) for field, wanted in (filters or {}).items()]


def filters_from_text(pairs: Iterable[Sequence[str]]) -> dict[str, Any]:
    """Filters from typed fields and values. Several values are alternatives; `1..5` is a range."""
    filters: dict[str, Any] = {}
    for field, value in pairs:
        ends = _RANGE.fullmatch(value)
        if field in filters and (ends or isinstance(filters[field], dict)):
            raise OptionError(f"A range on {field!r} must be its only filter.")
        if ends:
            filters[field] = {"from": ends[1], "to": ends[2]}
        else:
            filters.setdefault(field, []).append(value)
    return filters


def facet_fields(documents: Iterable[Document]) -> list[str]:
    """The fields worth counting: those with short values of which some repeat."""
    values: dict[str, list[str]] = {}
    for document, _ in zip(documents, range(_HITS_TO_JUDGE), strict=False):
        for field in document.fields:
            values.setdefault(field, []).extend(document.values(field))
    worthy = [
        field
        for field, found in values.items()
        if found
        and sum(map(len, found)) <= LONGEST_VALUE * len(found)
        and (field in _USUAL or len(set(found)) < len(found))
    ]
    return sorted(worthy, key=lambda field: (_USUAL.get(field, len(_USUAL)), field))[:_MOST_FIELDS]


def facet_values(values: Sequence[list[str]]) -> list[set[str]]:
    """Each hit's values of a field. Those that differ only in case are one, as to a filter."""
    distinct = sorted(set(chain.from_iterable(values)), reverse=True)
    least = {value.casefold(): value for value in distinct}
    shown = {value: least[value.casefold()] for value in distinct}
    return [set(map(shown.__getitem__, own)) for own in values]


def commonest(counts: Mapping[str, int], most: int) -> list[tuple[str, int]]:
    """Values by falling count, then by name."""
    return sorted(sorted(counts.items()), key=itemgetter(1), reverse=True)[:most]


def _filter(field: str, wanted: Any) -> Filter:
    if isinstance(wanted, Mapping):
        if not wanted or not set(wanted) <= {"from", "to"}:
            raise OptionError(f'The range for {field!r} takes "from", "to" or both.')
        low, high = (_number(field, wanted.get(end)) for end in ("from", "to"))
        return Filter(field, low=-math.inf if low is None else low, high=high)
    several = isinstance(wanted, Iterable) and not isinstance(wanted, str)
    values = list(map(plain, wanted if several else [wanted]))
    if not values or any(value is None for value in values):
        raise OptionError(f"The filter on {field!r} names no value.")
    return Filter(field, tuple(sorted(map(value_text, values))))


def _number(field: str, given: Any) -> float | None:
    if given in (None, ""):
        return None
    with suppress(TypeError, ValueError):
        if not math.isnan(number := float(given)):
            return number
    raise OptionError(f"The range for {field!r} needs numbers, not {given!r}.")
