"""Makes a ledger for an index that has none: it was lost, or version 0.1 wrote the index."""

import os
from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from searchclust.backend import Writer
from searchclust.document import Document
from searchclust.reading import spool
from searchclust.reading.parsing import Choices, Outcome
from searchclust.reading.records import Kind, RecordRef
from searchclust.reading.report import Report
from searchclust.reading.walk import PIPED, Stamp
from searchclust.sync.ledger import FileEntry, Ledger, Root, save_note

Content = TypeVar("Content")


# The two JSON notes of version 0.1, as far as they are needed: "files" maps keys to `_OldFile`s.
class _OldFile(msgspec.Struct, array_like=True):
    name: str
    route: str
    stamp: tuple[int, ...]
    digest: str
    options: str | None  # None if the file could not be read to its end
    bad_records: int = 0


class _OldCopy(msgspec.Struct, array_like=True):
    """A paper's record in one file. It has its `record` only if it was merged with others."""

    source: str
    id: str
    doi: Any
    title: Any
    text: Any
    year: Any
    names: Any
    datestamp: Any
    record: Document | None


class _OldWork(msgspec.Struct, array_like=True):
    copies: list[_OldCopy]
    id: str


class _OldPapers(msgspec.Struct):
    works: list[_OldWork] = []
    withdrawn: dict[str, list[dict[str, str]]] = {}


def recover(writer: Writer, report: Report) -> Ledger:
    """A ledger of the stored documents that came from files. None of the files is current.

    Only the files that version 0.1 listed get a `name`. Anyone who adds a document can set its
    `source`, so that alone is no reason to read a file.
    """
    ledger = Ledger()
    for key, old in _take_note(writer, "files", dict[str, _OldFile], {}).items():
        reader, columns = msgspec.json.decode(old.options or "[null, {}]")
        entry = FileEntry(name=old.name, digest=old.digest, choices=Choices(columns, reader or ""))
        entry.stamp = Stamp(*old.stamp) if old.stamp else None
        if old.options is not None and not old.bad_records:
            entry.digest_in_0_1 = old.digest
        base = old.route.removesuffix(os.sep + old.name.replace("/", os.sep))
        if base != old.route and not old.name.startswith("."):
            entry.names = {base: old.name}
            ledger.roots[base] = Root(base, base)
        ledger.files[key] = entry

    def add(key: str, record: Document, kind: Kind, document_id: str, *, save: bool) -> None:
        ref = RecordRef.of(record, kind)
        ref.file, ref.document_id = key, document_id
        ref.saved = spool.encode(msgspec.structs.replace(record, source=None)) if save else b""
        ledger.files.setdefault(key, FileEntry()).records.append(ref)

    papers = _take_note(writer, "papers", _OldPapers, _OldPapers())
    works = {work.id: work.copies for work in papers.works}
    for document in writer.before.documents():
        if document.source and document.id not in works:
            add(document.source, document, Kind.PLAIN, document.id, save=False)
        elif document.source:
            for copy in works[document.id]:
                record = msgspec.structs.replace(copy.record or document, id=copy.id)
                add(copy.source, record, Kind.PAPER, document.id, save=bool(copy.record))
    for key, withdrawals in papers.withdrawn.items():
        for withdrawal in withdrawals:
            record = Document(withdrawal["id"], fields={"datestamp": withdrawal["datestamp"]})
            add(key, record, Kind.WITHDRAWAL, "", save=True)
    if not any(entry.name for entry in ledger.files.values()) and ledger.files.keys() - {PIPED}:
        report.note("The index's list of files was lost, and was rebuilt without earlier options.")
    return ledger


def without_removed(
    refs: list[RecordRef], stored: list[RecordRef], outcome: Outcome
) -> list[RecordRef]:
    """The records of a file that 0.1 read, without those that the user has since removed by id.

    The file is unchanged, and the index still has the `stored` records of it. Version 0.1 kept no
    list of removals, so the others count as removed only if both versions read the file alike.
    """
    ids = {ref.id for ref in stored}
    if not (ids <= {ref.id for ref in refs} and (ids or outcome.is_one_document)):
        return refs

    def stays(ref: RecordRef) -> bool:
        # Version 0.1 itself lost records that repeat an id, such as "7#2", and older versions.
        return ref.id in ids or ref.id.rpartition("#")[0] in ids or ref.has_versions

    return list(filter(stays, refs))


def _take_note(writer: Writer, name: str, kind: type[Content], empty: Content) -> Content:
    """An old note's content. The note is emptied, so that it is never taken for current."""
    content = writer.before.note(name) or b""
    save_note(writer, name, b"")
    with suppress(msgspec.DecodeError, UnicodeDecodeError):
        return msgspec.json.decode(content, type=kind)
    return empty
