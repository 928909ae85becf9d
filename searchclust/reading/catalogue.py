"""Papers from the values that a library export gives."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from searchclust.document import Document
from searchclust.errors import InputError
from searchclust.reading.column_names import ROLES
from searchclust.reading.layout import Layout
from searchclust.reading.reader import Paper
from searchclust.reading.source import Source
from searchclust.reading.values import doi_of

_BY_ROLE = Layout([*ROLES, "date"], {})


def papers(source: Source, records: Iterable[tuple[str, Mapping[str, Any]]]) -> Iterator[Document]:
    """A paper for each place in a file and its values. A file with no record is an error."""
    found = False
    for place, values in records:
        found = True
        yield from paper(source, place, values)
    if not (found or source.skipped) and source.head.strip():
        raise InputError("no record of its format was found in it")


def paper(source: Source, place: str, values: Mapping[str, Any]) -> Iterator[Document]:
    """The paper with these values, unless it is reported as empty.

    Values are named by role, each a string or a list of them. Others are kept as fields.
    """
    record = {
        name: value[0] if name not in ROLES and isinstance(value, list) and not value[1:] else value
        for name, value in {**values, "doi": doi_of(values.get("doi"))}.items()
        if value
    }
    made = _BY_ROLE.document(record, Paper)
    if made.title or made.text:
        yield made
    else:
        source.skip(place, "no title or abstract")
