"""What a run did, and what it could not do."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Literal

Reason = Literal["secret", "outside", "hidden", "unknown"]
_HEADINGS: dict[Reason, str] = {
    "unknown": "Passed over, as of no known format",
    "hidden": "Left out, as hidden",
    "outside": "Left out, as links that leave the given folders (--follow-links reads them)",
    "secret": "Left out, as keys or passwords (give one by itself to read it)",
}
_NAMED_FILES = 30
"""Of the files that were left out for one reason, a note names this many. It names all secrets."""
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


@dataclass(frozen=True)
class Merge:
    """A document that was made of several `records`, each given as its file and its id there."""

    id: str
    title: str
    records: list[tuple[str, str]]


@dataclass
class Report:
    """`added`, `updated` and `removed` count documents, and `unchanged` counts files.

    `merged` counts the records that were folded into another, and `merges` lists the documents
    that they went into. `left_out` maps each path that was not read on purpose to the reason.
    """

    added: int = 0
    updated: int = 0
    removed: int = 0
    unchanged: int = 0
    merged: int = 0
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)
    left_out: dict[str, Reason] = field(default_factory=dict)

    def note(self, line: str) -> None:
        self.notes.append(_one_line(line))

    def fail(self, path: str | Path, error: Exception) -> None:
        """Name a file or folder that could not be read."""
        cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
        self.problems.append(Problem(_one_line(str(path)), _one_line(cause)))

    def leave_out(self, path: str, reason: Reason) -> None:
        self.left_out[path] = reason

    def note_left_out(self) -> None:
        """Add a note for each reason that files were left out for."""
        for reason, heading in _HEADINGS.items():
            paths = [path for path, why in self.left_out.items() if why == reason]
            if len(paths) > _NAMED_FILES and reason == "unknown":
                kinds = Counter(PurePath(p).suffix.lower() or "with no suffix" for p in paths)
                paths = [f"{count} {kind}" for kind, count in kinds.most_common()]
            if paths:
                most = len(paths) if reason == "secret" else _NAMED_FILES
                self.note(f"{heading}: {listed(paths, most)}")


def listed(names: list[str], most: int) -> str:
    """The first few names, and how many more there are."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def _one_line(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)
