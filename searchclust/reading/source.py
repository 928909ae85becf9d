"""One file, as a reader sees it."""

from __future__ import annotations

import gzip
import io
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from posixpath import splitext
from typing import IO, Any

from searchclust.document import Document
from searchclust.errors import InputError, LimitError
from searchclust.lazy import cached_property
from searchclust.reading import limits
from searchclust.reading.anchored import AnchoredText
from searchclust.reading.archive import Archive
from searchclust.reading.encoding import encoding_of, is_plain_ascii
from searchclust.reading.report import Problem, Report

STANDARD_INPUT = "standard input"
_BLOCK = 1 << 16
_HEAD_CHARACTERS = 8192
_GZIP = b"\x1f\x8b"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_COLOUR_OR_NUL = re.compile(r"\x1b\[[\d;]*[mK]|\0")
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"


@dataclass
class Source:
    """Gives a file's content, decoded and unpacked within the limits, and takes its problems.

    `name` is its path below the folder being read, and `label` is what messages call it.
    `columns` maps a role to the column that the user chose for it.
    """

    path: Path
    name: str
    label: str
    columns: Mapping[str, str] = field(default_factory=dict)
    report: Report = field(default_factory=Report)
    skipped: int = 0

    @cached_property
    def suffix(self) -> str:
        return suffix_of(self.name)

    @cached_property
    def head(self) -> str:
        """The start of the file."""
        if self._small_content is not None:
            return self._decoded(self._small_content)[:_HEAD_CHARACTERS]
        with self.open_text() as stream:
            return stream.read(_HEAD_CHARACTERS)

    @cached_property
    def is_binary(self) -> bool:
        """Text may hold a stray control character, but not many."""
        return len(_CONTROL.findall(self.head)) > 1 + len(self.head) // 100

    @property
    def is_well_encoded(self) -> bool:
        """Whether every byte can be decoded. If so, any U+FFFD in the text was written there."""
        with self.open() as stream, io.TextIOWrapper(stream, self.encoding) as text:
            try:
                while text.read(_BLOCK):
                    pass
            except UnicodeError:
                return False
        return True

    @cached_property
    def encoding(self) -> str:
        if self._small_content is not None:
            return encoding_of(self._small_content)
        with self.open() as stream:
            start = stream.read(_BLOCK)
            blocks = chain([start], iter(partial(stream.read, _BLOCK), b""))
            telling = next((block for block in blocks if not is_plain_ascii(block)), b"")
            # One more block, in case the first telling byte is near the end of this one.
            return encoding_of(telling + stream.read(_BLOCK), start)

    @cached_property
    def _small_content(self) -> bytes | None:
        """All of a small file. A folder may hold very many, so each is read only once."""
        with self.path.open("rb", buffering=0) as stream:
            content = stream.read(_BLOCK)
            is_whole = not stream.read(1)
        return content if is_whole and not content.startswith(_GZIP) else None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, unpacked if the file is gzipped."""
        with self.path.open("rb") as stream:
            if stream.peek(2).startswith(_GZIP):
                yield io.BufferedReader(_Unpacked(stream, self._most_expanded()), _BLOCK)
            else:
                yield stream

    @contextmanager
    def open_text(self) -> Iterator[IO[str]]:
        with self.open() as stream, io.TextIOWrapper(stream, self.encoding, "replace") as text:
            yield text

    def lines(self) -> Iterator[str]:
        """The lines, read as they are needed. Any kind of line end becomes "\\n"."""
        self._require_text()
        with self.open_text() as stream:
            while line := stream.readline(limits.MAX_LINE_CHARACTERS):
                if len(line) == limits.MAX_LINE_CHARACTERS:
                    raise LimitError(f"a line is over the limit of {len(line):,} characters")
                yield _without_control_codes(line)

    def text(self) -> str:
        """The whole text. Any kind of line end becomes "\\n"."""
        self._require_text()
        return _without_control_codes(self._decoded(self.data()))

    def data(self) -> bytes:
        """All the bytes."""
        if (content := self._small_content) is None:
            with self.open() as stream:
                limits.require_size(stream.seek(0, io.SEEK_END), limits.MAX_WHOLE_BYTES)
            with self.open() as stream:
                content = stream.read()
        limits.require_size(len(content), limits.MAX_WHOLE_BYTES)
        return content

    @contextmanager
    def archive(self) -> Iterator[Archive]:
        """The file as a zip archive."""
        with self.open() as stream:
            if stream.read(4) == _OFFICE_CONTAINER:
                raise InputError("it is encrypted, or in an Office format from before 2007")
            with Archive(stream) as archive:
                size = sum(member.file_size for member in archive.infolist())
                limits.require_size(size, min(self._most_expanded(), limits.MAX_ARCHIVE_BYTES))
                yield archive

    def document(self, title: str, text: str | AnchoredText, **fields: Any) -> Document:
        """The file as one document. Its name is the id, and stands in for a missing title."""
        title = " ".join(title.split()) or _split_name(self.name)[0]
        kept = {name: value for name, value in fields.items() if value}
        url = kept.pop("url", None)
        anchors = tuple(text.anchors) if isinstance(text, AnchoredText) else ()
        return Document(self.name, title, str(text).strip(), url, kept, anchors=anchors)

    def skip(self, place: str, cause: str) -> None:
        """Report a record that is left out, at a place such as "line 7"."""
        self.skipped += 1
        if self.skipped <= limits.MAX_LISTED_RECORDS:
            self.report.problems.append(Problem(self.label, cause, place))

    def note(self, line: str) -> None:
        """Tell the user about a choice that was made for this file."""
        self.report.note(f"{self.label}: {line}")

    def _decoded(self, data: bytes) -> str:
        return data.decode(self.encoding, "replace").replace("\r\n", "\n").replace("\r", "\n")

    def _most_expanded(self) -> int:
        size = self.path.stat().st_size
        return max(limits.ALWAYS_EXPANDABLE_BYTES, limits.MAX_EXPANSION * size)

    def _require_text(self) -> None:
        if self.is_binary:
            raise InputError("it holds binary data, not text")


def suffix_of(name: str) -> str:
    """In lower case, and looking past ".gz"."""
    return _split_name(name)[1].lower()


def _without_control_codes(text: str) -> str:
    """A terminal's colours would stick to the next word, and fixed-width exports pad with NUL."""
    return _COLOUR_OR_NUL.sub("", text) if "\x1b" in text or "\0" in text else text


def _split_name(name: str) -> tuple[str, str]:
    """A file's stem and its suffix, looking past ".gz"."""
    name = name.rpartition("/")[2]
    return splitext(name[:-3] if name.lower().endswith(".gz") else name)


class _Unpacked(io.RawIOBase):
    """A gzip stream that stops at a limit, since its true size is not known beforehand."""

    def __init__(self, packed: IO[bytes], most: int) -> None:
        self._stream = gzip.GzipFile(fileobj=packed)
        self._most = most

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._stream.readinto1(buffer)
        limits.require_size(self._stream.tell(), self._most)
        return count

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        while whence == io.SEEK_END and self.read(_BLOCK):
            pass
        return self._stream.seek(offset, whence)
