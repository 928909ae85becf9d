"""What a run did, and what it could not do."""

import re
from dataclasses import dataclass, field
from pathlib import Path

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]+")


@dataclass(frozen=True)
class Problem:
    """A file that could not be read or, with a `place` such as "line 7", one of its records."""

    path: str
    cause: str
    place: str = ""

    def __str__(self) -> str:
        where = f"{self.path}, {self.place}" if self.place else self.path
        return _one_line(f"{where}: {self.cause}")


@dataclass
class Report:
    """`added`, `updated` and `removed` count documents, and `unchanged` counts files.

    `merged` counts the records that were folded into another record of the same paper.
    """

    added: int = 0
    updated: int = 0
    removed: int = 0
    unchanged: int = 0
    merged: int = 0
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def note(self, line: str) -> None:
        self.notes.append(_one_line(line))

    def fail(self, path: str | Path, error: Exception) -> None:
        """Name a file or folder that could not be read."""
        cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
        self.problems.append(Problem(str(path), cause))


def _one_line(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)
