"""Documents as the JSON that backends store."""

from pathlib import PurePath
from typing import Any

import msgspec

from searchclust.document import Document
from searchclust.errors import InputError


def encode_document(document: Document) -> bytes:
    try:
        return _encoder.encode(document)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"Document {document.id!r} cannot be stored: {error}.") from None


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):  # NumPy's scalars and arrays
        return value.tolist()
    if isinstance(value, PurePath):
        return str(value)
    raise TypeError(f"a field holds a {type(value).__name__}")


_encoder = msgspec.json.Encoder(enc_hook=_plain)
