"""Documents put aside on disk, so that memory does not grow with them."""

import json
import os
from itertools import accumulate
from tempfile import TemporaryFile
from typing import IO, Any

import msgspec

from searchclust.document import Document

Span = tuple[int, int]
"""Where a document starts in the spool, and its size in bytes."""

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

    def put(self, encoded: list[bytes]) -> list[Span]:
        start = self._file.seek(0, os.SEEK_END)
        self._file.write(b"".join(encoded))
        sizes = list(map(len, encoded))
        return list(zip(accumulate(sizes, initial=start), sizes, strict=False))

    def get(self, span: Span) -> bytes:
        start, size = span
        self._file.seek(start)
        return self._file.read(size)

    def close(self) -> None:
        self._file.close()


def _plain_or_text(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


_encoder = msgspec.json.Encoder(enc_hook=_plain_or_text)
