"""What an index remembers of the files that it was made from."""

from collections.abc import Iterable
from contextlib import suppress

import msgspec

from searchclust.backend import Snapshot, Writer
from searchclust.errors import StorageError
from searchclust.reading.parsing import NO_CHOICES, Choices
from searchclust.reading.records import RecordRef
from searchclust.reading.walk import Stamp

NOTE = "ledger"
VERSION = 2


class Root(msgspec.Struct, array_like=True):
    """A path that the user gave, and the options that files found there later will get.

    `real` is where it led, and `base` is the real folder that its files' names start from. The
    identities of the two, and the base's path `from_index`, help to recognise it after a move.
    """

    real: str
    base: str
    identity: str = ""
    base_identity: str = ""
    from_index: str = ""
    choices: Choices = NO_CHOICES
    follows_links: bool = False

    @property
    def is_folder(self) -> bool:
        return self.real == self.base


class FileEntry(msgspec.Struct, array_like=True):
    """A file as it was last read.

    `names` has its name under each root that leads to it. The first of them gives its `name` and
    `folder`. Unless it `is_current`, it is read again even if it has not changed. See `Job` for
    `allows_secrets`, and `Outcome` for `is_one_document`.
    """

    names: dict[str, str] = {}
    name: str = ""
    folder: str = ""
    stamp: Stamp | None = None
    digest: str = ""
    choices: Choices = NO_CHOICES
    allows_secrets: bool = False
    is_current: bool = False
    is_one_document: bool = False
    bad_records: int = 0
    records: list[RecordRef] = []
    digest_in_0_1: str = ""
    """Its digest when version 0.1 read all of it, until this version has read it."""


class _Versioned(msgspec.Struct):
    version: int


class Ledger(_Versioned):
    """`roots` are by their absolute paths, and `files` by their keys, which are real paths."""

    version: int = VERSION
    merges_records: bool = True
    roots: dict[str, Root] = {}
    files: dict[str, FileEntry] = {}

    @classmethod
    def load(cls, snapshot: Snapshot) -> "Ledger | None":
        """The stored ledger, unless there is none or it is damaged."""
        content = snapshot.note(NOTE) or b""
        with suppress(msgspec.DecodeError, UnicodeDecodeError):
            if msgspec.msgpack.decode(content, type=_Versioned).version > VERSION:
                raise StorageError("A newer searchclust has indexed files here. Upgrade to go on.")
            ledger = msgspec.msgpack.decode(content, type=cls)
            for key, entry in ledger.files.items():
                for ref in entry.records:
                    ref.file = key
            return ledger
        return None

    def records(self) -> list[RecordRef]:
        """Every record, in the order of the files' paths."""
        return [ref for key in sorted(self.files) for ref in self.files[key].records]

    def forget(self, refs: Iterable[RecordRef]) -> None:
        gone = set(refs)
        for entry in map(self.files.__getitem__, {ref.file for ref in gone}):
            entry.records = [ref for ref in entry.records if ref not in gone]

    def save(self, writer: Writer) -> None:
        """Store the ledger. This ends its use, as it clears what only a run needs."""
        used = {root for entry in self.files.values() for root in entry.names}
        self.roots = {path: root for path, root in self.roots.items() if path in used}
        for entry in self.files.values():
            for ref in entry.records:
                ref.file, ref.span = "", None
        save_note(writer, NOTE, msgspec.msgpack.encode(self))


def save_note(writer: Writer, name: str, content: bytes) -> None:
    """Store some bytes with the index, unless it has them, so that an idle run writes nothing."""
    if content != (writer.before.note(name) or b""):
        writer.set_note(name, content)
