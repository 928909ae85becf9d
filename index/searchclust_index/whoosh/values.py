"""The metadata of a segment: each distinct value of each field, and the documents with it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from searchclust.arrays import Array, spans, tally
from searchclust.document import Document
from searchclust.lazy import cached_property
from searchclust.query import tree
from searchclust.query.ranges import as_number, as_text, value_key
from searchclust.query.vocabulary import Vocabulary
from searchclust.text import Strings
from searchclust_index.records import metadata


@dataclass(frozen=True)
class Values:
    names: Strings
    # An entry for each distinct value, in the order of field and text:
    fields: Array
    texts: Strings
    keys: Array
    numbers: Array
    # An entry for each value of each document, in the order of the documents:
    documents: Array
    values: Array

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Values":
        listed = list(map(metadata, documents))
        held = [pair for pairs in listed for pair in pairs]
        distinct = {value: number for number, value in enumerate(sorted(set(held)))}
        names = {name: n for n, name in enumerate(dict.fromkeys(name for name, _ in distinct))}
        texts = [text for _, text in distinct]
        return cls(
            Strings.of([name.encode() for name in names]),
            np.array([names[field] for field, _ in distinct], np.int32),
            Strings.of([text.encode() for text in texts]),
            np.array([value_key(text) for text in texts], np.uint64),
            np.array([as_number(text) for text in texts], np.float64),
            np.arange(len(listed), dtype=np.int32).repeat([len(pairs) for pairs in listed]),
            np.array([distinct[value] for value in held], np.int32),
        )

    def in_field(self, field: str) -> Array:
        """Which values belong to a field."""
        mask: Array = self.fields == self._field_numbers.get(field, -1)
        return mask

    def holders(self, chosen: Array) -> Array:
        """The documents, in order, that have any of the chosen values."""
        return tally(self.documents[chosen[self.values]])[0]

    def counts(self, documents: Array) -> tuple[Array, Array]:
        """The values that these documents have, in order, and how many of them have each."""
        rows = documents.astype(self.documents.dtype)
        places = spans(self.documents.searchsorted(rows), self.documents.searchsorted(rows + 1))
        return tally(self.values[places])

    def within(self, field: str, query: tree.Range) -> Array:
        """Which values lie in a range. Only the answers for this field count."""
        inside = ~np.isnan(self.numbers)
        if isinstance(query.low, str) or isinstance(query.high, str):
            rows, texts = self._comparable(field)
            inside[:] = False
            inside[rows[texts.expand(query)]] = True
            return inside
        if query.low is not None:
            inside &= self.numbers >= query.low if query.with_low else self.numbers > query.low
        if query.high is not None:
            inside &= self.numbers <= query.high if query.with_high else self.numbers < query.high
        return inside

    def _comparable(self, field: str) -> tuple[Array, Vocabulary]:
        if field not in self._comparables:
            rows = np.flatnonzero(self.in_field(field))
            texts = [as_text(str(view, "utf-8")).encode() for view in self.texts.views(rows)]
            self._comparables[field] = rows, Vocabulary(Strings.of(texts))
        return self._comparables[field]

    @cached_property
    def _comparables(self) -> dict[str, tuple[Array, Vocabulary]]:
        return {}

    @cached_property
    def _field_numbers(self) -> dict[str, int]:
        return {self.names[number]: number for number in range(len(self.names))}
