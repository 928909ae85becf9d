"""Finds the files below the paths that the user gave."""

import os
import shutil
import stat
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple

from searchclust.errors import InputError
from searchclust.reading.report import Report
from searchclust.reading.secrets import is_secret_target
from searchclust.reading.source import STANDARD_INPUT

Paths = Iterable[str | Path] | str | Path
PIPED = "-"
# Office's lock files, and what macOS adds to folders and archives. Nobody misses these.
_LITTER = ("~$", "__MACOSX", ".DS_Store", "._")


class Stamp(NamedTuple):
    """Changes whenever a file does. Times are in nanoseconds."""

    size: int
    modified: int
    changed: int

    @classmethod
    def of(cls, path: str | Path) -> "Stamp":
        status = os.stat(path)
        return cls(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


class File(NamedTuple):
    """A file to read.

    `key` is its real path, which is the same however it is reached. `name` is its path below the
    given path `root`, and `folder` is what its field of that name says. Messages call it by its
    `label`. It is `named` if it was given itself, and not found in a folder.
    """

    path: str
    key: str
    root: str
    name: str
    folder: str
    label: str
    stamp: Stamp
    named: bool


class Listing:
    """The files at or below one given path, in the order of their names.

    `root` is that path made absolute, with its links kept, and `real` is where it leads. Names
    are relative to the real folder `base`. The `blocked` names could not be looked at.
    """

    def __init__(self, given: str, report: Report, skip: Iterable[str]) -> None:
        self.root = storable(os.path.abspath(given))
        self.real = storable(os.path.realpath(given))
        self.is_folder = os.path.isdir(given)
        parent = os.path.realpath(os.path.dirname(os.path.abspath(given)))
        self.base = self.real if self.is_folder else storable(parent)
        self.files: list[File] = []
        self.blocked: list[str] = []
        self._report = report
        self._seen_folders = set(skip)
        self._links: list[tuple[str, str]] = []
        if self.is_folder:
            self._add_folder(str(Path(given)), self.real, "")
        elif os.path.isfile(given):
            self._add_file(given, self.real, os.path.basename(self.root))
        else:
            raise InputError("it is neither a file nor a folder")

    def add_links(self, given_folders: Sequence[str], *, follow: bool) -> None:
        """Deal with the links. They come last, so that a file goes by its own name if it can.

        One that leads out of the `given_folders`, or to a hidden file, counts only with `follow`.
        """
        for path, name in self._links:  # a folder that is followed adds to the list
            real = storable(os.path.realpath(path))
            holders = [top for top in given_folders if _is_visible_below(real, top)]
            if not holders and is_secret_target(real):
                self._report.leave_out(storable(path), "secret")
            elif not (holders or follow):
                self._report.leave_out(storable(path), "outside")
            elif holders and self.real not in holders:
                continue  # another listing has it
            elif os.path.isdir(path):
                self._add_folder(path, real, name + "/")
            elif os.path.isfile(path) or not os.path.exists(path):
                self._add_file(path, real, name)

    def _add_folder(self, top: str, top_real: str, top_prefix: str) -> None:
        # A stack, since folders can nest deeper than Python can recurse.
        waiting = [(top, top_real, top_prefix)]
        while waiting:
            path, real, name = waiting.pop()
            if name and not name.endswith("/"):
                self._add_file(path, real, name)
            elif real not in self._seen_folders:
                self._seen_folders.add(real)
                try:
                    waiting += reversed(self._children(path, real, name))
                except OSError as error:
                    self._block(path, name, error)

    def _children(self, path: str, real: str, prefix: str) -> list[tuple[str, str, str]]:
        """The path, real path and name of what is in a folder. A folder's name ends in "/"."""
        with os.scandir(path) as entries:
            ordered = sorted(entries, key=lambda entry: entry.name)
        children, above = [], real.rstrip(os.sep) + os.sep
        for entry in ordered:
            child, name = entry.path.removeprefix(f".{os.sep}"), storable(entry.name)
            if name.startswith(_LITTER):
                continue
            if name.startswith("."):
                self._report.leave_out(storable(child), "hidden")
            elif entry.is_symlink():
                self._links.append((child, prefix + name))
            elif entry.is_dir():
                children.append((child, above + name, f"{prefix}{name}/"))
            elif entry.is_file():
                children.append((child, above + name, prefix + name))
        return children

    def _add_file(self, path: str, real: str, name: str) -> None:
        try:
            stamp = Stamp.of(path)
        except OSError as error:
            self._block(path, name, error)
        else:
            folder, named = folder_field(self.base, name), not self.is_folder
            label = storable(path)
            self.files.append(File(path, real, self.root, name, folder, label, stamp, named))

    def _block(self, path: str, name: str, error: OSError) -> None:
        self.blocked.append(name.rstrip("/"))
        self._report.fail(path, error)


class Walk(ExitStack):
    """A `Listing` for each given path, and a copy of each pipe until the `with` block ends.

    `parts` has both in the order given. The real folders in `skip` are not entered.
    """

    def __init__(self, paths: Paths, report: Report, skip: Sequence[str] = ()) -> None:
        super().__init__()
        given = [os.fspath(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]
        if given and not any(path == PIPED or os.path.lexists(path) for path in given):
            raise InputError(f"There is no such file or folder: {', '.join(map(repr, given))}.")
        # A shell turns "*" into many names, so only a file that is given alone was surely meant.
        self.is_one_file = len(given) == 1 and not os.path.isdir(given[0])
        self.parts: list[Listing | File] = []
        for path in given:
            try:
                if path == PIPED:
                    self.parts.append(self._copy(sys.stdin.buffer))
                elif (
                    given[1:] and os.path.islink(path) and is_secret_target(os.path.realpath(path))
                ):
                    report.leave_out(storable(path), "secret")
                elif stat.S_ISFIFO(os.stat(path).st_mode):
                    with open(path, "rb") as pipe:
                        self.parts.append(self._copy(pipe))
                else:
                    self.parts.append(Listing(path, report, skip))
            except (OSError, InputError) as error:
                report.fail(path, error)
        self.listings = [part for part in self.parts if isinstance(part, Listing)]
        self.folders = [listing.real for listing in self.listings if listing.is_folder]

    def files(self) -> list[File]:
        """Every file in order. One that was reached in several ways is there once for each."""
        return [
            f for part in self.parts for f in (part.files if isinstance(part, Listing) else [part])
        ]

    def _copy(self, pipe: IO[bytes]) -> File:
        # Readers may look at the start twice, or seek.
        path = os.path.join(self.enter_context(TemporaryDirectory()), "input")
        with open(path, "wb") as copy:
            shutil.copyfileobj(pipe, copy)
        key = f"{PIPED}{time.time_ns()}"
        return File(path, key, PIPED, "stdin", "", STANDARD_INPUT, Stamp.of(path), named=True)


def source_of(key: str) -> str:
    """The `source` of a file's documents. Pipes differ in their keys, but not in this."""
    return PIPED if key.startswith(PIPED) else key


def folder_field(base: str, name: str) -> str:
    """A file's folder below the given one or, for a file at the top, the given one's own name."""
    return name.rpartition("/")[0] or base.rpartition(os.sep)[2]


def storable(path: str) -> str:
    """A path as valid text, even if its bytes are not UTF-8."""
    return path if path.isascii() else os.fsencode(path).decode(errors="backslashreplace")


def _is_visible_below(path: str, folder: str) -> bool:
    """Whether a path is a folder or lies in it, with no hidden name on the way."""
    top = folder.rstrip(os.sep)
    return (path + os.sep).startswith(top + os.sep) and f"{os.sep}." not in path[len(top) :]
