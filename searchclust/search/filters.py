"""Filters: conditions on metadata that narrow the matches and leave their scores alone."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from searchclust.document import plain, value_text
from searchclust.errors import OptionError, QueryError
from searchclust.query import ranges, tree
from searchclust.query.syntax import filter_field

Filters = Mapping[str, Any] | Sequence[Mapping[str, Any]] | None


def parse_filters(filters: Filters, fields: Collection[str]) -> list[tree.Query]:
    """Each field maps to a value, a list of alternatives, or `{"from": low, "to": high}`.

    Of a list of such mappings, all must hold. `fields` are those that the index has.
    """
    mappings: Sequence[Any] = (
        filters if isinstance(filters, list | tuple) else [{} if filters is None else filters]
    )
    if not all(isinstance(mapping, Mapping) for mapping in mappings):
        raise OptionError('Filters map a field to its value, as in {"year": 2020}.')
    return [
        _filter(filter_field(str(name), fields), wanted)
        for mapping in mappings
        for name, wanted in mapping.items()
    ]


def filters_from_text(pairs: Iterable[Sequence[str]]) -> dict[str, Any]:
    """Filters from typed fields and values. Several values are alternatives.

    A value such as `1..5` or `2019-01..2019-06` is a range, and so is a lone `2018-2020`.
    """
    filters: dict[str, Any] = {}
    for field, value in pairs:
        ends = ranges.dotted_ends(value)
        if field in filters and (ends or isinstance(filters[field], dict)):
            raise OptionError(f"A range on {field!r} must be its only filter.")
        if ends:
            filters[field] = {"from": ends[0] or None, "to": ends[1] or None}
        else:
            filters.setdefault(field, []).append(value)
    return {
        field: given[0]
        if isinstance(given, list) and len(given) == 1 and ranges.year_ends(given[0])
        else given
        for field, given in filters.items()
    }


def _filter(field: str, wanted: Any) -> tree.Query:
    if isinstance(wanted, Mapping):
        if not wanted or not set(wanted) <= {"from", "to"}:
            raise OptionError(f'The range for {field!r} takes "from", "to" or both.')
        return _range(field, wanted.get("from"), wanted.get("to"))
    several = isinstance(wanted, Iterable) and not isinstance(wanted, str)
    values = list(map(plain, wanted if several else [wanted]))
    if not values or any(value is None for value in values):
        raise OptionError(f"The filter on {field!r} names no value.")
    whole = tree.OneOf(field, tuple(sorted(map(value_text, values))))
    ends = isinstance(wanted, str) and (ranges.year_ends(wanted) or ranges.dotted_ends(wanted))
    if ends and field != tree.ID:
        with suppress(OptionError):  # a value may be "2018-2019" itself, or only look like a range
            return tree.Or((whole, _range(field, *ends)))
    return whole


def _range(field: str, low: Any, high: Any) -> tree.Query:
    if field == tree.ID:
        raise QueryError("An id is matched whole or by a wildcard, not by a range.")
    given = [low, high]
    ends = ["" if end in (None, math.inf, -math.inf) else value_text(end) for end in given]
    closed = list(filter(None, ends))
    if all(map(ranges.is_number, closed)):
        # Unlike a query's, a range whose ends are the wrong way round keeps nothing.
        first, last = (ranges.as_number(end) if end else None for end in ends)
        return tree.Range(field, -math.inf if first is None else first, last)
    if all(map(ranges.as_date, closed)):
        return ranges.between(field, ends[0], ends[1])
    wrong = next(
        (end for end in closed if not ranges.as_date(end) and not ranges.is_number(end)), closed[0]
    )
    raise OptionError(f"The range for {field!r} needs numbers or dates, not {wrong!r}.")
