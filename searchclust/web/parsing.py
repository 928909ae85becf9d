"""From a URL's parameters or a body to checked requests."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import msgspec

from searchclust.errors import InputError, LimitError, OptionError
from searchclust.folders.method import DEFAULT_LABELLER, Method
from searchclust.options import Model, Options, options_schema, parse_options
from searchclust.query.ranges import year_ends
from searchclust.registry import Registry
from searchclust.search.filters import filters_from_text
from searchclust.settings import Grouping
from searchclust.web.limits import MAX_OPTION_VALUE
from searchclust.web.schemas import Clustering

# A URL gives each entry of these fields as a parameter of its own.
ENTRIES = {
    "filters": {
        "filter": "FIELD=VALUE or FIELD=LOW..HIGH. Repeated for one field, any value will do.",
        "require": 'The same, or FIELD=["ONE","OTHER"]. Repeated, each one must hold.',
    },
    "options": {
        "option": "NAME=VALUE, for the algorithm, refiner or labeller; repeat it for more."
    },
    "synonyms": {"synonyms": "WORD=WORD, phrases that count as one; repeat it for more."},
}


def from_body(model: type[Model], body: bytes) -> Model:
    try:
        given = msgspec.json.decode(body, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"The body must be a JSON object in UTF-8: {error}.") from None
    return parse_options(model, given, "The request")


def from_query(model: type[Model], pairs: Iterable[tuple[str, str]]) -> Model:
    """Blank parameters count as absent, as do those that start with "_" to defeat a cache."""
    listed: dict[str, list[str]] = {}
    for name, value in pairs:
        if value and not name.startswith("_"):
            listed.setdefault(name, []).append(value)
    lists = {f.name for f in msgspec.structs.fields(model) if f.default == ()}
    given: dict[str, Any] = {name: v if name in lists else v[-1] for name, v in listed.items()}
    if {"filter", "require"} & given.keys():
        given = {name: value for name, value in given.items() if name not in ("filter", "require")}
        required = map(read_condition, listed.get("require", ()))
        given["filters"] = [read_filters(listed.get("filter", ())), *required]
    if given.pop("option", None):
        given["options"] = {name: read_value(text) for name, text in map(_pair, listed["option"])}
    if "synonyms" in given:
        given["synonyms"] = [entry.split("=") for entry in listed["synonyms"]]
    return parse_options(model, given, "The request")


def read_filters(entries: Iterable[str]) -> dict[str, Any]:
    """Several values for one field are alternatives."""
    return filters_from_text(map(_pair, entries))


def read_condition(text: str) -> dict[str, Any]:
    """One filter: FIELD=VALUE, FIELD=LOW..HIGH, or FIELD=["ONE","OTHER"] for any of some values."""
    field, value = _pair(text)
    if years := year_ends(value):
        return {field: {"from": years[0], "to": years[1]}}
    values = read_value(value)
    return {field: values} if isinstance(values, list) else read_filters([text])


def write_condition(field: str, wanted: list[str] | str) -> str:
    """The text for a range, or for values. A value that looks like a range is put in a list."""
    if isinstance(wanted, str):
        return f"{field}={wanted}"
    if read_condition(plain := f"{field}={wanted[0]}") == {field: wanted}:
        return plain
    return f"{field}={msgspec.json.encode(wanted).decode()}"


def read_value(text: str) -> Any:
    """An option's text, or a list if it is written as one in JSON."""
    try:
        return msgspec.json.decode(text, type=list[Any])
    except msgspec.DecodeError:
        return text


def keywords(request: Clustering, plugins: Registry, labellers: Sequence[str]) -> dict[str, Any]:
    """The arguments that `search` and `cluster` share."""
    names = [*Grouping.__struct_fields__, "algorithm", "refine", "labeller", "options"]
    choices = {name: getattr(request, name) for name in names}
    check_choices(choices, plugins, labellers)
    return choices


def check_choices(choices: Mapping[str, Any], plugins: Registry, labellers: Sequence[str]) -> None:
    """Refuses a labeller that is not among the allowed `labellers`, and huge numbers.

    Numbers that a plugin leaves unbounded could keep a thread busy for days.
    """
    if (labeller := choices["labeller"]) and labeller not in (DEFAULT_LABELLER, *labellers):
        raise OptionError(
            f"This server does not allow the labeller {labeller!r}. "
            "Its owner can, with --allow-labeller."
        )
    if given := choices["options"]:
        method = Method.choose(choices["algorithm"], choices["refine"], given, plugins, labeller)
        for options in method.options, method.refiner_options, method.labeller_options:
            _check_sizes(options or Options())


def _check_sizes(options: Options) -> None:
    defaults = type(options)()
    for name, value in msgspec.structs.asdict(options).items():
        if not isinstance(value, int | float) or value == getattr(defaults, name):
            continue
        bounded = {"maximum", "exclusiveMaximum"} & options_schema(type(options))[name].keys()
        if not bounded and not abs(value) <= MAX_OPTION_VALUE:
            raise LimitError(f"Option {name} is over this server's limit of {MAX_OPTION_VALUE:,}.")


def _pair(entry: str) -> tuple[str, str]:
    name, equals, value = entry.partition("=")
    if not equals:
        raise OptionError(f"Expected NAME=VALUE, not {entry!r}.")
    return name, value
