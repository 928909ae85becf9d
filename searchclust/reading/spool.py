"""Documents put aside on disk, so that memory does not grow with them."""

import os
from tempfile import TemporaryFile
from typing import IO

import msgspec

from searchclust.document import Document

Ticket = tuple[int, int]
_encode = msgspec.json.Encoder(enc_hook=str).encode
_decode = msgspec.json.Decoder(Document).decode


class Spool:
    """Use it with `contextlib.closing`."""

    def __init__(self) -> None:
        self._file: IO[bytes] = TemporaryFile()  # noqa: SIM115

    def put(self, document: Document) -> Ticket:
        return self._file.seek(0, os.SEEK_END), self._file.write(_encode(document))

    def get(self, ticket: Ticket) -> Document:
        start, size = ticket
        self._file.seek(start)
        return _decode(self._file.read(size))

    def close(self) -> None:
        self._file.close()
