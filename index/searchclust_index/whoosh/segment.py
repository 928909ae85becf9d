"""A batch of documents with everything derived from them, in one file that never changes."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_intdigest

from searchclust.arrays import Array, locate
from searchclust.errors import DamagedIndexError
from searchclust.lazy import cached_property
from searchclust.query import sort_date
from searchclust.text import Analyzer, Corpus, Strings
from searchclust_index.records import decode_document
from searchclust_index.whoosh.arrayfile import ArrayFile, write_arrays
from searchclust_index.whoosh.postings import Positions, Postings, Spellings
from searchclust_index.whoosh.values import Values


def keys_of(ids: Sequence[str]) -> Array:
    """An id that is not valid Unicode gets a key that no stored id has."""
    return np.array([xxh3_64_intdigest(id_.encode(errors="surrogatepass")) for id_ in ids], "u8")


def write_segment(
    path: Path, records: Sequence[bytes], analyzer: Analyzer, corpus: Corpus | None = None
) -> None:
    """Store encoded documents. A merge passes their `corpus`, and so analyses no text again."""
    documents = list(map(decode_document, records))
    corpus = corpus or analyzer.analyse(documents)
    with ThreadPoolExecutor(2) as helpers:  # NumPy sorts on other cores while Python works here
        positions = helpers.submit(Positions.of, corpus)
        spellings = helpers.submit(Spellings.of, corpus)
        terms = helpers.submit(Postings.of, corpus, "term")
        passages = helpers.submit(Postings.of_passages, corpus)
        values = Values.of(documents)
        dates = np.array(list(map(sort_date, documents)), np.int32)
        value_corpus = values.analysed(analyzer)
    id_keys = keys_of([document.id for document in documents])
    write_arrays(
        path,
        {
            "records": Strings.of(records),
            "record_checksums": np.array(list(map(xxh3_64_intdigest, records)), np.uint64),
            "dates": dates,
            "ids": Strings.of([document.id.encode() for document in documents]),
            "id_keys": id_keys,
            "id_order": id_keys.argsort().astype(np.int32),
            "lengths": (np.diff(corpus.bounds) - 1).astype(np.int32),
            "languages": corpus.languages,
            "corpus": corpus,
            "text.terms": terms.result(),
            "text.passages": passages.result(),
            "text.spellings": spellings.result(),
            "text.positions": positions.result(),
            "values": values,
            "value_text.spellings": Spellings.of(value_corpus),
            "value_text.positions": Positions.of(value_corpus),
        },
    )


class Searchable:
    """The inverted lists over the documents' sections, or over the values of their fields."""

    def __init__(self, file: ArrayFile, name: str) -> None:
        self._file, self._name = file, name

    @cached_property
    def spellings(self) -> Spellings:
        return self._file.load(f"{self._name}.spellings", Spellings)

    @cached_property
    def positions(self) -> Positions:
        return self._file.load(f"{self._name}.positions", Positions)


class Segment:
    """Each part is mapped, and its checksum verified, when it is first used."""

    def __init__(self, file: ArrayFile) -> None:
        self.file = file
        self.text = Searchable(self.file, "text")
        self.value_text = Searchable(self.file, "value_text")

    @cached_property
    def records(self) -> Strings:
        return self.file.load("records", Strings)

    @cached_property
    def ids(self) -> Strings:
        return self.file.load("ids", Strings)

    @cached_property
    def id_keys(self) -> Array:
        return self.file.array("id_keys")

    @cached_property
    def lengths(self) -> Array:
        """The exact number of words in each section."""
        return self.file.array("lengths")

    @cached_property
    def languages(self) -> Array:
        return self.file.array("languages")

    @cached_property
    def corpus(self) -> Corpus:
        return self.file.load("corpus", Corpus)

    @cached_property
    def terms(self) -> Postings:
        return self.file.load("text.terms", Postings)

    @cached_property
    def passage_terms(self) -> Postings:
        return self.file.load("text.passages", Postings)

    @cached_property
    def dates(self) -> Array:
        return self.file.array("dates")

    @cached_property
    def values(self) -> Values:
        return self.file.load("values", Values)

    def intact_records(self, rows: Array) -> Iterator[memoryview | None]:
        """These rows' records, with None for any that is damaged."""
        try:
            yield from self.records.views(rows)
        except DamagedIndexError:
            # Each record's own checksum tells which of them the damage spared.
            data, bounds, checksums = (
                self.file.array(name, verify=False)
                for name in ("records.data", "records.bounds", "record_checksums")
            )
            views = Strings(data, bounds).views(rows)
            for view, checksum in zip(views, checksums[rows].tolist(), strict=True):
                yield view if xxh3_64_intdigest(view) == checksum else None

    def rows_of(self, id_keys: Array) -> tuple[Array, Array]:
        """The row of each id, and whether this segment has it at all, deleted or not."""
        order, ordered = self._by_id
        places, found = locate(ordered, id_keys)
        return order[places], found

    @cached_property
    def _by_id(self) -> tuple[Array, Array]:
        order = self.file.array("id_order")
        return order, self.id_keys[order]
