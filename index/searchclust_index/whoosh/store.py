"""An index in a folder: opening it, following its commits, and taking turns to write."""

import shutil
import tempfile
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from searchclust import Registry
from searchclust.errors import DamagedIndexError, NotFoundError, StorageError
from searchclust_index.manifest import FORMAT, Manifest
from searchclust_index.whoosh.durable import sync_folder
from searchclust_index.whoosh.folder import SHELF, IndexFolder
from searchclust_index.whoosh.shelf import FolderShelf
from searchclust_index.whoosh.snapshot import FolderSnapshot
from searchclust_index.whoosh.writer import FolderWriter


class FolderStore:
    def __init__(self, location: str, create: bool, plugins: Registry) -> None:
        self._plugins = plugins
        self._folder = IndexFolder(Path(location).expanduser().absolute())
        self.shelf = FolderShelf(self._folder.path / SHELF)
        self._latest: tuple[object, FolderSnapshot] | None = None
        self._opening, self._closed = threading.Lock(), False
        with self._reported("open"):
            if create and not self._exists():
                self._create()
            if not self._exists():
                raise NotFoundError(f"There is no index in {self._folder.path}.")
        self.snapshot()

    def snapshot(self) -> FolderSnapshot:
        stored = self._stored()
        if stored.manifest.format == FORMAT:
            return stored
        return stored.memo.get("migrated", lambda: self._migrated(stored))

    def _migrated(self, old: FolderSnapshot) -> FolderSnapshot:
        """Any write brings an index of an earlier format up to date."""
        try:
            with self.writer():
                pass
        except DamagedIndexError:
            return old  # its intact documents can still be exported
        except StorageError:  # the folder is read-only, full or busy
            return self._temporary_copy(old)
        return self._stored()

    def _temporary_copy(self, old: FolderSnapshot) -> FolderSnapshot:
        place = tempfile.mkdtemp(prefix="searchclust-")
        weakref.finalize(old, shutil.rmtree, place, ignore_errors=True)
        copy = FolderStore(place, True, self._plugins)
        with copy.writer() as writer:
            writer.configure(old.settings, rebuild=True)
            writer.add(old.documents())
            for name in old.manifest.notes:
                if (content := old.note(name)) is not None:
                    writer.set_note(name, content)
        snapshot = copy.snapshot()
        snapshot.location = old.location
        return snapshot

    def _stored(self) -> FolderSnapshot:
        """The latest commit, in whichever format it is."""
        if self._closed:
            raise StorageError(f"The index in {self._folder.path} has been closed.")
        with self._reported("read"), self._opening:
            while True:
                generation = self._folder.generation()
                if generation is None:
                    raise self._folder.damaged("its table of contents is missing")
                try:
                    return self._at(generation)
                except FileNotFoundError as error:
                    if generation == self._folder.generation():  # else a commit came between
                        raise self._folder.damaged(
                            f"{Path(error.filename).name} is missing"
                        ) from None

    @contextmanager
    def writer(self) -> Iterator[FolderWriter]:
        with self._reported("write to"), self._folder.locked():
            self._folder.tidy()  # a killed writer's files may be what fills the disk
            try:
                if (before := self._stored()).manifest.format < FORMAT:
                    # A commit is all or nothing, so a kill leaves the old index as it was.
                    migration = FolderWriter(before)
                    migration.configure(before.settings, rebuild=True)
                    migration.commit()
                writer = FolderWriter(self._stored())
                yield writer
                writer.commit()
            finally:
                with suppress(OSError):
                    self._folder.tidy()

    def close(self) -> None:
        self._closed, self._latest = True, None

    def _at(self, generation: int) -> FolderSnapshot:
        status = self._folder.toc(generation).stat()
        identity = generation, status.st_ino, status.st_mtime_ns  # the folder may be a new one
        if not self._latest or self._latest[0] != identity:
            known = {p.name: p.segment for p in self._latest[1].opened} if self._latest else {}
            self._latest = identity, FolderSnapshot(self._folder, generation, known, self._plugins)
        return self._latest[1]

    def _exists(self) -> bool:
        if not self._folder.path.is_dir():
            return False
        if self._folder.has_segments() and self._folder.generation() is None:
            raise self._folder.damaged("its table of contents is missing")
        return self._folder.generation() is not None

    def _create(self) -> None:
        folder = self._folder
        if folder.path.is_file():
            raise StorageError(f"{folder.path} is a file. Name a folder for the index.")
        folder.path.mkdir(parents=True, exist_ok=True)
        if (strangers := folder.strangers()) and not self._exists():
            raise StorageError(
                f"{folder.path} holds other files, such as {strangers[0]}. "
                "Name a new or empty folder for the index."
            )
        with folder.locked():
            if not self._exists():
                folder.commit(0, Manifest.first(), [])
                sync_folder(folder.path.parent)

    @contextmanager
    def _reported(self, action: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = error.strerror or error
            raise StorageError(
                f"Cannot {action} the index in {self._folder.path}: {cause}."
            ) from error
