"""Answers questions about an index's files from its ledger."""

from contextlib import suppress
from pathlib import Path

from searchclust.backend import Snapshot
from searchclust.document import Document
from searchclust.reading.merging import Group, describe_merge
from searchclust.reading.report import Merge
from searchclust.reading.walk import Stamp
from searchclust.sync.ledger import Ledger
from searchclust.sync.update import stored_documents


def original_file(snapshot: Snapshot, document: Document) -> Path | None:
    """The file that is this document and nothing else, if it is still as it was indexed.

    Whoever adds a document can set its `source`, so only the ledger is trusted.
    """
    if not document.source:
        return None
    stamps = snapshot.memo.get(_one_document_files, lambda: _one_document_files(snapshot))
    stamp, path = stamps.get((document.source, document.id)), Path(document.source)
    with suppress(OSError):
        if stamp and stamp == Stamp.of(path) and path.resolve() == path:
            return path
    return None


def merges(snapshot: Snapshot) -> list[Merge]:
    """The documents of an index that were made of several records."""
    groups: dict[str, Group] = {}
    for ref in (Ledger.load(snapshot) or Ledger()).records():
        groups.setdefault(ref.document_id, []).append(ref)
    ids = [id_ for id_, group in groups.items() if id_ and len(group) > 1]
    documents = stored_documents(snapshot, ids)
    return [describe_merge(d.id, d.title, groups[d.id]) for d in documents if d.source]


def _one_document_files(snapshot: Snapshot) -> dict[tuple[str, str], Stamp | None]:
    """The stamp of each file that is one document, by its key and that document's id."""
    return {
        (key, ref.document_id): entry.stamp
        for key, entry in (Ledger.load(snapshot) or Ledger()).files.items()
        if entry.is_one_document and entry.is_current
        for ref in entry.records
    }
