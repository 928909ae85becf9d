"""Decides which records are one document, and makes that document without discarding text."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import count, islice, pairwise
from pathlib import PurePath
from typing import Any

from msgspec.structs import replace

from searchclust.document import Document, value_text
from searchclust.reading.papers import (
    Evidence,
    Verdict,
    same_paper,
    same_text,
    words,
)
from searchclust.reading.records import Kind, RecordRef
from searchclust.reading.report import Merge
from searchclust.reading.spool import Spool, decode
from searchclust.reading.versions import current_versions
from searchclust.reading.walk import PIPED, source_of

Group = list[RecordRef]
"""The records of one document, the one that takes precedence first."""

_FILE_FIELDS = ("type", "folder", "date", "file")
_CITATION_FIELDS = ("authors", "year", "venue", "volume", "issue", "pages", "publisher", "doi")
_SINGLE_FIELDS = frozenset([*_FILE_FIELDS, *_CITATION_FIELDS, "genre", "language", "datestamp"])
"""Databases spell the one value of these in different ways. Other fields keep every value."""
_COMPARED_GROUPS = 50
"""A catalogue may hold one title thousands of times, so a record is compared with this many."""
_LONG_SENTENCE = 8
"""From this many words on, a sentence means the same after a heading such as "Methods:"."""
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？\n])")


class _Candidate(Evidence):
    def __init__(self, ref: RecordRef, record: Document) -> None:
        super().__init__(record)
        self.ref = ref
        self.is_paper = ref.kind is Kind.PAPER
        self.is_whole_file = record.fields.get("file") == ref.file.rpartition(os.sep)[2]


def load(ref: RecordRef, spool: Spool) -> Document:
    assert ref.span is not None
    return decode(spool.get(ref.span))


def group_records(related: list[RecordRef], spool: Spool, *, merge: bool) -> list[Group]:
    """The documents that some related records make. Outdated and withdrawn ones are in none.

    The result depends only on the records and their order, and not on when they were read.
    """
    if len(related) == 1:
        return [] if related[0].kind is Kind.WITHDRAWAL else [related]
    loaded = {ref: _Candidate(ref, load(ref, spool)) for ref in related}
    candidates = [loaded[ref] for ref in current_versions(loaded)]
    if not merge:
        return [[candidate.ref] for candidate in candidates]
    # Originals go before what may be an export of them.
    candidates.sort(key=lambda each: not (each.is_paper or each.is_whole_file))
    precedence = {candidate: place for place, candidate in enumerate(candidates)}
    return [
        [member.ref for member in sorted(group, key=precedence.__getitem__)]
        for group in _groups(candidates)
    ]


def combine(records: Sequence[Document]) -> Document:
    """One document with the longest text, and whatever the other records say besides."""
    if len(records) == 1:
        return records[0]
    title = next((record.title for record in records if record.title), "")
    longest = max(records, key=lambda record: len(record.text))
    others = [text for record in records for text in (record.text, record.title)]
    return replace(
        records[0],
        title=title,
        text=_extended(longest.text, title, others),
        url=next((record.url for record in records if record.url), None),
        fields=_combined_fields(records),
        anchors=longest.anchors,
    )


def describe_merge(id_: str, title: str, group: Group) -> Merge:
    return Merge(id_, title, [(source_of(ref.file), ref.id) for ref in group])


def id_choices(ref: RecordRef) -> Iterator[str]:
    """A record's id and then, in case that is taken, the id after more and more of its path."""
    yield ref.id
    parts = PurePath(ref.file).parts if source_of(ref.file) != PIPED else ()
    is_path = "/".join(parts).endswith(f"/{ref.id}")  # the record is the whole file
    # The first part is the root, so no id is an absolute path.
    for depth in range(ref.id.count("/") + 2 if is_path else 1, len(parts)):
        path = "/".join(parts[-depth:])
        yield path if is_path else f"{path}:{ref.id}"
    yield from (f"{ref.id}#{number}" for number in count(2))


