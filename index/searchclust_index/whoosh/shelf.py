"""A shelf as a sub-folder of the index, with a file for each key and a lock of its own."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from xxhash import xxh3_128_hexdigest

from searchclust.errors import BusyIndexError, StorageError
from searchclust_index.whoosh.durable import sync_file, sync_folder
from searchclust_index.whoosh.folder import LOCK_WAIT

_LOCK, _DRAFT = ".lock", ".draft"


class FolderShelf:
    """A write is the rename of a whole new file, so readers need no lock."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def keys(self) -> list[str]:
        with self._reported("read"), suppress(FileNotFoundError):
            return [file.name for file in self._path.iterdir() if "." not in file.name]
        return []

    def read(self, key: str) -> tuple[bytes, str] | None:
        with self._reported("read"), suppress(FileNotFoundError):
            content = (self._path / key).read_bytes()
            return content, xxh3_128_hexdigest(content)
        return None

    def write(self, key: str, content: bytes | None, version: str | None) -> bool:
        with self._reported("write to"), self._locked():
            stored, draft = self.read(key), self._path / _DRAFT
            if (stored[1] if stored else None) != version:
                return False
            draft.unlink(missing_ok=True)  # a killed writer's
            if content is None:
                (self._path / key).unlink(missing_ok=True)
            else:
                with draft.open("xb") as file:
                    file.write(content)
                    sync_file(file)
                draft.replace(self._path / key)
            sync_folder(self._path)
            return True

    @contextmanager
    def _locked(self) -> Iterator[None]:
        import filelock  # slow to import, and readers never need it

        if not self._path.is_dir():
            self._path.mkdir(exist_ok=True)
            sync_folder(self._path.parent)
        if (self._path / _LOCK).is_symlink():  # locking through it would empty another file
            raise StorageError(f"{self._path / _LOCK} is a link. Delete it.")
        try:
            with filelock.FileLock(self._path / _LOCK).acquire(LOCK_WAIT, poll_interval=0.005):
                yield
        except filelock.Timeout:
            raise BusyIndexError(f"Another process is writing to {self._path}.") from None

    @contextmanager
    def _reported(self, action: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StorageError(
                f"Cannot {action} {self._path}: {error.strerror or error}."
            ) from error
