"""Hashes of files' bytes, which tell an edit from a touch, and find a file that has moved."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from io import FileIO

from xxhash import xxh3_128

from searchclust.lazy import cached_property
from searchclust.reading.walk import PIPED, File, Walk
from searchclust.sync.ledger import FileEntry


class Digests:
    """Hashes the files of a walk when they are asked for. `known` is the ledger before the run."""

    def __init__(self, walk: Walk, known: Mapping[str, FileEntry]) -> None:
        self._walk, self._known = walk, known
        self._by_key: dict[str, str] = {}

    def of(self, file: File) -> str:
        """A file that cannot be opened has none. Reading it will say why."""
        if file.key not in self._by_key:
            self._by_key[file.key], digest = "", xxh3_128()
            with suppress(OSError), FileIO(file.path) as stream:
                while block := stream.read(1 << 16):
                    digest.update(block)
                self._by_key[file.key] = digest.hexdigest()
        return self._by_key[file.key]

    def new_copies(self, entry: FileEntry) -> Sequence[File]:
        """The new files that have the bytes which a known one had."""
        return self._new_files.get(entry.digest, ()) if entry.digest and entry.records else ()

    @cached_property
    def _new_files(self) -> dict[str, list[File]]:
        sizes = {entry.stamp.size for entry in self._known.values() if entry.stamp}
        by_digest: dict[str, list[File]] = {}
        for file in self._walk.files():
            if file.stamp.size in sizes and file.root != PIPED and file.key not in self._known:
                by_digest.setdefault(self.of(file), []).append(file)
        return by_digest
