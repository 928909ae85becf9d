"""The index's folder: Whoosh's table of contents and lock, made durable and safe to read.

A commit is the rename of a new table of contents. Ours carries a `Manifest` and a checksum after
Whoosh's own bytes, so segments, settings and the learned model change in that one step.
"""

import io
import os
import pickle
import re
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from whoosh.filedb.filestore import RamStorage
from whoosh.filedb.structfile import StructFile
from whoosh.index import TOC
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from searchclust.errors import BusyIndexError, DamagedIndexError, StorageError
from searchclust_index.manifest import FORMAT, Manifest, new_name
from searchclust_index.whoosh.arrayfile import ArrayFile, write_arrays
from searchclust_index.whoosh.codec import INDEX_NAME, SCHEMA, ArraySegment
from searchclust_index.whoosh.durable import sync_file, sync_folder

LOCK_WAIT = 30  # seconds
SHELF = "saved"  # the sub-folder that outlasts every commit

_LOCK = f"{INDEX_NAME}_WRITELOCK"
_HOLDER = f"{INDEX_NAME}_WRITER"  # names the process that holds the lock
_TOC = re.compile(rf"_{INDEX_NAME}_(\d+)\.toc")
_OURS = re.compile(
    rf"{_TOC.pattern}(\.new)?|({INDEX_NAME}|learned|note|cache_[0-9a-f]{{16}})_[0-9a-f]{{16}}\.arr"
)
_TRAILER = struct.Struct("<IQQ")  # format, length of the manifest, checksum of all before it
Name = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{16}\Z")]
_Entry = tuple[Name, int, list[Annotated[int, msgspec.Meta(ge=0)]]]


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
        leftovers = (_LOCK, _HOLDER, f"{self.toc(0).name}.new", ".DS_Store", SHELF)
        return sorted(file.name for file in self.path.iterdir() if file.name not in leftovers)

    def has_segments(self) -> bool:
        return any(_OURS.fullmatch(name) for name in self.strangers())

    def read(self, generation: int) -> tuple[Manifest, list[ArraySegment]]:
        data = self.toc(generation).read_bytes()
        try:
            number, size, checksum = _TRAILER.unpack(data[-_TRAILER.size :])
            if xxh3_64_intdigest(data[:-8]) != checksum:
                raise ValueError("it has changed, or another program wrote it")
            if number > FORMAT:
                raise StorageError(
                    f"The index in {self.path} has format {number}, and this searchclust reads up "
                    f"to {FORMAT}. Upgrade searchclust."
                )
            manifest = msgspec.json.decode(data[: -_TRAILER.size][-size:], type=Manifest)
            # These become parts of paths, so they must not lead out of the folder.
            names = [manifest.version, *filter(None, [manifest.learned]), *manifest.notes.values()]
            msgspec.convert(names, list[Name])
            return manifest, _read_segments(data, generation)
        except StorageError:
            raise
        except Exception as error:  # a pickle can fail in any way
            raise self.damaged(f"its table of contents is unreadable ({error})") from None

    def commit(self, generation: int, manifest: Manifest, segments: Sequence[ArraySegment]) -> None:
        final, ours = self.toc(generation), msgspec.json.encode(manifest)
        trailer = _TRAILER.pack(manifest.format, len(ours), 0)[:-8]
        data = _whoosh_toc(generation, segments) + ours + trailer
        draft = final.with_name(f"{final.name}.new")
        draft.unlink(missing_ok=True)
        with draft.open("xb") as file:
            file.write(data + xxh3_64_intdigest(data).to_bytes(8, "little"))
            sync_file(file)
        sync_folder(self.path)  # the new files' names, before anything points at them
        draft.replace(final)
        sync_folder(self.path)

    def cached(self, version: str, name: str, compute: Callable[[], bytes]) -> bytes:
        """What `compute` gives, kept until the next commit if the folder can be written to."""
        path = self.file(f"cache_{version}", xxh3_64_hexdigest(name.encode()))
        with suppress(OSError, DamagedIndexError):
            return ArrayFile(path).array("content").tobytes()
        content, draft = compute(), self.file(f"cache_{new_name()}", new_name())
        try:
            write_arrays(draft, {"content": np.frombuffer(content, np.uint8)})
            draft.replace(path)
        except OSError:
            with suppress(OSError):
                draft.unlink()
        return content

    def tidy(self) -> None:
        """Delete those of our files that the latest commit does not use. Needs the lock."""
        generation = self.generation()
        if generation is None:
            return
        manifest, segments = self.read(generation)
        used = {self.toc(generation), self.file("learned", manifest.learned or "")}
        used |= {self.file(INDEX_NAME, segment.segid) for segment in segments}
        used |= {self.file("note", name) for name in manifest.notes.values()}
        used |= set(self.path.glob(f"cache_{manifest.version}_*"))
        for file in self.path.iterdir():
            if _OURS.fullmatch(file.name) and file not in used:
                with suppress(OSError):  # Windows keeps a file that a reader has open
                    file.unlink()

    @contextmanager
    def locked(self) -> Iterator[None]:
        import filelock  # slow to import, and searches never need it

        holder = self.path / _HOLDER
        for name in _LOCK, _HOLDER:
            if (self.path / name).is_symlink():  # writing through it would harm another file
                raise self.damaged(f"{name} is a link")
        lock = filelock.FileLock(self.path / _LOCK)
        try:
            lock.acquire(timeout=LOCK_WAIT, poll_interval=0.02)
        except filelock.Timeout:
            who = "Another process"
            with suppress(OSError, ValueError):
                who = f"Process {int(holder.read_bytes())}"
            raise BusyIndexError(f"{who} is writing to the index in {self.path}.") from None
        try:
            with suppress(OSError):  # on a full disk, a write may be what frees room
                holder.write_text(str(os.getpid()))
            yield
        finally:
            with suppress(OSError):
                holder.unlink()
            lock.release()

    def damaged(self, cause: str) -> DamagedIndexError:
        return DamagedIndexError(f"The index in {self.path} is damaged: {cause}.")


def _whoosh_toc(generation: int, segments: Sequence[ArraySegment]) -> bytes:
    memory = RamStorage()
    TOC(SCHEMA, list(segments), generation).write(memory, INDEX_NAME)
    return bytes(*memory.files.values())


def _read_segments(data: bytes, generation: int) -> list[ArraySegment]:
    segments = []
    # Given a schema, Whoosh skips the pickled one.
    for entry in TOC.read(_Guarded(data), INDEX_NAME, generation, SCHEMA).segments:
        name, size, deleted = msgspec.convert([entry.segid, entry.size, entry.deleted], _Entry)
        if max(deleted, default=-1) >= size:
            raise ValueError("it deletes a document that is not there")
        segments.append(ArraySegment(name, size, deleted))
    return segments


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) != (ArraySegment.__module__, ArraySegment.__name__):
            raise pickle.UnpicklingError(f"it names {module}.{name}")
        return type(name, (), {})  # a stand-in, since a pickle can also alter the class it gets


class _Guarded(StructFile):  # type: ignore[misc]
    """A table of contents, and the storage that Whoosh opens it from, behind an allow-list."""

    def __init__(self, data: bytes) -> None:
        super().__init__(io.BytesIO(data))

    def open_file(self, name: str) -> "_Guarded":
        return self

    def read_pickle(self) -> Any:
        return _Unpickler(self.file).load()
