"""Documents as the JSON that backends store."""

from pathlib import PurePath
from typing import Any

import msgspec

from searchclust.document import MAX_DOCUMENT_CHARACTERS, OWN_KEYS, Document
from searchclust.errors import InputError, LimitError

MAX_VALUES = 100_000  # in one document's fields, each item of a list counted
MAX_DEPTH = 32

decode_document = msgspec.json.Decoder(Document).decode


def encode_document(document: Document) -> bytes:
    """JSON that is within the limits, and that `decode_document` can read."""
    return encode_and_count(document)[0]


def encode_and_count(document: Document) -> tuple[bytes, int]:
    """The JSON, and the number of values in the document's fields."""
    try:
        record = _encoded(document)
        _check(document, len(record) // 6, MAX_DOCUMENT_CHARACTERS, "characters")  # as in \u0000
        return record, _count_values(decode_document(record))
    except (TypeError, ValueError, OverflowError, RecursionError, msgspec.MsgspecError) as error:
        raise InputError(f"Document {document.id!r} cannot be stored: {error}.") from None


def metadata(document: Document) -> list[tuple[str, str]]:
    """Each field and value to search, filter and count by. Variants in letter case are one."""
    pairs = []
    own = [(name, value) for name, value in document.fields.items() if name not in OWN_KEYS]
    for field, value in [*own, ("url", document.url)]:
        if type(value) is str and (text := value.strip()):  # the usual case, by a shorter way
            pairs.append((field, text))
        else:
            distinct = {text.casefold(): text for text in document.values(field)}
            pairs += [(field, text) for text in distinct.values()]
    return pairs


def _encoded(document: Document) -> bytes:
    try:
        return _encoder.encode(document)
    except UnicodeEncodeError:
        # Half a surrogate pair is common where an emoji was cut off, and costs nothing to drop.
        # In an id, that could make one document overwrite another.
        if _mended(document.id) != document.id:
            raise ValueError("its id is not valid Unicode") from None
        return _encoder.encode(_mended(msgspec.to_builtins(document, enc_hook=_plain)))


def _mended(value: Any) -> Any:
    if isinstance(value, dict):
        return {_mended(name): _mended(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_mended(item) for item in value]
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def _count_values(document: Document) -> int:
    level, count = [*document.fields.values(), document.url], 0
    characters = len(document.id) + len(document.title) + len(document.text)
    for _ in range(MAX_DEPTH):
        count += len(level)
        _check(document, count - 1, MAX_VALUES, "values in its fields")
        inner: list[Any] = []
        for value in level:
            if isinstance(value, str):
                characters += len(value)
            elif isinstance(value, list | dict):
                inner += value.values() if isinstance(value, dict) else value
        if not (level := inner):
            break
    _check(document, MAX_DEPTH + len(level), MAX_DEPTH, "levels of nesting")
    _check(document, characters, MAX_DOCUMENT_CHARACTERS, "characters")
    return count


def _check(document: Document, amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise LimitError(f"Document {document.id[:200]!r} is over the limit of {limit:,} {what}.")


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):  # NumPy's scalars and arrays
        return value.tolist()
    if isinstance(value, PurePath):
        return str(value)
    raise TypeError(f"a field holds a {type(value).__name__}")


_encoder = msgspec.json.Encoder(enc_hook=_plain)
