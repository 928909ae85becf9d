"""Documents from mappings that keep their text under some other key than "text"."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from msgspec.structs import replace

from searchclust.document import OWN_KEYS, Document, as_document, plain
from searchclust.errors import InputError
from searchclust.reading.column_names import role_of
from searchclust.reading.layout import Layout, require_columns

_MOST_LAYOUTS = 1000
_LEAST_WORDS_BESIDE_ID = 3  # a shorter value beside an id, such as "in stock", is only a field
_LISTED_KEYS = 20


class KeyRecogniser:
    """Recognises keys as the columns of a table are. `chosen` maps a role to the caller's key."""

    def __init__(self, sample: Sequence[Mapping[Any, Any]], chosen: Mapping[str, str]) -> None:
        self._chosen = chosen
        self._layouts: dict[tuple[str, ...], Layout] = {}
        records = [_record(mapping) for mapping in sample if chosen or "text" not in mapping]
        keys = list(dict.fromkeys(chain.from_iterable(records)))
        require_columns(chosen, keys)
        # The mappings may differ in their keys, but a guess at the text must hold for them all.
        self._fewest_words = _LEAST_WORDS_BESIDE_ID if "id" in keys else 1
        overall = Layout(keys, chosen, records, fewest_words=self._fewest_words)
        self._text_keys = overall.roles.get("text", [])
        worded = [*overall.roles.get("title", ()), *self._text_keys]
        self._texts = [{key: record.get(key) for key in worded} for record in records]

    def document(self, mapping: Mapping[Any, Any]) -> Document:
        """Its title and text are recognised, and every key but the document's own stays a field."""
        record = _record(mapping)
        layout = self._layout(tuple(record))
        if self._chosen:
            return layout.document({k: v for k, v in record.items() if v is not None})
        as_given = as_document(record)
        if "title" in record:  # its other keys are the caller's fields, unless named as a text
            named = [key for key in layout.roles.get("text", ()) if role_of(key)]
            return replace(as_given, text=layout.document(record).text) if named else as_given
        if layout.has_words:
            found = layout.document({k: v for k, v in record.items() if v is not None})
            fields = as_given.fields | found.fields
            return Document(found.id, found.title, found.text, found.url, fields)
        if record and record.keys().isdisjoint([*OWN_KEYS, "keywords"]) and not self._text_keys:
            keys = ", ".join(list(record)[:_LISTED_KEYS])
            raise InputError(
                f'None of its keys ({keys}) holds a title or a text. Pass columns={{"text": KEY}}.'
            )
        return as_given

    def _layout(self, keys: tuple[str, ...]) -> Layout:
        if not (layout := self._layouts.get(keys)):
            layout = Layout(keys, self._chosen, self._texts, fewest_words=self._fewest_words)
            if len(self._layouts) < _MOST_LAYOUTS:
                self._layouts[keys] = layout
        return layout


def _record(mapping: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(key): plain(value) for key, value in mapping.items()}