def _groups(candidates: list[_Candidate]) -> list[list[_Candidate]]:
    """A record joins a group if it agrees with one member and contradicts none."""
    groups: list[list[_Candidate]] = []
    by_key: dict[int, dict[int, None]] = {}
    # Fuller records go first, so that a bare one cannot link two that have nothing in common.
    for new in sorted(candidates, key=lambda c: (not c.is_paper, not c.doi, not c.text)):
        keys = [key for key in (new.ref.copy_key, new.ref.doi_key, new.ref.title_key) if key]
        nearby = dict.fromkeys(
            number
            for key in keys
            for number in sorted(islice(reversed(by_key.get(key, {})), _COMPARED_GROUPS))
        )
        fitting = [number for number in nearby if _fits(new, groups[number])]
        if not fitting or _is_ambiguous(new, [groups[number] for number in fitting[:2]]):
            fitting = [len(groups)]
            groups.append([])
        groups[fitting[0]].append(new)
        for key in keys if new.is_paper else keys[:1]:
            by_key.setdefault(key, {})[fitting[0]] = None
    return groups


def _fits(new: _Candidate, group: list[_Candidate]) -> bool:
    verdicts = [_same_document(new, member) for member in group[:_COMPARED_GROUPS]]
    return True in verdicts and False not in verdicts


def _is_ambiguous(new: _Candidate, fitting: list[list[_Candidate]]) -> bool:
    """Whether a record fits two different papers, and is a copy of neither."""
    if len(fitting) < 2 or any(_is_copy(new, member) for member in fitting[0]):
        return False
    return same_paper(fitting[0][0], fitting[1][0]) is False


def _same_document(a: _Candidate, b: _Candidate) -> Verdict:
    if a.ref.file == b.ref.file:
        # A database lists a paper once, while chapters may share a DOI and columns a title.
        is_repeat = a.is_paper and b.is_paper and a.doi and (a.doi, a.title) == (b.doi, b.title)
        return bool(is_repeat and same_text(a, b) is not False and same_paper(a, b))
    if _is_copy(a, b):
        return not (a.is_whole_file and b.is_whole_file)
    if a.is_paper and b.is_paper:
        return same_paper(a, b)
    if not (a.is_paper or b.is_paper):
        return False
    # The user's own document is no paper, unless it is one that an index has exported.
    is_export = _same_id(a, b) or (a.ref.title, a.ref.text) == (b.ref.title, b.ref.text)
    return same_paper(a, b) if is_export else None


def _is_copy(a: _Candidate, b: _Candidate) -> bool:
    def fields(record: Document) -> dict[str, Any]:
        ignored = _FILE_FIELDS if "file" in record.fields else ()
        return {name: value for name, value in record.fields.items() if name not in ignored}

    one, other = a.record, b.record
    is_same = (one.title, one.text, one.url) == (other.title, other.text, other.url)
    return is_same and _same_id(a, b) and fields(one) == fields(other)


def _same_id(a: _Candidate, b: _Candidate) -> bool:
    """Equal, but for a path that `id_choices` may have put before one."""
    short, long = sorted([a.ref.id, b.ref.id], key=len)
    return long == short or long.endswith((f":{short}", f"/{short}"))


def _extended(text: str, title: str, others: Sequence[str]) -> str:
    """A text, followed by each sentence of the others that has two words in a row which it lacks.

    The start of a short sentence counts as a word, so "Useful" is kept beside "Not useful".
    """
    if not (others := [other for other in others if not text.startswith(other) and other != title]):
        return text
    known, paragraphs = _word_pairs(text) | _word_pairs(title), [text]

    def is_new(sentence: str) -> bool:
        own = words(sentence)
        return not known.issuperset(pairwise(own if len(own) >= _LONG_SENTENCE else ["", *own]))

    for other in others:
        paragraphs.append(" ".join(map(str.strip, filter(is_new, _SENTENCE_END.split(other)))))
        known |= _word_pairs(other)
    return "\n\n".join(filter(None, paragraphs))


def _word_pairs(text: str) -> set[tuple[str, str]]:
    """Each two words in a row, and each sentence's first word after an empty one."""
    starts = {("", word) for sentence in _SENTENCE_END.split(text) for word in words(sentence)[:1]}
    return starts | set(pairwise(words(text)))


def _combined_fields(records: Sequence[Document]) -> dict[str, Any]:
    combined: dict[str, Any] = {}
    for name in dict.fromkeys(name for record in records for name in record.fields):
        values = [record.fields[name] for record in records if name in record.fields]
        filled = [value for value in values if value not in (None, "", [])] or values
        if name in _SINGLE_FIELDS or all(value == filled[0] for value in filled):
            # A list of authors may be cut short, so the first of the longest is taken.
            combined[name] = max(filled, key=lambda value: len(_as_list(value)))
        else:
            distinct: dict[str, Any] = {}
            for item in (item for value in filled for item in _as_list(value)):
                distinct.setdefault(value_text(item).casefold(), item)
            combined[name] = list(distinct.values())
    return combined


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
