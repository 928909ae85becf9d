"""Plain text: a document a line."""

from collections.abc import Iterator

from searchclust import Document, hookimpl
from searchclust.reading import Reader, Source


def read(source: Source) -> Iterator[Document]:
    return (Document(text=text) for line in source.lines() if (text := line.strip()))


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("lines", read, (), "Plain text, a document a line")]
