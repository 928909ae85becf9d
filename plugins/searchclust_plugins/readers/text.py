"""Plain text: a document a file."""

from collections.abc import Iterator

from searchclust import Document, hookimpl
from searchclust.reading import Reader, Source


def read(source: Source) -> Iterator[Document]:
    if text := source.text().strip():
        yield source.document("", text)


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("text", read, (".txt", ".text", ".rst"), "Plain text, a document a file")]
