"""Reads one file with the right reader, and gives each of its records an id."""

import os
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import chain, islice
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from searchclust.document import Document, as_document
from searchclust.errors import InputError, OptionError, SearchclustError
from searchclust.plugin import Reader
from searchclust.reading import secrets, spool
from searchclust.reading.column_names import ROLES
from searchclust.reading.limits import MAX_LISTED_RECORDS
from searchclust.reading.reader import VAGUE_SUFFIXES, Paper, Record, Withdrawn, choose_reader
from searchclust.reading.records import Kind, RecordRef
from searchclust.reading.report import Problem, Report
from searchclust.reading.source import Source, suffix_of
from searchclust.reading.walk import PIPED, File, source_of
from searchclust.registry import Registry

_PIECE_RECORDS = 500
_PIECE_BYTES = 1_000_000
_SETTINGS_SUFFIXES = frozenset([*VAGUE_SUFFIXES, ".text", ".json", ".csv", ".tsv"])
"""Of the formats that are read, programs keep keys and passwords in these."""


class Choices(msgspec.Struct, frozen=True, array_like=True):
    """What the user said of how to read a file: the column for each role, and the reader."""

    columns: dict[str, str] = {}
    reader: str = ""


NO_CHOICES = Choices()


class Job(NamedTuple):
    """A file to read.

    If `choices_are_optional`, it is read without them when they do not fit it. It `allows_secrets`
    if the user gave this file alone, and so wants it read even if it holds keys or passwords.
    """

    file: File
    choices: Choices
    choices_are_optional: bool = False
    allows_secrets: bool = False


class Outcome(msgspec.Struct, array_like=True):
    """How reading a file ended. If it `is_one_document`, that has the file's name for its id."""

    status: Literal["read", "failed", "unknown", "secret"] = "failed"
    choices: Choices = NO_CHOICES
    is_one_document: bool = False
    bad_records: int = 0
    problems: list[Problem] = []
    notes: list[str] = []


class Piece(msgspec.Struct, array_like=True):
    """Some records of a file, and their encoded content. The last piece has the `outcome`."""

    refs: list[RecordRef] = []
    contents: list[bytes] = []
    outcome: Outcome | None = None


class Parser:
    """Reads files with the readers of some plugins."""

    def __init__(self, plugins: Registry) -> None:
        self.plugins = plugins
        self.readers: dict[str, Reader] = plugins.all("readers")
        self._suffixes = set(VAGUE_SUFFIXES).union(*(r.suffixes for r in self.readers.values()))

    def check(self, choices: Choices) -> None:
        for role in choices.columns:
            if role not in ROLES:
                raise OptionError(f"There is no role {role!r}. Choose from {', '.join(ROLES)}.")
        if choices.reader:
            self.plugins.get("readers", choices.reader)

    def accepts(self, file: File, choices: Choices) -> bool:
        """Whether a file is worth opening. One of unknown suffix is, if the user named it."""
        return bool(file.named or choices.reader or suffix_of(file.name) in self._suffixes)

    def parse(self, job: Job) -> Iterator[Piece]:
        """A file's records, in pieces of bounded size. What goes wrong is in the outcome."""
        file, piece, size = job.file, Piece(), 0
        source = Source(Path(file.path), file.name, file.label, job.choices.columns, Report())
        outcome, is_empty = Outcome(choices=job.choices), True
        try:
            for ref, content in self._records(job, source, outcome):
                if len(piece.refs) == _PIECE_RECORDS or size > _PIECE_BYTES:
                    yield piece
                    piece, size = Piece(), 0
                piece.refs.append(ref)
                piece.contents.append(content)
                size, is_empty = size + len(content), False
        except Exception as error:  # parsers and plugins fail in ways of their own
            if job.choices_are_optional and is_empty:
                yield from self.parse(job._replace(choices=NO_CHOICES, choices_are_optional=False))
                return
            source.report.fail(file.label, error)
        if (unlisted := source.skipped - MAX_LISTED_RECORDS) > 0:
            source.report.problems.append(Problem(file.label, f"{unlisted:,} more bad records"))
        outcome.problems, outcome.notes = source.report.problems, source.report.notes
        outcome.bad_records, piece.outcome = source.skipped, outcome
        yield piece

    def _records(
        self, job: Job, source: Source, outcome: Outcome
    ) -> Iterator[tuple[RecordRef, bytes]]:
        if not job.allows_secrets and self._is_secret(job.file, source):
            outcome.status = "secret"
            return
        name = job.choices.reader
        reader = self.plugins.get("readers", name) if name else choose_reader(source, self.readers)
        if not reader:
            if job.file.named:
                raise InputError("its format is not one that a reader knows")
            outcome.status = "unknown"
            return
        documents = _documents(reader.read(source), source)
        # A row of a table could have the file's name for its id, so look at what follows it.
        first = list(islice(documents, 1))
        if first and first[0][0].id == source.name:
            first += islice(documents, 1)
            outcome.is_one_document = len(first) == 1 and not source.skipped
        suffix = source.suffix if source.suffix in reader.suffixes else ""
        type_ = (suffix or next(iter(reader.suffixes), reader.name)).lstrip(".")
        described = (
            (_described(document, job.file, type_, is_one_document=outcome.is_one_document), kind)
            for document, kind in chain(first, documents)
        )
        for number, (document, kind) in enumerate(_identified(described, source), 1):
            try:
                content = spool.encode(document)
            except (TypeError, ValueError, RecursionError, OverflowError) as error:
                source.skip(f"record {number}", f"it cannot be stored: {error}")
                continue
            if job.allows_secrets or not secrets.holds_private_key(content):
                yield RecordRef.of(document, kind), content
            elif outcome.is_one_document:
                outcome.status = "secret"
                return
            else:
                source.skip(f"record {number}", "it holds a private key, so it is left out")
        outcome.status = "read"

    def _is_secret(self, file: File, source: Source) -> bool:
        names = {file.name.rpartition("/")[2], file.key.rpartition(os.sep)[2]}
        if any(map(secrets.is_secret_name, names)):
            return True
        suffix = source.suffix
        may_be_settings = suffix in _SETTINGS_SUFFIXES or suffix not in self._suffixes
        return may_be_settings and secrets.is_secret_file(file.name, source.head)


