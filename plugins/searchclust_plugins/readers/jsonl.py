"""JSON Lines: a record a line."""

from collections.abc import Iterator
from typing import Any

from searchclust import Document, hookimpl
from searchclust.errors import SearchclustError
from searchclust.reading import Reader, Source
from searchclust.reading.objects import object_documents, parse_json


def read(source: Source) -> Iterator[Document]:
    return object_documents(source, _values(source), "line")


def is_json_lines(head: str) -> bool:
    """Whether the first line is an object by itself, and another follows it."""
    first, _, rest = head.strip().partition("\n")
    return first.startswith("{") and first.rstrip().endswith("}") and rest.lstrip().startswith("{")


def _values(source: Source) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(source.lines(), 1):
        try:
            if not line.isspace():
                yield number, parse_json(line)
        except SearchclustError as error:
            source.skip(f"line {number}", str(error))


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("jsonl", read, (".jsonl", ".ndjson"), "JSON Lines", is_json_lines)]
