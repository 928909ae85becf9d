"""The papers of an index, so that an export can come or go without the others being read."""

from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from searchclust.backend import Snapshot
from searchclust.document import Document
from searchclust.reading import Paper, Report, Withdrawn
from searchclust.reading.papers import Papers, Work, count_merged
from searchclust.reading.spool import Spool
from searchclust.sync.ledger import load_note
from searchclust.sync.placing import Placing

_BATCH = 500


class _Saved(msgspec.Struct):
    works: list[Work] = []
    withdrawn: dict[str, list[Withdrawn]] = {}
    """By the key of the file that says so."""


class Library:
    """Takes a run's papers, and works out the documents that change."""

    NOTE = "papers"

    def __init__(self, before: Snapshot, spool: Spool) -> None:
        saved = load_note(before, self.NOTE, _Saved, _Saved)
        self._papers = Papers(spool, saved.works)
        self._withdrawn = saved.withdrawn
        self._newly_withdrawn: dict[str, list[Withdrawn]] = {}

    def add(self, record: Paper | Withdrawn, key: str) -> None:
        if isinstance(record, Withdrawn):
            self._newly_withdrawn.setdefault(key, []).append(record)
        else:
            self._papers.add(record)

    def changes(self, outdated: set[str], placing: Placing, report: Report) -> Iterator[Document]:
        """The documents to write, now that the `outdated` files were read again or are gone."""
        kept = {key: words for key, words in self._withdrawn.items() if key not in outdated}
        self._withdrawn = kept | self._newly_withdrawn
        withdrawn = [word for words in self._withdrawn.values() for word in words]
        works = self._papers.settle(outdated, withdrawn)
        report.merged += count_merged(works)
        for start in range(0, len(works), _BATCH):
            yield from self._rewrite(works[start : start + _BATCH], placing)

    def to_note(self) -> bytes:
        works = [work for work in self._papers.works if work.copies]
        return msgspec.json.encode(_Saved(works, self._withdrawn))

    def _rewrite(self, works: list[Work], placing: Placing) -> Iterator[Document]:
        holders = placing.stored([work.id for work in works if work.id])
        living, documents = [], []
        for work in works:
            stored = holders.get(work.id)
            if stored and stored.source == work.source:
                placing.stale.add(work.id)
            else:  # the user has removed or replaced it
                stored = None
            if document := self._papers.merge(work, stored):
                keeps_id = stored and not work.copies[0].ticket
                documents.append(replace(document, id=work.id) if keeps_id else document)
                living.append(work)
            self._papers.freeze(work, stored)
        for work, (document, is_new) in zip(living, placing.place(documents), strict=True):
            work.id, work.source = document.id, document.source or ""
            if is_new:
                yield document
