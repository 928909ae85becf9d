"""Documents put aside on disk, so that memory does not grow with them."""

import json
from tempfile import TemporaryFile
from typing import IO, Any

import msgspec

from searchclust.document import Document

Span = tuple[int, int]
"""Where a document starts in the spool, and its size in bytes."""

_BUFFER_BYTES = 1_000_000

decode = msgspec.json.Decoder(Document).decode


def encode(document: Document) -> bytes:
    try:
        return _encoder.encode(document)
    except UnicodeEncodeError:  # half a surrogate pair, as where an emoji was cut off
        values = msgspec.to_builtins(document, enc_hook=_plain_or_text)
        return json.dumps(values, ensure_ascii=False).encode(errors="replace")


class Spool:
    """Holds encoded documents. Use it with `contextlib.closing`."""

    def __init__(self) -> None:
        self._file: IO[bytes] = TemporaryFile()  # noqa: SIM115
        self._unwritten: list[bytes] = []
        self._size = self._written = 0

    def put(self, encoded: list[bytes]) -> list[Span]:
        spans = []
        for content in encoded:
            spans.append((self._size, len(content)))
            self._size += len(content)
        self._unwritten += encoded
        if self._size - self._written > _BUFFER_BYTES:
            self._write()
        return spans

    def get(self, span: Span) -> bytes:
        start, size = span
        if start >= self._written:
            self._write()
        self._file.seek(start)
        return self._file.read(size)

    def close(self) -> None:
        self._file.close()

    def _write(self) -> None:
        self._file.seek(self._written)
        self._written += self._file.write(b"".join(self._unwritten))
        self._unwritten = []


def _plain_or_text(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


_encoder = msgspec.json.Encoder(enc_hook=_plain_or_text)
