"""Many short strings in two arrays, which can be stored and mapped as they are."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from searchclust.arrays import Array, offsets, spans
from searchclust.lazy import cached_property


@dataclass(frozen=True)
class Strings:
    """UTF-8 strings, each closed by a zero byte. Only `tolist` needs them to hold none."""

    data: Array
    bounds: Array

    @classmethod
    def of(cls, encoded: Sequence[bytes]) -> "Strings":
        data = np.frombuffer(b"\0".join([*encoded, b""]), np.uint8)
        return cls(data, offsets(np.fromiter(map(len, encoded), np.int64, len(encoded)) + 1))

    @classmethod
    def from_text(cls, text: str) -> "Strings":
        """From strings that are closed by zeros already."""
        data = np.frombuffer(text.encode(), np.uint8)
        return cls(data, np.append(0, np.flatnonzero(data == 0) + 1))

    @classmethod
    def concat(cls, parts: Iterable["Strings"]) -> "Strings":
        data, sizes = zip(*((part.data, np.diff(part.bounds)) for part in parts), strict=True)
        return cls(np.concatenate(data), offsets(np.concatenate(sizes)))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, number: int) -> str:
        start, end = self.bounds[number : number + 2].tolist()
        return str(self._view[start : end - 1], "utf-8")

    def views(self, numbers: Array) -> list[memoryview]:
        """The bytes of some strings, uncopied."""
        view, starts, ends = self._view, self.bounds[numbers], self.bounds[numbers + 1] - 1
        return [view[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    def take(self, numbers: Array) -> "Strings":
        starts, ends = self.bounds[numbers], self.bounds[numbers + 1]
        return Strings(self.data[spans(starts, ends)], offsets(ends - starts))

    def tolist(self) -> list[str]:
        return str(self._view, "utf-8").split("\0")[:-1]

    @cached_property
    def _view(self) -> memoryview:
        return self.data.data
