"""A small stand-in for each record, by which those that may be one document are found."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum

import msgspec
from xxhash import xxh3_64_intdigest

from searchclust.document import Document
from searchclust.reading.papers import is_telling, title_key
from searchclust.reading.spool import Span


class Kind(IntEnum):
    PLAIN = 0
    PAPER = 1
    WITHDRAWAL = 2


class RecordRef(msgspec.Struct, array_like=True, omit_defaults=True, eq=False, gc=False):
    """Refers to one record of a file, without holding its content."""

    id: str
    """Its id in the file."""
    kind: Kind
    title: int
    text: int
    """Hashes, or 0 for no title or text."""
    copy_key: int
    doi_key: int
    title_key: int
    """Hashes, or 0, of what it shares with an exact copy and with other records of its paper."""
    has_versions: bool
    """Whether it may replace or withdraw other records with its id."""
    document_id: str = ""
    """The document that it is part of. One that is outdated or withdrawn has none."""
    saved: bytes = b""
    """Its content, if that document does not hold it as it is."""
    # The rest are set only during a run.
    file: str = ""
    """The key of its file."""
    span: Span | None = None
    """Where its content is in the spool. None until it has been read, or loaded from the index."""

    @classmethod
    def of(cls, record: Document, kind: Kind) -> "RecordRef":
        title, text, fields = _hash(record.title), _hash(record.text), record.fields
        # An index may put a path before an id, and an export of that index keeps it.
        copy_key = _hash(f"{record.id.rpartition(':')[2].rpartition('/')[2]} {title} {text}")
        doi = plain_title = ""
        # An export gives a paper back as a plain record, so those may need a paper's keys too.
        if kind is Kind.PAPER or ("file" not in fields and ("year" in fields or "doi" in fields)):
            doi = "".join(record.values("doi")).lower() if "doi" in fields else ""
            plain_title = title_key(record.title)
            if plain_title and not is_telling(plain_title):
                plain_title += "".join(record.values("year"))
        has_versions = kind is Kind.WITHDRAWAL or (kind is Kind.PAPER and "datestamp" in fields)
        return cls(
            record.id, kind, title, text, copy_key, _hash(doi), _hash(plain_title), has_versions
        )


def related_sets(
    records: Sequence[RecordRef], changed: Iterable[RecordRef]
) -> Iterator[list[RecordRef]]:
    """The sets of `records` that are linked, by shared keys, to one that was added or removed.

    Only records of one set can affect each other. Each set keeps the order of `records`.
    """
    changed = list(changed)
    links_of = _linker([*records, *changed])
    links = list(map(links_of, records))
    holders: dict[int | str, list[int]] = {}
    for position, keys in enumerate(links):
        for key in keys:
            holders.setdefault(key, []).append(position)
    for start in changed:
        found: set[int] = set()
        waiting = links_of(start)
        while waiting:
            for position in holders.pop(waiting.pop(), ()):
                if position not in found:
                    found.add(position)
                    waiting += links[position]
        if found:
            yield [records[position] for position in sorted(found)]


def _linker(records: Sequence[RecordRef]) -> Callable[[RecordRef], list[int | str]]:
    """A function that gives those keys of a record that could join it to another.

    A set's records are loaded together, so a title that a table repeats must not link them.
    """
    papers = [record for record in records if record.kind is Kind.PAPER]
    dois = {paper.doi_key for paper in papers} - {0}
    file_by_title = {paper.title_key: paper.file for paper in papers if paper.title_key}
    titles = {r.title_key for r in records if file_by_title.get(r.title_key, r.file) != r.file}
    versioned = {record.id for record in records if record.has_versions}

    def links_of(record: RecordRef) -> list[int | str]:
        links: list[int | str] = [record.copy_key]
        if record.doi_key in dois:
            links.append(record.doi_key)
        if record.title_key in titles:
            links.append(record.title_key)
        if record.id in versioned:
            links.append(record.id)
        return links

    return links_of


def _hash(text: str) -> int:
    return xxh3_64_intdigest(text.encode(errors="replace")) if text else 0
