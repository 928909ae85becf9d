"""JSON Lines: a record a line."""

from collections.abc import Iterator

from searchclust import Document, hookimpl
from searchclust.reading import Reader, Source
from searchclust.reading.objects import line_documents
from searchclust_plugins.readers import json


def read(source: Source) -> Iterator[Document]:
    return json.read(source) if json.is_one_value(source.head) else line_documents(source)


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("jsonl", read, (".jsonl", ".ndjson"), "JSON Lines")]