def day_of(nanoseconds: int) -> str:
    return date.fromtimestamp(nanoseconds // 10**9).isoformat()


def _documents(records: Iterable[Record], source: Source) -> Iterator[tuple[Document, Kind]]:
    """What a reader gave, checked. A withdrawal becomes a document too, so that it can be kept."""
    good = garbled = 0
    for record in records:
        if isinstance(record, Withdrawn):
            fields = {"datestamp": record.datestamp}
            document, kind = Document(record.id, record.title, fields=fields), Kind.WITHDRAWAL
        else:
            try:
                document = as_document(record)
            except SearchclustError as error:
                source.skip(f"record {good + source.skipped + 1}", str(error))
                continue
            kind = Kind.PAPER if isinstance(record, Paper) else Kind.PLAIN
        good += 1
        garbled += "\ufffd" in document.text or "\ufffd" in document.title
        yield document, kind
    if source.skipped and not good:
        raise InputError("none of its records could be read")
    if not good:
        source.note("holds no documents")
    if garbled and not source.is_well_encoded:
        source.note(f"documents with characters that could not be decoded: {garbled:,}")


def _described(document: Document, file: File, type_: str, *, is_one_document: bool) -> Document:
    """A document with the fields of its file, if it is that file or a part such as "mbox#3"."""
    if source_of(file.key) == PIPED:
        # All pipes have one name, so the content must give the id.
        is_named_after_pipe = document.id.partition("#")[0] == file.name
        return replace(document, id=document.content_id()) if is_named_after_pipe else document
    if not (is_one_document or document.id.startswith(f"{file.name}#")):
        return document
    fields = {"type": type_, "folder": file.folder}
    if is_one_document:
        fields |= {"date": day_of(file.stamp.modified), "file": file.key.rpartition(os.sep)[2]}
    missing = {name: v for name, v in fields.items() if v and name not in document.fields}
    return replace(document, fields=document.fields | missing)


def _identified(
    documents: Iterable[tuple[Document, Kind]], source: Source
) -> Iterator[tuple[Document, Kind]]:
    """The documents with ids that are unique in their file, except for versions of one record."""
    seen: dict[str, int] = {}
    repeated = 0
    for document, kind in documents:
        id_ = first = document.id or "".join(document.values("doi")) or document.content_id()
        if not id_.isascii():  # half a surrogate pair could not be stored
            id_ = first = id_.encode(errors="backslashreplace").decode()
        if kind is Kind.PLAIN or "datestamp" not in document.fields:
            while id_ in seen:
                seen[first] += 1
                id_ = f"{first}#{seen[first]}"
            seen[id_] = 1
        repeated += id_ != first and bool(document.id)
        yield (document if id_ == document.id else replace(document, id=id_)), kind
    if repeated:
        source.note(f'ids that repeat an earlier one: {repeated:,}, kept as "ID#2" and so on')
