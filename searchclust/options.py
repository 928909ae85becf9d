"""Options are declared once; their schema drives validation, help, forms and docs."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeVar

import msgspec

from searchclust.document import plain
from searchclust.errors import OptionError


class Options(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Subclass this, with a default for each option: `k: Annotated[int, about("...")] = 3`."""


def about(description: str, **bounds: Any) -> msgspec.Meta:
    """Say what changing an option does. Bounds are `ge`, `gt`, `le`, `lt` and `max_length`."""
    return msgspec.Meta(description=description, **bounds)


Model = TypeVar("Model", bound=Options)


def parse_options(model: type[Model], given: Mapping[str, Any], owner: str) -> Model:
    """Check values, which may still be text as in a URL or on a command line."""
    known = model.__struct_fields__
    for name in given:
        if name not in known:
            offer = f"Its options are {', '.join(known)}." if known else "It takes none."
            raise OptionError(f"{owner} has no option {name!r}. {offer}")
    values = {name: plain(value) for name, value in given.items()}
    for name, value in values.items():
        if isinstance(value, str) and _takes_only_numbers(model, name):
            values[name] = _as_number(value)
    try:
        return msgspec.convert(values, model, strict=False)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).replace("`", "").partition(" - at $.")
        raise OptionError(f"Option {place} of {owner}: {cause}.") from None


def options_schema(model: type[Options]) -> dict[str, dict[str, Any]]:
    """The JSON Schema of each option, by name."""
    _, components = msgspec.json.schema_components([model])
    return dict(components[model.__name__].get("properties", {}))


@lru_cache
def _takes_only_numbers(model: type[Options], name: str) -> bool:
    schema = options_schema(model).get(name, {})
    types = {choice.get("type") for choice in schema.get("anyOf", [schema])}
    return types <= {"integer", "number", "null"}


def _as_number(text: str) -> float | str:
    """msgspec reads only JSON's numbers, and people also write ".5", "04" and "+3"."""
    for number in int, float:
        with suppress(ValueError):
            return number(text)
    return text
