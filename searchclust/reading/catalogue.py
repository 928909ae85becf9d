"""Papers from the values that a library export gives."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from xml.etree.ElementTree import Element

from searchclust.document import Document
from searchclust.errors import InputError
from searchclust.reading.column_names import ROLES
from searchclust.reading.layout import Layout
from searchclust.reading.markup import elements, texts
from searchclust.reading.reader import Paper
from searchclust.reading.source import Source
from searchclust.reading.values import doi_of, line_of

_BY_ROLE = Layout([*ROLES], {}, kind=Paper)


def papers(source: Source, records: Iterable[tuple[str, Mapping[str, Any]]]) -> Iterator[Document]:
    """A paper for each place in a file and its values. A file with no record is an error."""
    found = False
    for place, values in records:
        found = True
        yield from paper(source, place, values)
    if not (found or source.skipped) and source.head.strip():
        raise InputError("no record of its format was found in it")


def xml_papers(source: Source, tag: str, paths: Mapping[str, list[str]]) -> Iterator[Document]:
    """A paper for each element. A field's value is at the first of its `paths` that has one."""

    def values(record: Element) -> dict[str, list[str]]:
        found = {field: (texts(record, path) for path in each) for field, each in paths.items()}
        return {field: next(filter(None, groups), []) for field, groups in found.items()}

    with source.open_text() as stream:
        records = enumerate(elements(stream, tag), 1)
        yield from papers(source, ((f"record {n}", values(record)) for n, record in records))


def paper(source: Source, place: str, values: Mapping[str, Any]) -> Iterator[Document]:
    """The paper with these values, unless it is reported as empty.

    Values are named by role, each a string or a list of them. Others are kept as fields,
    except that `last_page` is joined to `pages`.
    """
    values = dict(values)
    first, last = line_of(values.get("pages")), line_of(values.pop("last_page", ""))
    values["pages"] = f"{first}-{last}" if first and last and last != first else first
    values["doi"] = doi_of(values.get("doi"))
    record = {
        name: value[0] if name not in ROLES and isinstance(value, list) and not value[1:] else value
        for name, value in values.items()
        if value
    }
    made = _BY_ROLE.document(record)
    if made.title or made.text:
        yield made
    else:
        source.skip(place, "no title or abstract")
