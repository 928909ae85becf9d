"""Documents by id, and the files that they came from."""

from contextlib import suppress
from pathlib import Path

from searchclust.document import Document
from searchclust.errors import NotFoundError
from searchclust.sync.ledger import Entry, Ledger, load_note
from searchclust.web.served import ServedSnapshot


def require_document(latest: ServedSnapshot, id: str) -> Document:
    if document := latest.index.get(id):
        return document
    raise NotFoundError(f"The index has no document {id!r}.")


def original_file(latest: ServedSnapshot, document: Document) -> Path | None:
    """The file that is this document and nothing else, if it is still as it was indexed.

    Whoever adds a document can set its `source`, so only the list of indexed files is trusted.
    """
    if not document.source:
        return None
    snapshot, path = latest.snapshot(), Path(document.source)
    files = latest.remember(
        Ledger, lambda: load_note(snapshot, Ledger.NOTE, dict[str, Entry], dict), lambda _: 0
    )
    entry = files.get(document.source)
    # A document that is a whole file is named after it; a record in a file is not.
    if not entry or not (document.id == entry.name or path.as_posix().endswith(f"/{document.id}")):
        return None
    if entry.has_papers or entry.bad_records or snapshot.ids_from(str(path)) != [document.id]:
        return None
    with suppress(OSError):
        status = path.lstat()
        stamp = status.st_size, status.st_mtime_ns, status.st_ctime_ns
        if entry.stamp == stamp and path.resolve() == path:
            return path
    return None
