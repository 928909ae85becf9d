"""Named arrays in one file that is written once, mapped, and checked as it is used.

Layout: the arrays, each aligned to 64 bytes; a JSON directory; its length; its checksum.
"""

import mmap
import struct
import sys
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import msgspec
import numpy as np
from xxhash import xxh3_64_intdigest

from searchclust.arrays import Array
from searchclust.errors import DamagedIndexError
from searchclust.text import FORM
from searchclust_index.whoosh.durable import sync_file

_TRAILER = struct.Struct("<QQ")
_LARGE = 4_000_000  # bytes
Model = TypeVar("Model")


class _Entry(msgspec.Struct, array_like=True):
    kind: str
    shape: tuple[int, ...]
    start: int
    end: int
    checksum: int


def write_arrays(path: Path, content: Mapping[str, Any]) -> None:
    """Store arrays, and dataclasses of arrays, durably."""
    directory = {}
    with path.open("xb") as file:
        for name, array in _flattened(content).items():
            array = np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
            data, start = array.reshape(-1).view(np.uint8).data, file.tell()
            file.write(data)
            kind = "form" if array.dtype == FORM else array.dtype.str
            directory[name] = _Entry(kind, array.shape, start, file.tell(), xxh3_64_intdigest(data))
            file.write(bytes(-file.tell() % 64))
        listing = msgspec.json.encode(directory)
        file.write(listing + _TRAILER.pack(len(listing), xxh3_64_intdigest(listing)))
        sync_file(file)


class ArrayFile:
    """Stays readable after a later commit deletes the file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as file:
            try:
                self._data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
                size, checksum = _TRAILER.unpack(self._data[-_TRAILER.size :])
                listing = self._verified(self._data[: -_TRAILER.size][-size:], checksum)
                self._directory = msgspec.json.decode(listing, type=dict[str, _Entry])
            except (ValueError, struct.error):
                raise self.damaged() from None

    @property
    def size(self) -> int:
        return len(self._data)

    def length(self, name: str) -> int:
        """An array's length, without the cost of verifying it."""
        return self._directory[name].shape[0]

    def array(self, name: str, *, verify: bool = True) -> Array:
        try:
            entry = self._directory[name]
            data = self._data[entry.start : entry.end]
            if verify:
                self._verified(data, entry.checksum)
                self._release(entry)
            kind = FORM if entry.kind == "form" else np.dtype(entry.kind)
            return np.frombuffer(data, kind).reshape(entry.shape)
        except (KeyError, TypeError, ValueError):
            raise self.damaged() from None

    def load(self, name: str, model: type[Model]) -> Model:
        """A dataclass of arrays, as it was given to `write_arrays`."""
        kinds = get_type_hints(model)
        parts = {f.name: (f"{name}.{f.name}", kinds[f.name]) for f in fields(model)}  # type: ignore[arg-type]
        return model(
            **{
                field: self.load(path, kind) if _is_model(kind) else self.array(path)
                for field, (path, kind) in parts.items()
            }
        )

    def _release(self, entry: _Entry) -> None:
        """Verifying touches every page of an array, but only those in use should count as ours."""
        if entry.end - entry.start > _LARGE and isinstance(self._data.obj, mmap.mmap):
            start = entry.start - entry.start % mmap.PAGESIZE
            if sys.platform != "win32":
                self._data.obj.madvise(mmap.MADV_DONTNEED, start, entry.end - start)

    def _verified(self, data: memoryview, checksum: int) -> memoryview:
        if xxh3_64_intdigest(data) != checksum:
            raise self.damaged()
        return data

    def damaged(self) -> DamagedIndexError:
        cause = f"{self.path.name} is not as it was written"
        return DamagedIndexError(f"The index in {self.path.parent} is damaged: {cause}.")


def _is_model(kind: object) -> bool:
    return isinstance(kind, type) and is_dataclass(kind)


def _flattened(content: Mapping[str, Any]) -> dict[str, Array]:
    flat: dict[str, Array] = {}
    for name, value in content.items():
        if is_dataclass(value):
            flat |= _flattened({f"{name}.{f.name}": getattr(value, f.name) for f in fields(value)})
        else:
            flat[name] = value
    return flat
