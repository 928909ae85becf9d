"""Documents by id, and the files that they came from."""

from pathlib import Path

from searchclust import sync
from searchclust.document import Document
from searchclust.errors import NotFoundError
from searchclust.web.served import ServedSnapshot


def require_document(latest: ServedSnapshot, id: str) -> Document:
    if document := latest.index.get(id):
        return document
    raise NotFoundError(f"The index has no document {id!r}.")


def original_file(latest: ServedSnapshot, document: Document) -> Path | None:
    """The file that is this document and nothing else, if it is still as it was indexed."""
    return sync.original_file(latest.snapshot(), document)
