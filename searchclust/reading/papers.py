"""Recognises one paper in several exports, and makes one document of its records."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence

import msgspec
from xxhash import xxh3_64_hexdigest

from searchclust.document import Document
from searchclust.reading.reader import Withdrawn
from searchclust.reading.spool import Spool, Ticket

_NO_RECORD = msgspec.Raw(b"null")
_TELLING_TITLE_BYTES = 30
"""Shorter titles, such as "Editorial", recur, so their authors must agree as well."""


class Copy(msgspec.Struct, array_like=True):
    """One file's record of a paper. `title` and `text` are hashes, and `names` are authors' words.

    A copy that was read in this run has a `ticket`. An older one has its `record` if it was
    merged with others, and otherwise it is in the index as it is.
    """

    source: str
    id: str
    doi: str
    title: str
    text: str
    year: str
    names: list[str]
    datestamp: str
    record: msgspec.Raw = _NO_RECORD
    ticket: Ticket | None = None

    @classmethod
    def of(cls, record: Document, ticket: Ticket) -> Copy:
        title = "".join(_words(re.sub(r"</?\w+>", "", record.title))).encode()
        names = (
            _words(" ".join(record.values("authors"))) if len(title) < _TELLING_TITLE_BYTES else []
        )
        doi, year, datestamp = ("".join(record.values(key)) for key in ("doi", "year", "datestamp"))
        return cls(
            record.source or "",
            record.id,
            doi.lower(),
            _hash(title),
            _hash(record.text.encode()),
            year,
            [name for name in names if len(name) > 1],
            datestamp,
            ticket=ticket,
        )

    def clues(self) -> list[str]:
        """What it can be found by, the surest first."""
        dated = self.title + self.year if self.title and self.year else ""
        return [key for key in (self.doi, dated) if key]

    def agrees_with(self, other: Copy) -> bool:
        """Whether nothing shows that two records are of different papers."""
        if self.source == other.source:
            if not other.ticket:  # an earlier version, about to be replaced
                return True
            # A database lists a paper once, while chapters may share a DOI and columns a title.
            same_text = self.text == other.text or not (self.text and other.text)
            return (
                bool(self.doi) and (self.doi, self.title) == (other.doi, other.title) and same_text
            )
        if self.doi and other.doi:
            return self.doi == other.doi
        return not (self.names and other.names and set(self.names).isdisjoint(other.names))


class Work(msgspec.Struct, array_like=True):
    """A paper and its copies. `id` and `source` are those of its document in the index."""

    copies: list[Copy]
    id: str = ""
    source: str = ""
    changed: bool = False


class Papers:
    """Gathers records by paper. Only their keys stay in memory."""

    def __init__(self, spool: Spool, works: Sequence[Work] = ()) -> None:
        self.works = list(works)
        self._spool = spool
        self._by_key: dict[str, list[Work]] = {}
        for work in self.works:
            for copy in work.copies:
                self._register(copy, work)

    def add(self, record: Document) -> None:
        copy = Copy.of(record, self._spool.put(record))
        work = next(self._matching(copy), None)
        if work is None:
            self.works.append(work := Work([]))
        earlier = [c for c in work.copies if c.source == copy.source and not c.ticket]
        if earlier:
            work.copies[work.copies.index(earlier[0])] = copy
        else:
            work.copies.append(copy)
        work.changed = True
        self._register(copy, work)

    def settle(self, outdated: set[str], withdrawn: Sequence[Withdrawn]) -> list[Work]:
        """Drop withdrawn copies and the old ones of `outdated` files. Gives what has changed."""
        deleted = {word.id: word.datestamp for word in sorted(withdrawn, key=lambda w: w.datestamp)}
        for work in self.works:
            kept = [
                copy
                for copy in work.copies
                if (copy.ticket or copy.source not in outdated)
                and not (copy.id in deleted and copy.datestamp <= deleted[copy.id])
            ]
            work.changed |= len(kept) < len(work.copies)
            work.copies = kept
        return [work for work in self.works if work.changed]

    def freeze(self, work: Work, stored: Document | None) -> None:
        """Make a work ready to be saved, once its document is in the index."""
        if stored is None:  # then a copy that only the index held is lost
            work.copies = [c for c in work.copies if c.ticket or c.record != _NO_RECORD]
        for copy in work.copies:
            record = self._record(copy, stored) if len(work.copies) > 1 else None
            copy.record, copy.ticket = msgspec.Raw(msgspec.json.encode(record)), None
        work.changed = False

    def merge(self, work: Work, stored: Document | None = None) -> Document | None:
        """The document of a paper. `stored` is the one that the index has."""
        records = [record for copy in work.copies if (record := self._record(copy, stored))]
        if not records:
            return None
        first = records[0]
        fields = dict(first.fields)
        for record in records[1:]:
            keywords = [*fields.get("keywords", ()), *record.values("keywords")]
            fields = record.fields | fields
            if keywords:
                fields["keywords"] = list({word.casefold(): word for word in keywords}.values())
        title = next((record.title for record in records if record.title), "")
        text = max((record.text for record in records), key=len)
        url = next((record.url for record in records if record.url), None)
        return Document(first.id, title, text, url, fields, first.source)

    def _record(self, copy: Copy, stored: Document | None) -> Document | None:
        if copy.ticket:
            return self._spool.get(copy.ticket)
        return msgspec.json.decode(copy.record, type=Document | None) or stored

    def _matching(self, copy: Copy) -> Iterator[Work]:
        for key in copy.clues():
            # Bounded, since a catalogue may hold one title and year thousands of times.
            found = self._by_key.get(key, [])[-100:]
            alike = [work for work in found if all(map(copy.agrees_with, work.copies))]
            yield from sorted(alike, key=lambda w: all(c.title != copy.title for c in w.copies))

    def _register(self, copy: Copy, work: Work) -> None:
        for key in copy.clues():
            works = self._by_key.setdefault(key, [])
            if not works or works[-1] is not work:
                works.append(work)


def count_merged(works: Sequence[Work]) -> int:
    """How many of the records that were read in this run joined another."""
    return sum(
        min(len(work.copies) - 1, sum(copy.ticket is not None for copy in work.copies))
        for work in works
        if work.copies
    )


def _hash(text: bytes) -> str:
    return xxh3_64_hexdigest(text) if text else ""


def _words(text: str) -> list[str]:
    """Words without case or accents. "C++" and "C#" stay apart from "C"."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return re.findall(r"[^\W_]+[+#]*", plain.replace("&", " and "))
