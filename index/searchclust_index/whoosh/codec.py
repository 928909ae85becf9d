"""Whoosh's view of our segments: enough to search for words and to read stored fields.

The table of contents names `ArraySegment`: do not move it.
"""

from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from whoosh import fields
from whoosh.analysis import LowercaseFilter, RegexTokenizer
from whoosh.codec import base
from whoosh.matching import ListMatcher
from whoosh.reading import TermInfo, TermNotFound
from whoosh.util.numeric import byte_to_length, length_to_byte

from searchclust.arrays import Array, locate
from searchclust.query.tree import ID, SECTION_FIELDS
from searchclust.text import SECTIONS, term_keys
from searchclust_index.records import decode_document
from searchclust_index.whoosh.arrayfile import ArrayFile
from searchclust_index.whoosh.postings import Found
from searchclust_index.whoosh.segment import Segment

INDEX_NAME = "MAIN"

_WORDS = RegexTokenizer(r"\w+") | LowercaseFilter()  # `_Terms` does the stemming
SCHEMA = fields.Schema(
    id=fields.STORED,
    url=fields.STORED,
    fields=fields.STORED,
    **{name: fields.TEXT(_WORDS, phrase=False, stored=True) for name in SECTION_FIELDS},
)


class ArraySegment(base.Segment):  # type: ignore[misc]
    """A segment's entry in the table of contents: its name, size and deleted rows, in order."""

    def __init__(self, segid: str, size: int, deleted: list[int]) -> None:
        self.indexname, self.segid, self.size, self.deleted = INDEX_NAME, segid, size, deleted

    def codec(self) -> "ArrayCodec":
        return ArrayCodec()

    def doc_count_all(self) -> int:
        return self.size

    def deleted_count(self) -> int:
        return len(self.deleted)

    def deleted_docs(self) -> Iterator[int]:
        return iter(self.deleted)

    def is_deleted(self, docnum: int) -> bool:
        place = bisect_left(self.deleted, docnum)
        return self.deleted[place : place + 1] == [docnum]


class ArrayCodec(base.Codec):  # type: ignore[misc]
    """Only reads. `FolderWriter` writes whole segments at a time."""

    def terms_reader(self, storage: Any, entry: ArraySegment) -> "_Terms":
        return _Terms(_opened(storage, entry))

    def per_document_reader(self, storage: Any, entry: ArraySegment) -> "_Documents":
        return _Documents(_opened(storage, entry), entry)


def _opened(storage: Any, entry: ArraySegment) -> Segment:
    return Segment(ArrayFile(Path(storage.folder, entry.make_filename(".arr"))))


class _Terms(base.TermsReader):  # type: ignore[misc]
    """Terms are stored as hashes, so they can be looked up but not listed."""

    def __init__(self, segment: Segment) -> None:
        self._segment = segment

    def __contains__(self, term: tuple[str, bytes]) -> bool:
        return term[0] in SECTION_FIELDS and len(self._find(*term)[0]) > 0

    def indexed_field_names(self) -> list[str]:
        return list(SECTION_FIELDS)

    def term_info(self, fieldname: str, text: bytes) -> Any:
        rows, counts = self._find(fieldname, text)
        if not len(rows):
            raise KeyError(text)
        lengths = _lengths(self._segment, fieldname)[rows]
        extremes = lengths.min(), lengths.max(), counts.max(), rows[0], rows[-1]
        return TermInfo(int(counts.sum()), len(rows), *map(int, extremes))

    def matcher(self, fieldname: str, text: bytes, format_: Any, scorer: Any = None) -> Any:
        if (fieldname, text) not in self:
            raise TermNotFound(f"No term {fieldname}:{text!r}")
        rows, counts = (column.tolist() for column in self._find(fieldname, text))
        return _Matcher(rows, counts, format=format_, scorer=scorer, term=(fieldname, text))

    def _find(self, fieldname: str, text: bytes) -> Found:
        terms = self._segment.terms
        keys = term_keys([text.decode()], self._segment.corpus.language_codes)
        places, found = locate(terms.keys, keys)
        sections, counts = terms.union(places[found])
        own = sections % SECTIONS == SECTION_FIELDS[fieldname]
        return sections[own] // SECTIONS, counts[own]


class _Matcher(ListMatcher):  # type: ignore[misc]
    """Whoosh loses hits if it may skip parts of a list by their quality."""

    def supports_block_quality(self) -> bool:
        return False

    def max_quality(self) -> float:
        return float("inf")


class _Documents(base.PerDocumentReader):  # type: ignore[misc]
    def __init__(self, segment: Segment, entry: ArraySegment) -> None:
        self._segment = segment
        self.doc_count, self.doc_count_all = entry.doc_count, entry.doc_count_all
        self.has_deletions, self.is_deleted = entry.has_deletions, entry.is_deleted
        self.deleted_docs = entry.deleted_docs

    def stored_fields(self, docnum: int) -> dict[str, Any]:
        document = decode_document(self._segment.records[docnum])
        own = {name: getattr(document, name) for name in (ID, "title", "text", "url", "fields")}
        return own | {"keywords": document.values("keywords")}

    def doc_field_length(self, docnum: int, fieldname: str, default: int = 0) -> int:
        length = int(_lengths(self._segment, fieldname)[docnum])
        return int(byte_to_length(length_to_byte(length))) or default

    def field_length(self, fieldname: str) -> int:
        return int(_lengths(self._segment, fieldname).sum())


def _lengths(segment: Segment, fieldname: str) -> Array:
    return segment.lengths[SECTION_FIELDS[fieldname] :: SECTIONS]
