"""The metadata of a segment: each distinct value of each field, and the documents with it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from searchclust.arrays import Array
from searchclust.document import Document
from searchclust.text import Strings, key


@dataclass(frozen=True)
class Values:
    names: Strings
    # An entry for each distinct value:
    fields: Array
    texts: Strings
    keys: Array
    numbers: Array
    # An entry for each value of each document:
    documents: Array
    values: Array

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Values":
        names: dict[str, int] = defaultdict(count().__next__)
        distinct: dict[tuple[int, str], int] = defaultdict(count().__next__)
        pairs = [
            (row, distinct[names[field], text])
            for row, document in enumerate(documents)
            for field in document.fields
            for text in dict.fromkeys(document.values(field))
        ]
        texts = [text for _, text in distinct]
        return cls(
            Strings.of([name.encode() for name in names]),
            np.array([field for field, _ in distinct], np.int32),
            Strings.of([text.encode() for text in texts]),
            np.array([value_key(text) for text in texts], np.uint64),
            np.array([_number(text) for text in texts], np.float64),
            *np.array(pairs, np.int32).reshape(-1, 2).T,
        )

    @cached_property
    def field_numbers(self) -> dict[str, int]:
        return {self.names[number]: number for number in range(len(self.names))}

    def in_field(self, field: str) -> Array:
        """Which values belong to a field."""
        mask: Array = self.fields == self.field_numbers.get(field, -1)
        return mask

    def holders(self, chosen: Array) -> Array:
        """The documents, in order, that have any of the chosen values."""
        return np.unique(self.documents[chosen[self.values]])


def value_key(text: str) -> int:
    """Filters compare whole values, in any letter case."""
    return key(text.casefold())


def _number(text: str) -> float:
    try:
        return math.nan if text[0].isalpha() else float(text)
    except ValueError:
        return math.nan
