"""Finds the files below the paths that the user gave."""

import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from searchclust.errors import InputError
from searchclust.reading.report import Report
from searchclust.reading.source import STANDARD_INPUT

Paths = Iterable[str | Path] | str | Path
PIPED = "-"
# Hidden files, Office's lock files, and the forks that macOS adds to archives.
_HIDDEN = (".", "~$", "__MACOSX")


@dataclass(frozen=True)
class File:
    """`key` is the same however the file is reached, and `route` is how it was reached now."""

    path: Path
    name: str
    label: str
    key: str
    route: str
    named: bool


class Walk(ExitStack):
    """The files below some paths, each once, in the order of their names.

    `folders` were listed and `blocked` paths could not be. Leaving the `with` block deletes
    the copies that were made of pipes.
    """

    def __init__(self, paths: Paths, report: Report, skip: Iterable[Path] = ()) -> None:
        super().__init__()
        self.folders: list[str] = []
        self.blocked: list[str] = []
        self._report = report
        self._seen = {_text(path.resolve()) for path in skip}
        given = [os.fspath(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]
        if given and not any(path == PIPED or os.path.lexists(path) for path in given):
            raise InputError(f"There is no such file or folder: {', '.join(map(repr, given))}.")
        self.files = [file for path in given for file in self._start(path)]

    def _start(self, given: str) -> Iterator[File]:
        try:
            if given == PIPED:
                yield self._copy(sys.stdin.buffer)
            elif stat.S_ISFIFO(os.stat(given).st_mode):  # noqa: PTH116, as Path("") is "."
                with Path(given).open("rb") as pipe:
                    yield self._copy(pipe)
            else:
                yield from self._below(Path(given))
        except OSError as error:
            self._report.fail(given, error)

    def _below(self, top: Path) -> Iterator[File]:
        root = Path(os.path.realpath(top))
        if top.is_dir():
            self.folders.append(_text(root))
        waiting, links = [top], list[Path]()
        while waiting or links:
            # Links come last, so that a file with two routes goes by its own name.
            path = (waiting or links).pop()
            below = path.relative_to(top)
            try:
                real = _text(os.path.realpath(path, strict=True))
                if real in self._seen:
                    continue
                self._seen.add(real)
                if path.is_dir():
                    for child in sorted(path.iterdir(), reverse=True):
                        if not child.name.startswith(_HIDDEN):
                            (links if child.is_symlink() else waiting).append(child)
                elif path.is_file():
                    name = _text(top.name if path is top else below.as_posix())
                    yield File(path, name, _text(path), real, _text(root / below), path is top)
                elif path is top:
                    raise InputError("it is neither a file nor a folder")
            except (OSError, InputError) as error:
                self.blocked.append(_text(root / below))
                self._report.fail(path, error)

    def _copy(self, pipe: IO[bytes]) -> File:
        # Readers may look at the start twice, or seek.
        path = Path(self.enter_context(TemporaryDirectory()), "input")
        with path.open("wb") as copy:
            shutil.copyfileobj(pipe, copy)
        return File(path, "stdin", STANDARD_INPUT, PIPED, PIPED, named=True)


def _text(path: str | Path) -> str:
    """A path that can be stored, even if its bytes are not UTF-8."""
    return os.fsencode(path).decode(errors="backslashreplace")
