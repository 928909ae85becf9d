"""Applies the corrections and deletions that a catalogue sends for its records."""

from collections import deque
from collections.abc import Mapping

from searchclust.reading.papers import Evidence, same_authors, same_text
from searchclust.reading.records import Kind, RecordRef
from searchclust.reading.source import suffix_of

_COMPARED_VERSIONS = 50
"""A record is compared with this many of the newest that have its id."""
_LONG_ID = 7
"""An id of this many characters, such as PubMed's, is no mere row number."""


def current_versions(records: Mapping[RecordRef, Evidence]) -> list[RecordRef]:
    """The records that nothing later has replaced or withdrawn. Of equals, the last is later."""
    ages = {ref: (records[ref].value("datestamp"), at) for at, ref in enumerate(records)}
    versions: dict[str, deque[RecordRef]] = {}
    for ref in sorted(records, key=ages.__getitem__):
        if ref.has_versions:
            versions.setdefault(ref.id, deque(maxlen=_COMPARED_VERSIONS)).append(ref)

    def replaces(new: RecordRef, old: RecordRef) -> bool:
        new_date, old_date = ages[new][0], ages[old][0]
        a, b = records[new], records[old]
        # A URI names one record everywhere, but two catalogues may use the same number.
        is_same = ":" in new.id or bool(a.title and a.title == b.title)
        if new.kind is Kind.PAPER:
            is_later = old_date and ages[new] > ages[old]
            return bool(is_later and (is_same or _is_retitled(a, b)))
        if not a.title:
            is_same_format = suffix_of(new.file) == suffix_of(old.file)
            is_same = is_same or is_same_format or bool(old_date) or len(new.id) >= _LONG_ID
        return is_same and (not new_date or new_date >= old_date)

    return [
        ref
        for ref in records
        if ref.kind is Kind.PLAIN
        or (ref.kind is Kind.PAPER and not any(replaces(v, ref) for v in versions.get(ref.id, ())))
    ]


def _is_retitled(a: Evidence, b: Evidence) -> bool:
    texts = same_text(a, b)
    return bool(texts or (texts is None and a.year == b.year and same_authors(a, b)))
