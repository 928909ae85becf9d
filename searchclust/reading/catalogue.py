"""Papers from the values that a library export gives."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar
from xml.etree.ElementTree import Element

from searchclust.document import Document
from searchclust.errors import InputError
from searchclust.reading.column_names import ROLES
from searchclust.reading.layout import Layout
from searchclust.reading.markup import elements, texts
from searchclust.reading.reader import Paper
from searchclust.reading.source import Source
from searchclust.reading.values import (
    doi_of,
    isbns_of,
    issns_of,
    line_of,
    names_of,
    prose_of,
    text_of,
)

Finder = Callable[[Element], list[str]]
Paths = Mapping[str, Sequence[str | Finder]]
"""For each field, where it may be below a record: ElementTree paths, or functions."""
_Record = TypeVar("_Record")
_GATHERED = ("keywords", "notes", "doi", "isbn", "standard_number")
_BOOKKEEPING = re.compile(
    r"(?i)(export date|cited by|times cited|correspondence address|funding (details|text)|coden"
    r"|references|conference code|accession number|copyright|last updated|publisher|pmid)"
    r"[\w ]{0,40}(:| - )"
)
"""Databases write such notes, which do not say what a paper is about."""
_BY_ROLE = Layout([*ROLES], {}, kind=Paper)


def papers(source: Source, records: Iterable[tuple[str, Mapping[str, Any]]]) -> Iterator[Document]:
    """A paper for each place in a file and its values. A file with no record is an error."""
    for place, values in require_records(source, records):
        yield from paper(source, place, values)


def require_records(source: Source, records: Iterable[_Record]) -> Iterator[_Record]:
    """The same records. If a file that is not blank has none, it is of another format."""
    found = False
    for record in records:
        found = True
        yield record
    if not (found or source.skipped) and source.head.strip():
        raise InputError("no record of its format was found in it")


def xml_papers(source: Source, tag: str, paths: Paths) -> Iterator[Document]:
    """A paper for each element of this name."""
    records = source_elements(source, tag)
    return papers(source, ((place, xml_values(record, paths)) for place, record in records))


def source_elements(source: Source, *tags: str) -> Iterator[tuple[str, Element]]:
    """The outermost elements of these names in an XML file, each with its place."""
    with source.open_text() as stream:
        for number, record in enumerate(elements(stream, *tags), 1):
            yield f"record {number}", record


def xml_values(record: Element, paths: Paths) -> dict[str, list[str]]:
    """A field's values are at the first of its paths that has any; keywords are at all of them."""
    return {
        field: gather(field, (texts(record, p) if isinstance(p, str) else p(record) for p in each))
        for field, each in paths.items()
    }


def gather(field: str, groups: Iterable[list[str]]) -> list[str]:
    """A field's values, given those at each place where it may be."""
    if field in _GATHERED:
        return [value for group in groups for value in group]
    return next(filter(None, groups), [])


def joined(path: str, *parts: str, separator: str = ", ") -> Finder:
    """A path to values that are kept in parts, such as a family name and a given name."""

    def find(record: Element) -> list[str]:
        wholes = (
            separator.join(filter(None, (" ".join(texts(whole, part)) for part in parts)))
            for whole in record.iterfind(path)
        )
        return list(filter(None, wholes))

    return find


def attributes(path: str, name: str) -> Finder:
    """A path to values that are kept in an attribute."""
    return lambda record: [value for found in record.iterfind(path) if (value := found.get(name))]


def paper(source: Source, place: str, values: Mapping[str, Any]) -> Iterator[Document]:
    """The paper with these values, unless it is reported as empty.

    Values are named by role, each a string or a list of them. Others are kept as fields, except
    that `last_page` is joined to `pages`, `standard_number` becomes `isbn` or `issn`, and
    `group_authors`, a list of organisations, are added to the authors. A list of `notes` is also
    the text of a paper that has no other.
    """
    values = dict(values)
    if notes := [note for each in values.pop("notes", ()) if (note := line_of(prose_of(each)))]:
        values["notes"] = notes
        if not text_of(values.get("text")):
            values["text"] = "\n".join(note for note in notes if not _BOOKKEEPING.match(note))
    first, last = line_of(values.get("pages")), line_of(values.pop("last_page", ""))
    values["pages"] = f"{first}-{last}" if first and last and last != first else first
    links = text_of(values.get("url")).split()
    values["doi"] = doi_of(values.get("doi")) or doi_of([to for to in links if "doi.org/" in to])
    if numbers := values.pop("standard_number", None):
        found = {"isbn": isbns_of(numbers), "issn": issns_of(numbers)}
        values |= found if any(found.values()) else {"number": numbers}
    if groups := values.get("group_authors"):
        people = names_of(values.get("authors"))
        values["authors"] = people + [group for group in groups if group not in people]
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
