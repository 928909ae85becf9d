"""Gives documents their ids in an index, so that none replaces another file's."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from searchclust.backend import Snapshot
from searchclust.document import Document
from searchclust.reading import Report
from searchclust.reading.files import id_choices
from searchclust.reading.spool import Spool, Ticket

_BATCH_DOCUMENTS = 1000
_BATCH_CHARACTERS = 10_000_000


class Placing:
    """`taken` are the ids given out so far. `stale` ones are to be deleted unless taken."""

    def __init__(self, before: Snapshot, spool: Spool, report: Report) -> None:
        self.taken: set[str] = set()
        self.stale: set[str] = set()
        self._before = before
        self._is_empty = not before.size
        self._spool = spool
        self._report = report
        self._deferred: list[Ticket] = []

    def stored(self, ids: Sequence[str]) -> dict[str, Document]:
        """The documents that the index held under these ids."""
        if self._is_empty or not ids:
            return {}
        return {document.id: document for document in self._before.fetch(ids).documents}

    def place_or_defer(self, documents: Iterable[Document]) -> Iterator[Document]:
        """The documents to write. One whose id is held waits, as the holder may yet go."""
        for batch in batches(documents):
            holders = self.stored([document.id for document in batch])
            for document in batch:
                holder = holders.get(document.id)
                if not self._is_free(document.id, document, holder):
                    self._deferred.append(self._spool.put(document))
                elif self._take(document, holder):
                    yield document

    def place_deferred(self) -> Iterator[Document]:
        for batch in batches(map(self._spool.get, self._deferred)):
            yield from (document for document, is_new in self.place(batch) if is_new)

    def place(self, batch: Sequence[Document]) -> list[tuple[Document, bool]]:
        """Each document under the first id that is free, and whether it must be written."""
        placed: dict[int, tuple[Document, bool]] = {}
        choices = {at: id_choices(document) for at, document in enumerate(batch)}
        while choices:
            wanted = {at: next(ids) for at, ids in choices.items()}
            holders = self.stored(list(dict.fromkeys(wanted.values())))
            for at, id_ in wanted.items():
                if self._is_free(id_, batch[at], holders.get(id_)):
                    document = replace(batch[at], id=id_)
                    placed[at] = document, self._take(document, holders.get(id_))
                    del choices[at]
        return [placed[at] for at in range(len(batch))]

    def _is_free(self, id_: str, document: Document, holder: Document | None) -> bool:
        if id_ in self.taken:
            return False
        return holder is None or holder.source == document.source or id_ in self.stale

    def _take(self, document: Document, holder: Document | None) -> bool:
        self.taken.add(document.id)
        if holder is None:
            self._report.added += 1
        elif holder != document:
            self._report.updated += 1
        return holder != document


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    characters = 0
    for document in documents:
        batch.append(document)
        characters += len(document.text)
        if len(batch) == _BATCH_DOCUMENTS or characters > _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
