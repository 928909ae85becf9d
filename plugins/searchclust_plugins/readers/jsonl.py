"""JSON Lines: a record a line."""

from collections.abc import Iterator

from searchclust import hookimpl
from searchclust.reading import Reader, Record, Source
from searchclust_plugins.readers import json


def read(source: Source) -> Iterator[Record]:
    return json.read(source) if json.is_one_value(source.head) else json.read_lines(source)


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("jsonl", read, (".jsonl", ".ndjson"), "JSON Lines")]
