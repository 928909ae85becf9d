"""The index's folder: Whoosh's table of contents and lock, made durable and safe to read.

A commit is the rename of a new table of contents. Ours carries a `Manifest` and a checksum after
Whoosh's own bytes, so segments, settings and the learned model change in that one step.
"""

import io
import os
import pickle
import re
import secrets
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

import msgspec
from whoosh import fields
from whoosh.filedb.filestore import RamStorage
from whoosh.filedb.structfile import StructFile
from whoosh.index import TOC
from whoosh.util.filelock import FileLock, try_for
from xxhash import xxh3_64_intdigest

from searchclust.errors import BusyIndexError, DamagedIndexError, StorageError
from searchclust.settings import Settings
from searchclust_index.whoosh.codec import INDEX_NAME, ArraySegment

FORMAT = 1
LOCK_WAIT = 30  # seconds

_SCHEMA = fields.Schema(
    id=fields.ID(stored=True), title=fields.TEXT, text=fields.TEXT, keywords=fields.TEXT
)
_LOCK = f"{INDEX_NAME}_WRITELOCK"
_TOC = re.compile(rf"_{INDEX_NAME}_(\d+)\.toc")
_OURS = re.compile(rf"{_TOC.pattern}(\.new)?|({INDEX_NAME}|learned|note|cache)_[0-9a-f]{{16}}\.arr")
_TRAILER = struct.Struct("<IQQ")  # format, length of the manifest, checksum of all before it
Name = Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{16}$")]


class Manifest(msgspec.Struct):
    """What a commit holds besides segments."""

    version: Name
    settings: Settings
    analyzer: str
    notes: dict[str, Name] = {}
    learned: Name | None = None
    learned_at: int = 0  # documents in the index then
    changes: int = 0  # documents added or deleted since


def new_name() -> str:
    return secrets.token_hex(8)


class IndexFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def file(self, kind: str, name: str) -> Path:
        return self.path / f"{kind}_{name}.arr"

    def generation(self) -> int | None:
        """That of the latest commit."""
        matches = map(_TOC.fullmatch, os.listdir(self.path))  # noqa: PTH208 (on every search)
        return max((int(match[1]) for match in matches if match), default=None)

    def toc(self, generation: int) -> Path:
        return self.path / f"_{INDEX_NAME}_{generation}.toc"

    def strangers(self) -> list[str]:
        """Files that a creation cut short cannot have left."""
        leftovers = (_LOCK, f"{self.toc(0).name}.new", ".DS_Store")
        return sorted(file.name for file in self.path.iterdir() if file.name not in leftovers)

    def has_segments(self) -> bool:
        return any(_OURS.fullmatch(name) for name in self.strangers())

    def read(self, generation: int) -> tuple[Manifest, list[ArraySegment]]:
        data = self.toc(generation).read_bytes()
        try:
            number, size, checksum = _TRAILER.unpack(data[-_TRAILER.size :])
            if xxh3_64_intdigest(data[:-8]) != checksum:
                raise ValueError("wrong checksum")
            if number > FORMAT:
                raise StorageError(
                    f"The index in {self.path} has format {number}, and this searchclust reads up "
                    f"to {FORMAT}. Upgrade searchclust."
                )
            manifest = msgspec.json.decode(data[: -_TRAILER.size][-size:], type=Manifest)
            # Given a schema, Whoosh skips the pickled one.
            segments = TOC.read(_Guarded(data), INDEX_NAME, generation, _SCHEMA).segments
            for segment in segments:
                msgspec.convert([segment.segid, segment.size, segment.deleted], _SegmentState)
        except StorageError:
            raise
        except Exception as error:  # a pickle can fail in any way
            raise self.damaged(f"its table of contents is unreadable ({error})") from None
        return manifest, segments

    def commit(self, generation: int, manifest: Manifest, segments: Sequence[ArraySegment]) -> None:
        memory, final = RamStorage(), self.toc(generation)
        TOC(_SCHEMA, list(segments), generation).write(memory, INDEX_NAME)
        ours = msgspec.json.encode(manifest)
        data = memory.files[final.name] + ours + _TRAILER.pack(FORMAT, len(ours), 0)[:-8]
        draft = final.with_name(f"{final.name}.new")
        with draft.open("wb") as file:
            file.write(data + xxh3_64_intdigest(data).to_bytes(8, "little"))
            file.flush()
            os.fsync(file.fileno())
        sync_folder(self.path)  # the new files' names, before anything points at them
        draft.replace(final)
        sync_folder(self.path)

    def tidy(self) -> None:
        """Delete those of our files that the latest commit does not use. Needs the lock."""
        generation = self.generation()
        if generation is None:
            return
        manifest, segments = self.read(generation)
        used = {self.toc(generation), self.file("learned", manifest.learned or "")}
        used |= {self.file(INDEX_NAME, segment.segid) for segment in segments}
        used |= {self.file("note", name) for name in manifest.notes.values()}
        for file in self.path.iterdir():
            if _OURS.fullmatch(file.name) and file not in used:
                with suppress(OSError):  # Windows keeps a file that a reader has open
                    file.unlink()

    @contextmanager
    def locked(self) -> Iterator[None]:
        lock = FileLock(str(self.path / _LOCK))
        if not try_for(lock.acquire, timeout=LOCK_WAIT, delay=0.02):
            holder = (self.path / _LOCK).read_text(errors="replace").strip() or "unknown"
            raise BusyIndexError(f"Process {holder} is writing to the index in {self.path}.")
        try:
            os.write(lock.fd, f"{os.getpid():<10}".encode())
            yield
        finally:
            lock.release()

    def damaged(self, cause: str) -> DamagedIndexError:
        return DamagedIndexError(f"The index in {self.path} is damaged: {cause}.")


def sync_folder(path: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


_SegmentState = tuple[Name, int, list[int]]


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) != (ArraySegment.__module__, ArraySegment.__name__):
            raise pickle.UnpicklingError(f"it names {module}.{name}")
        return ArraySegment


class _Guarded(StructFile):  # type: ignore[misc]
    """A table of contents, and the storage that Whoosh opens it from, behind an allow-list."""

    def __init__(self, data: bytes) -> None:
        super().__init__(io.BytesIO(data))

    def open_file(self, name: str) -> "_Guarded":
        return self

    def read_pickle(self) -> Any:
        return _Unpickler(self.file).load()
