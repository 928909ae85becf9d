"""Documents from JSON values."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import msgspec

from searchclust.document import OWN_KEYS, Document, as_document
from searchclust.errors import InputError, LimitError
from searchclust.reading.column_names import role_of
from searchclust.reading.layout import Layout, describe, require_columns
from searchclust.reading.limits import MAX_NESTING
from searchclust.reading.nested import lifted
from searchclust.reading.source import Source
from searchclust.reading.values import text_of

_SAMPLE_RECORDS = 100
_MOST_LAYOUTS = 1000
_TOO_DEEP = f"nested over the limit of {MAX_NESTING} levels"
_decode = msgspec.json.Decoder().decode


def parse_json(text: str) -> Any:
    try:
        try:
            value = _decode(text)
        except msgspec.DecodeError:
            value = _parse_leniently(text)
    except RecursionError:
        raise LimitError(_TOO_DEEP) from None
    if text.count("[") + text.count("{") > MAX_NESTING:
        _require_shallow(value)
    return value


def object_documents(
    source: Source, values: Iterable[tuple[int, Any]], unit: str
) -> Iterator[Document]:
    """A document for each numbered object or string. `unit` is what the numbers count."""
    records = ((number, _flat(value)) for number, value in values)
    top = list(islice(records, _SAMPLE_RECORDS))
    samples = [dict(record) for _, record in top if record]
    columns = list(dict.fromkeys(chain.from_iterable(samples)))
    if samples:
        require_columns(source.columns, columns)
    layouts: dict[tuple[str, ...], Layout] = {}
    # The records may differ in their keys, but a guess at the text must hold for all of them.
    # A lone word among other keys, such as "Polygon" or "true", is a setting and not a text.
    fewest_words = 1 if len(columns) == 1 else 2
    overall = Layout(columns, source.columns, samples, fewest_words=fewest_words)
    prose = [*overall.roles.get("title", ()), *overall.roles.get("text", ())]
    guessed = [{k: v for k, v in row.items() if k in prose or str(v).isdigit()} for row in samples]

    def document(record: dict[str, Any]) -> Document:
        keys = tuple(record)
        if keys[:4] == OWN_KEYS and not source.columns:
            return as_document(record)  # what `Document.to_dict` wrote comes back as it was
        if not (layout := layouts.get(keys)):
            layout = Layout(keys, source.columns, guessed, fewest_words=fewest_words)
            if len(layouts) < _MOST_LAYOUTS:
                layouts[keys] = layout
        if not layout.has_words:
            raise InputError(f"no title or text among its keys ({', '.join(keys[:20])})")
        return layout.document(record)

    for number, record in chain(top, records):
        if record is None:
            source.skip(f"{unit} {number}", "neither an object nor a string")
            continue
        try:
            yield document(record)
        except (InputError, LimitError) as error:
            source.skip(f"{unit} {number}", str(error))
    if any(names != [role] for each in layouts.values() for role, names in each.roles.items()):
        source.note(describe(layouts.values(), {}))


def line_values(source: Source) -> Iterator[tuple[int, Any]]:
    """The value on each line of JSON, with its number. Bad lines are reported."""
    for number, line in enumerate(source.lines(), 1):
        try:
            if not line.isspace():
                yield number, parse_json(line)
        except (InputError, LimitError) as error:
            source.skip(f"line {number}", str(error))


def has_words(record: dict[str, Any]) -> bool:
    """Whether an object has a title or a text, under one of their usual names."""
    roles = (role_of(key) for key, item in record.items() if _is_text(item))
    return any(found and found[0] in ("title", "text") for found in roles)


def has_role(key: str) -> bool:
    return role_of(key) is not None


def unmarked(highlights: dict[str, list[str]]) -> dict[str, str]:
    """A search engine's highlights as plain text."""
    joined = {field: text_of(passages) for field, passages in highlights.items()}
    return {field: re.sub(r"</?(em|b|mark|strong)>", "", text) for field, text in joined.items()}


def _is_text(value: Any) -> bool:
    return isinstance(value[0] if isinstance(value, list) and value else value, str)


def _flat(value: Any) -> dict[str, Any] | None:
    """A record's keys on one level, also from a search engine's hit."""
    if not isinstance(value, dict):
        return {"text": value} if isinstance(value, str) else None
    if "_id" in value and value.keys() & {"_source", "_score"}:
        parts = unmarked(value.get("highlight", {})), value.get("fields"), value.get("_source")
        merged = {key: item for part in parts if part for key, item in part.items()}
        return merged | {"id": value["_id"]}
    if tuple(islice(value, 4)) == OWN_KEYS:
        return value
    if isinstance(value.get("fields"), dict):
        return dict(value.pop("fields")) | value
    return lifted(value)


def _parse_leniently(text: str) -> Any:
    """Accept what Python and JavaScript write: NaN, and halves of surrogate pairs."""
    try:
        value = json.loads(text.lstrip("\ufeff"), strict=False, parse_constant=lambda _: None)
        return _decode(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if text.count("\n") > 1 else ""
        cause = error.msg.removesuffix(" at")
        raise InputError(f"not valid JSON ({cause} at {line}column {error.colno})") from None
    except ValueError:
        raise InputError("a number is out of range") from None


def _require_shallow(value: Any) -> None:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        level = [
            item
            for inner in level
            if isinstance(inner, dict | list)
            for item in (inner.values() if isinstance(inner, dict) else inner)
        ]
    if level:
        raise LimitError(_TOO_DEEP)
