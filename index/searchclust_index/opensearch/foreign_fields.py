"""Which fields of someone else's index are the title, the text, the URL and metadata."""

from collections.abc import Iterator, Sequence
from typing import Any

from searchclust.document import Document, as_document
from searchclust.errors import OptionError
from searchclust_index.opensearch.address import ServerOptions
from searchclust_index.opensearch.dsl import any_of
from searchclust_index.opensearch.server import Json

PROSE = {"text", "match_only_text", "search_as_you_type"}
STRINGS = PROSE | {"keyword", "constant_keyword", "wildcard"}
INTEGERS = {"byte", "short", "integer", "long", "unsigned_long"}
NUMBERS = INTEGERS | {"half_float", "float", "double", "scaled_float"}
DATES = {"date", "date_nanos"}

_VALUES = STRINGS | NUMBERS | DATES | {"boolean", "ip"}
_BULKY = {"knn_vector", "binary", "rank_features"}
_USUAL = {
    "title": ("title", "headline", "subject", "name"),
    "text": ("text", "body", "content", "abstract", "description", "summary", "message"),
    "url": ("url", "link", "uri", "href"),
    "keywords": ("keywords",),
}


class Fields:
    """Made from the server's answer on field capabilities."""

    def __init__(self, found: Json, options: ServerOptions, location: str) -> None:
        # Behind a pattern or an alias, two indexes may use the same id.
        self._qualifies_ids = len(found["indices"]) > 1 or "*" in location
        described = {
            name: next(iter(by_type.values()))
            for name, by_type in sorted(found["fields"].items())
            if not name.startswith("_")
        }
        self.types = types = {name: each["type"] for name, each in described.items()}
        self.bulky = [name for name, kind in types.items() if kind in _BULKY]
        # A field below a value, such as "venue.keyword", is that value indexed another way.
        own = [
            name
            for name, kind in types.items()
            if kind in _VALUES and types.get(_parent(name), "object") == "object"
        ]
        self.roles = _roles(options, own, [name for name in own if types[name] in PROSE])
        if not self.roles["title"] + self.roles["text"]:
            raise OptionError(
                f"{location} has no text field. Name one with the backend option text=FIELD."
            )
        self._taken = {name for role in ("title", "text", "url") for name in self.roles[role]}
        self.metadata = [name for name in own if name not in self._taken]
        self.whole = {
            name: variant
            for variant, each in reversed(described.items())
            for name in (_parent(variant), variant)
            if name in self.metadata and each["aggregatable"] and each["type"] not in PROSE
        }
        """For each metadata field, the one that has its whole values, if any has."""

    def document(self, hit: Json) -> Document:
        values: dict[str, list[Any]] = {}
        for name, value in _flattened(hit["_source"], ""):
            values.setdefault(name, []).append(value)
        title, text, urls = (
            [value for name in self.roles[role] for value in values.get(name, [])]
            for role in ("title", "text", "url")
        )
        rest = {n: v[0] if len(v) == 1 else v for n, v in values.items() if n not in self._taken}
        own = {"id": self.id_of(hit), "title": title, "text": text, "url": urls[:1]}
        return as_document(own | {"fields": rest})

    def id_of(self, hit: Json) -> str:
        return f"{hit['_index']}/{hit['_id']}" if self._qualifies_ids else str(hit["_id"])

    def date(self) -> str:
        """The field to sort by: one that holds dates, or else a number called a year."""
        dates = [name for name in self.metadata if self.types[name] in DATES]
        years = [n for n in self.metadata if "year" in n.lower() and self.types[n] in NUMBERS]
        if not dates + years:
            raise OptionError("The index has no field of dates or years to sort by.")
        return str((dates + years)[0])

    def by_ids(self, ids: Sequence[str]) -> Json:
        if not self._qualifies_ids:
            return {"ids": {"values": [id_ for id_ in ids if id_]}}
        by_index: dict[str, list[str]] = {}
        for index, _, id_ in (qualified.partition("/") for qualified in ids):
            if id_:
                by_index.setdefault(index, []).append(id_)
        return any_of(
            {"bool": {"must": {"ids": {"values": own}}, "filter": {"term": {"_index": index}}}}
            for index, own in by_index.items()
        )


def _roles(options: ServerOptions, fields: list[str], prose: list[str]) -> dict[str, list[str]]:
    """The named fields; else one with a usual name; else, for the text, all other prose."""
    named = {
        role: [name.strip() for name in given.split(",") if name.strip()]
        for role in _USUAL
        if (given := getattr(options, role, None)) is not None
    }
    taken = [name for names in named.values() for name in names]
    if unknown := [name for name in taken if name not in fields]:
        raise OptionError(f"The index has no field {unknown[0]!r}. Fields: {', '.join(fields)}.")
    free = {name.lower(): name for name in fields if name not in taken}
    roles = {
        role: named.get(role, [free[name] for name in usual if name in free][:1])
        for role, usual in _USUAL.items()
    }
    taken = [name for names in roles.values() for name in names]
    return roles | {"text": roles["text"] or [name for name in prose if name not in taken]}


def _parent(name: str) -> str:
    return name.rpartition(".")[0]


def _flattened(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    """Each value in a document, under its dotted name."""
    if isinstance(value, dict):
        for part, inner in value.items():
            yield from _flattened(inner, f"{name}.{part}" if name else part)
    elif isinstance(value, list):
        for item in value:
            yield from _flattened(item, name)
    elif value is not None:
        yield name, value
