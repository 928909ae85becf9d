"""Which metadata fields are worth counting, and their values."""

from collections.abc import Iterable
from itertools import chain

from searchclust.document import Document

FACET_VALUES = 10
ALL_VALUES = 1_000_000  # the most that a facet's full list has
LONGEST_VALUE = 120
_MOST_FIELDS = 8
_USUAL = {"year": 0, "authors": 1, "venue": 2, "keywords": 3}
HITS_TO_JUDGE = 200


def facet_fields(documents: Iterable[Document]) -> list[str]:
    """The fields worth counting: the usual ones, and those whose values are short and repeat."""
    values: dict[str, list[str]] = {}
    for document, _ in zip(documents, range(HITS_TO_JUDGE), strict=False):
        for field, value in document.fields.items():
            if isinstance(value, list) and value and isinstance(value[0], float):
                continue  # such as an embedding
            values.setdefault(field, []).extend(document.values(field))
    worthy = [
        field
        for field, found in values.items()
        if found and field != "notes" and (field in _USUAL or _are_short_and_repeat(found))
    ]
    return sorted(worthy, key=lambda field: (_USUAL.get(field, len(_USUAL)), field))[:_MOST_FIELDS]


def _are_short_and_repeat(values: list[str]) -> bool:
    return sum(map(len, values)) <= LONGEST_VALUE * len(values) and len(set(values)) < len(values)


def facet_values(values: Iterable[list[str]]) -> list[tuple[str, ...]]:
    """Each hit's values of a field. Those that differ only in case are one, as to a filter."""
    listed = [tuple(dict.fromkeys(own)) for own in values]
    distinct = set(chain.from_iterable(listed))
    if len(set(map(str.casefold, distinct))) == len(distinct):
        return listed
    least = {value.casefold(): value for value in sorted(distinct, reverse=True)}
    for number, own in enumerate(listed):
        listed[number] = tuple({least[value.casefold()] for value in own})
    return listed
