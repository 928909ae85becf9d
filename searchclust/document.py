"""The unit that is read, stored, searched and grouped."""

import math
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from typing import Any

import msgspec
from xxhash import xxh3_64_hexdigest

from searchclust.errors import InputError, LimitError

MAX_DOCUMENT_CHARACTERS = 10_000_000
OWN_KEYS = ("id", "title", "text", "url")


class Anchor(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A place in a document's text where a page, a slide, a chapter or a heading starts.

    It describes the text from the character at `start` up to the next anchor. `page` counts from
    1, and `fragment` is what follows "#" in a link to the place, such as "page=3".
    """

    start: int
    page: int | None = None
    heading: str | None = None
    fragment: str | None = None


class Document(msgspec.Struct, frozen=True, omit_defaults=True):
    """A text with its metadata. `source` is the file that it was indexed from, if any."""

    id: str = ""
    title: str = ""
    text: str = ""
    url: str | None = None
    fields: dict[str, Any] = {}
    source: str | None = None
    anchors: tuple[Anchor, ...] = ()
    embedding: bytes | None = None  # set by an index that has an encoder

    def to_dict(self) -> dict[str, Any]:
        """The flat mapping that `as_document` reads back."""
        own: dict[str, Any] = {key: getattr(self, key) for key in OWN_KEYS}
        if self.anchors:
            own["anchors"] = msgspec.to_builtins(list(self.anchors))
        if self.fields.keys().isdisjoint(own) and "fields" not in self.fields:
            return own | self.fields
        return own | {"fields": self.fields}

    def values(self, field: str) -> list[str]:
        """A field's values as text: none, one, or several for a list."""
        return _texts(getattr(self, field) if field in OWN_KEYS else self.fields.get(field))

    def content_id(self) -> str:
        """An id that depends on nothing but what the document holds."""
        values = [(field, self.values(field)) for field in sorted(self.fields)]
        content = "\0".join([self.title, self.text, self.url or "", repr(values)])
        return xxh3_64_hexdigest(content.encode("utf-8", "replace"))


DocumentLike = Document | Mapping[str, Any] | str


def as_document(given: DocumentLike) -> Document:
    """Check a document, a mapping or a plain string, and give it as a `Document`."""
    if isinstance(given, Document):
        if not (type(given.id) is type(given.title) is type(given.text) is str):
            given = msgspec.structs.replace(_from_mapping(given.to_dict()), source=given.source)
    elif isinstance(given, (dict, Mapping)):
        given = _from_mapping(given)
    elif isinstance(given, str):
        given = Document(text=given)
    else:
        raise InputError(f"A document is a mapping or a string, not {type(given).__name__}.")
    if given.anchors and not all(_is_anchor(anchor) for anchor in given.anchors):
        raise InputError(f"The anchors of document {given.id!r} must be Anchors that start from 0.")
    if len(given.title) + len(given.text) > MAX_DOCUMENT_CHARACTERS:
        raise LimitError(
            f"Document {given.id!r} is over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters."
        )
    return given


def plain(value: Any) -> Any:
    """A value of NumPy or pandas, a set or a NaN as what JSON has for it."""
    if isinstance(value, str | int | list):
        return value
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    return None if isinstance(value, float) and math.isnan(value) else value


def value_text(value: Any) -> str:
    """One spelling for a field's value, so that 2019, 2019.0 and "2019" are the same."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value.isoformat() if isinstance(value, date) else value).strip()


def _from_mapping(given: Mapping[str, Any]) -> Document:
    fields = dict(given)
    id_, title, text, url = own = [fields.pop(key, "") for key in OWN_KEYS]
    if not (type(id_) is type(title) is type(text) is type(url) is str):
        id_, title, text, url = map(_own_text, OWN_KEYS, own)
    anchors: tuple[Anchor, ...] = ()
    if fields:
        if "anchors" in fields:
            # A value of any other shape is the caller's own field of that name.
            with suppress(msgspec.ValidationError):
                anchors = msgspec.convert(fields["anchors"], tuple[Anchor, ...])
                if anchors:
                    del fields["anchors"]
        if isinstance(fields.get("fields"), Mapping):
            fields |= fields.pop("fields")
        fields = {str(key): plain(value) for key, value in fields.items()}
    return Document(id_, title, text, url or None, fields, None, anchors)


def _is_anchor(given: Any) -> bool:
    return isinstance(given, Anchor) and isinstance(given.start, int) and given.start >= 0


def _own_text(key: str, value: Any) -> str:
    if isinstance(value, str):
        return str(value)
    if isinstance(value, bytes | Mapping):
        raise InputError(f"A document's {key} must be text, not {type(value).__name__}.")
    return "\n".join(_texts(plain(value)))


def _texts(value: Any) -> list[str]:
    if isinstance(value, str):
        return [text] if (text := value.strip()) else []
    if type(value) is int:
        return [str(value)]
    if isinstance(value, list | tuple):
        try:  # most lists hold only text
            return list(filter(None, map(str.strip, value)))
        except TypeError:
            return [text for item in value for text in _texts(item)]
    if value is None or isinstance(value, dict) or (isinstance(value, float) and math.isnan(value)):
        return []
    return [text] if (text := value_text(value)) else []


def has_only_notes(record: Document) -> bool:
    """Whether notes stand in for an abstract. Two people's notes on one paper may well differ."""
    return "notes" in record.fields and set(record.text.split("\n")) <= set(record.values("notes"))
