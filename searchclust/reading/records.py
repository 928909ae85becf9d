"""A small stand-in for each record, by which those that may be one document are found."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum

import msgspec
from xxhash import xxh3_64_intdigest

from searchclust.document import Document
from searchclust.reading.papers import is_telling, title_key
from searchclust.reading.spool import Span

_ID_PREFIX = re.compile(r".*[:/]", re.DOTALL)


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
    keys: tuple[int, ...]
    """Hashes of what it may have in common with other records of the same document."""
    has_versions: bool
    """Whether it may replace or withdraw other records with its id."""
    document_id: str = ""
    """The document that it is part of. One that is outdated or withdrawn has none."""
    saved: bytes = b""
    """Its content, if that document does not hold it as it is."""
    # The rest are set only during a run.
    file: str = ""
    span: Span | None = None

    @classmethod
    def of(cls, record: Document, kind: Kind) -> "RecordRef":
        title, text, fields = _hash(record.title), _hash(record.text), record.fields
        # An index may put a path before an id, and an export of that index keeps it.
        keys = [_hash(f"{_ID_PREFIX.sub('', record.id, 1)} {title} {text}")]
        if kind is Kind.PAPER or ("file" not in fields and ("year" in fields or "doi" in fields)):
            keys += map(_hash, paper_keys(record))
        has_versions = kind is Kind.WITHDRAWAL or (kind is Kind.PAPER and "datestamp" in fields)
        return cls(record.id, kind, title, text, tuple(keys), has_versions)


def paper_keys(record: Document) -> list[str]:
    """Its DOI, and its title. A short title recurs, so the year goes with it."""
    title = title_key(record.title)
    if title and not is_telling(title):
        title += "".join(record.values("year"))
    doi = "".join(record.values("doi")).lower() if "doi" in record.fields else ""
    return [key for key in (doi, title) if key]


def related_sets(
    records: Sequence[RecordRef], changed: Iterable[RecordRef]
) -> Iterator[list[RecordRef]]:
    """The sets of `records` that are linked, by shared keys, to one that was added or removed.

    Only records of one set can affect each other. Each set keeps the order of `records`.
    """
    changed = list(changed)
    versioned = {record.id for record in (*records, *changed) if record.has_versions}

    def links(record: RecordRef) -> tuple[int | str, ...]:
        return (*record.keys, record.id) if record.id in versioned else record.keys

    holders: dict[int | str, list[int]] = {}
    for position, record in enumerate(records):
        for key in links(record):
            holders.setdefault(key, []).append(position)
    for start in changed:
        found: set[int] = set()
        waiting = list(links(start))
        while waiting:
            for position in holders.pop(waiting.pop(), ()):
                if position not in found:
                    found.add(position)
                    waiting += links(records[position])
        if found:
            yield [records[position] for position in sorted(found)]


def _hash(text: str) -> int:
    return xxh3_64_intdigest(text.encode(errors="replace")) if text else 0
