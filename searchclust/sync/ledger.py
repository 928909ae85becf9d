"""What an index remembers of the files that it was made from."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import TypeVar

import msgspec
from xxhash import xxh3_128

from searchclust.backend import Snapshot
from searchclust.errors import DamagedIndexError
from searchclust.reading.files import Reading
from searchclust.reading.walk import PIPED, File, Walk

Content = TypeVar("Content")


class Entry(msgspec.Struct, array_like=True):
    """A file as it was last read. `options` is None if it could not be read to its end."""

    name: str
    route: str
    stamp: tuple[int, ...] = ()
    digest: str = ""
    options: str | None = None
    bad_records: int = 0
    has_papers: bool = False


@dataclass
class Plan:
    """The files to read, and the keys of those that are gone."""

    changed: list[File] = field(default_factory=list)
    gone: set[str] = field(default_factory=set)


class Ledger:
    """An `Entry` for each file, by its key."""

    NOTE = "files"

    def __init__(self, before: Snapshot, reading: Reading, options: str) -> None:
        self.entries = load_note(before, self.NOTE, dict[str, Entry], dict)
        self.known = set(self.entries)
        self._reading = reading
        self._options = options

    def plan(self, walk: Walk) -> Plan:
        """Compare the files with their entries, and bring the entries up to date."""
        plan = Plan()
        for file in walk.files:
            if entry := self.entries.get(file.key):
                # It keeps its first name, and with that its id, however it is reached now.
                file = replace(file, name=entry.name, named=True)
            try:
                if file.key == PIPED or (self._reading.accepts(file) and self._has_changed(file)):
                    plan.changed.append(file)
            except OSError as error:
                self._reading.report.fail(file.label, error)
        unseen = self.known - {file.key for file in walk.files}
        plan.gone = {key for key in unseen if _was_deleted(self.entries[key], walk)}
        plan.gone |= self._moved(unseen, plan.changed)
        return plan

    def finish(self, file: File) -> bool:
        """Enter the outcome of reading a file. Gives whether what it lacks now can be dropped."""
        entry, bad_records = self.entries.get(file.key), self._reading.finished.get(file.key)
        if entry is None or bad_records is None:
            return False
        # A new bad record may be an earlier document, or the spot where the file was cut off.
        trusted = bad_records <= entry.bad_records
        entry.options, entry.bad_records = self._options, bad_records
        if file.key in self.known and not trusted:
            self._reading.report.note(f"{file.label}: has new bad records, so none was dropped")
        return trusted and file.key in self.known

    def to_note(self, gone: set[str]) -> bytes:
        forgotten = gone | {file.key for file in self._reading.unknown}
        return msgspec.json.encode({k: e for k, e in self.entries.items() if k not in forgotten})

    def _has_changed(self, file: File) -> bool:
        status = file.path.stat()
        stamp = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        entry = self.entries.setdefault(file.key, Entry(file.name, file.route))
        entry.route = file.route
        if entry.stamp != stamp:
            with file.path.open("rb") as stream:
                digest = hashlib.file_digest(stream, xxh3_128).hexdigest()
            entry.options = entry.options if digest == entry.digest else None
            entry.stamp, entry.digest = stamp, digest
        if entry.options != self._options:
            entry.options = None
            return True
        self._reading.report.unchanged += 1
        if entry.bad_records:
            self._reading.report.note(f"{file.label}: bad records as before: {entry.bad_records:,}")
        return False

    def _moved(self, unseen: set[str], changed: list[File]) -> set[str]:
        """Files that are no longer there, and have turned up elsewhere unaltered."""

        def identity(key: str) -> tuple[str, str]:
            return PurePath(key).name, self.entries[key].digest

        arrived = {identity(f.key) for f in changed if f.key != PIPED and f.key not in self.known}
        if not arrived:
            return set()
        return {key for key in unseen if identity(key) in arrived and not os.path.lexists(key)}


def load_note(
    snapshot: Snapshot, name: str, kind: type[Content], empty: Callable[[], Content]
) -> Content:
    content = snapshot.note(name)
    try:
        return msgspec.json.decode(content, type=kind) if content else empty()
    except msgspec.DecodeError as error:
        raise DamagedIndexError(f"The index's list of {name} is damaged: {error}.") from None


def _was_deleted(entry: Entry, walk: Walk) -> bool:
    """Only a folder that was listed shows that: a missing one may be on an unmounted disk."""

    def is_below(tops: list[str]) -> bool:
        return any(f"{entry.route}{os.sep}".startswith(top.rstrip(os.sep) + os.sep) for top in tops)

    return (
        is_below(walk.folders) and not is_below(walk.blocked) and not os.path.lexists(entry.route)
    )
