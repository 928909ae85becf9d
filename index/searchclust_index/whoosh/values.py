"""The metadata of a segment: each distinct value of each field, and the documents with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, starmap
from operator import itemgetter

import numpy as np

from searchclust.arrays import Array, among, offsets, spans, tally
from searchclust.document import Document
from searchclust.lazy import cached_property
from searchclust.query import (
    Vocabulary,
    as_number,
    as_text,
    holds_isbns,
    searchable_text,
    tree,
    value_key,
)
from searchclust.text import Analyzer, Corpus, Strings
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
    # The same documents in the order of the values, and where those of each value start:
    by_value: Array
    value_bounds: Array

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Values":
        listed = list(map(metadata, documents))
        owners = np.arange(len(listed), dtype=np.int32).repeat([len(pairs) for pairs in listed])
        held = list(chain.from_iterable(listed))
        # A wide table has the same texts in many fields, so each text is worked on only once.
        names, name_numbers = _numbered(list(map(itemgetter(0), held)))
        texts, text_numbers = _numbered(list(map(itemgetter(1), held)))
        distinct, values = np.unique(name_numbers * len(texts) + text_numbers, return_inverse=True)
        fields, rows = np.divmod(distinct, max(len(texts), 1))
        return cls(
            Strings.of([name.encode() for name in names]),
            fields.astype(np.int32),
            Strings.of([text.encode() for text in texts]).take(rows),
            np.array([value_key(text) for text in texts], np.uint64)[rows],
            np.array([as_number(text) for text in texts], np.float64)[rows],
            owners,
            values.astype(np.int32),
            owners[values.argsort(kind="stable")],
            offsets(np.bincount(values, minlength=len(rows))),
        )

    def analysed(self, analyzer: Analyzer) -> Corpus:
        """For each value, the words that find it."""
        names = [self.names[number] for number in range(len(self.names))]
        # Only a field of ISBNs has words that differ from those of the same text elsewhere.
        kinds = ["isbn" if holds_isbns(name) else "" for name in names]
        texts = (str(view, "utf-8") for view in self.texts.views(np.arange(len(self.texts))))
        numbers: dict[tuple[str, str], int] = {}
        pairs = zip(map(kinds.__getitem__, self.fields.tolist()), texts, strict=True)
        rows = np.array([numbers.setdefault(pair, len(numbers)) for pair in pairs], np.int64)
        return analyzer.values(starmap(searchable_text, numbers)).take(rows)

    def rows_of(self, field: str) -> range:
        """The values that belong to a field."""
        number = self._field_numbers.get(field, -1)
        return range(*self.fields.searchsorted(np.array([number, number + 1], np.int32)).tolist())

    def holders(self, field: str, rows: Array) -> Array:
        """The documents, in order, that have any of these values in this field."""
        own = self.rows_of(field)
        rows = rows[(rows >= own.start) & (rows < own.stop)]
        return tally(self.by_value[spans(self.value_bounds[rows], self.value_bounds[rows + 1])])[0]

    def among(self, field: str, wanted: Sequence[str]) -> Array:
        """The field's values that equal one of these, in any letter case."""
        own, keys = self.rows_of(field), np.array(sorted(map(value_key, wanted)), np.uint64)
        return own.start + np.flatnonzero(among(self.keys[own.start : own.stop], keys))

    def counts(self, documents: Array) -> tuple[Array, Array]:
        """The values that these documents have, in order, and how many of them have each."""
        rows = documents.astype(self.documents.dtype)
        places = spans(self.documents.searchsorted(rows), self.documents.searchsorted(rows + 1))
        return tally(self.values[places])

    def within(self, field: str, query: tree.Range) -> Array:
        """The field's values that lie in a range."""
        own = self.rows_of(field)
        if isinstance(query.low, str) or isinstance(query.high, str):
            return own.start + self._comparable(field).expand(query)
        numbers = self.numbers[own.start : own.stop]
        inside = ~np.isnan(numbers)
        if query.low is not None:
            inside &= numbers >= query.low if query.with_low else numbers > query.low
        if query.high is not None:
            inside &= numbers <= query.high if query.with_high else numbers < query.high
        return own.start + np.flatnonzero(inside)

    def _comparable(self, field: str) -> Vocabulary:
        if field not in self._comparables:
            texts = [as_text(self.texts[row]).encode() for row in self.rows_of(field)]
            self._comparables[field] = Vocabulary(Strings.of(texts))
        return self._comparables[field]

    @cached_property
    def _comparables(self) -> dict[str, Vocabulary]:
        return {}

    @cached_property
    def _field_numbers(self) -> dict[str, int]:
        return {self.names[number]: number for number in range(len(self.names))}


def _numbered(texts: list[str]) -> tuple[list[str], Array]:
    """The distinct texts in order, and the place among them of each given text."""
    distinct = sorted(set(texts))
    places = dict(zip(distinct, range(len(distinct)), strict=True))
    return distinct, np.fromiter(map(places.__getitem__, texts), np.int64, len(texts))
