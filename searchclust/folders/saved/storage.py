"""Keeps records on an index's shelf, and remembers which of them is published."""

import random
import time
from collections.abc import Callable

from xxhash import xxh3_128_hexdigest

from searchclust.backend import Shelf
from searchclust.errors import (
    BusyIndexError,
    DamagedIndexError,
    EditConflictError,
    InputError,
    NotFoundError,
)
from searchclust.folders.saved.draft import one_line
from searchclust.folders.saved.record import Record, decode, encode

_PREFIX, _PUBLISHED = "folders-", "published"
_PATIENCE = 30  # seconds of trying again while others keep writing first
_PAUSE = 0.05  # at most, between two tries


class Records:
    """A write succeeds only if the record is still as it was read, and is otherwise redone."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf

    def names(self) -> list[str]:
        stored = (self._read(key) for key in self._shelf.keys() if key.startswith(_PREFIX))  # noqa: SIM118
        return sorted((found[0].name for found in stored if found), key=str.casefold)

    def get(self, name: str) -> Record:
        return self._require(name)[0]

    def create(self, record: Record) -> None:
        if not self._shelf.write(_key(record.name), encode(record), None):
            raise EditConflictError(
                f"Folders are already saved as {record.name!r}. Choose another name."
            )

    def update(self, name: str, change: Callable[[Record], Record]) -> Record:
        """Stores what `change` makes of the latest record, which it may be given several times."""
        deadline = None
        while True:
            old, version = self._require(name)
            new = change(old)
            if new is old or self._shelf.write(_key(name), encode(new), version):
                return new
            if time.monotonic() > (deadline := deadline or time.monotonic() + _PATIENCE):
                raise BusyIndexError(f"Others keep changing {name!r}. Nothing was saved.")
            time.sleep(random.uniform(0, _PAUSE))

    def remove(self, name: str, identity: str, seen: int) -> None:
        record, version = self._require(name)
        is_as_seen = (record.identity, record.revision) == (identity, seen)
        if not (is_as_seen and self._shelf.write(_key(name), None, version)):
            raise EditConflictError(f"Someone else has changed {name!r}, so it was not removed.")

    def published(self) -> Record | None:
        key, _, identity = self._pointer()[0].partition(" ")
        found = self._read(key) if key else None
        # Other folders that are later saved under the same name must not become public.
        return found[0] if found and found[0].identity == identity else None

    def is_published(self, record: Record) -> bool:
        return self._pointer()[0] == _pointer_to(record)

    def publish(self, record: Record) -> None:
        while not self._shelf.write(_PUBLISHED, _pointer_to(record).encode(), self._pointer()[1]):
            pass

    def unpublish(self, record: Record) -> None:
        pointer, version = self._pointer()
        if pointer == _pointer_to(record) and not self._shelf.write(_PUBLISHED, None, version):
            self.unpublish(record)

    def _pointer(self) -> tuple[str, str | None]:
        content, version = self._shelf.read(_PUBLISHED) or (b"", None)
        return content.decode(errors="replace"), version

    def _require(self, name: str) -> tuple[Record, str]:
        if not (found := self._read(_key(name))):
            raise NotFoundError(f"No folders are saved as {name!r}.")
        return found

    def _read(self, key: str) -> tuple[Record, str] | None:
        if not (stored := self._shelf.read(key)):
            return None
        try:
            return decode(stored[0]), stored[1]
        except InputError as error:
            raise DamagedIndexError(f"The saved folders in {key} cannot be read. {error}") from None


def _key(name: str) -> str:
    """A name may hold any character, so a digest stands for it in a file's name."""
    return _PREFIX + xxh3_128_hexdigest(one_line(name, "name").encode())


def _pointer_to(record: Record) -> str:
    return f"{_key(record.name)} {record.identity}"
