"""Turns options models into flags and help, and the text of a flag into a value."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click
import msgspec

from searchclust.cli.terminal import plain
from searchclust.options import Options, options_schema
from searchclust.plugin import Clusterer, Labeller, Refiner

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]
LIST_HELP = (
    "A LIST is separated by commas, or is @FILE with an entry on each line. "
    "A SET is a list of words that go together, or @FILE with a set on each line. "
    "Both may be repeated."
)
_SEPARATOR = re.compile("[,，、=\t]")
_JIEBA_COLUMNS = re.compile(r"(?<=[^\x00-\x7f])(\s+\d+)?(\s+[a-z]{1,4})?$")


def bundle(name: str, build: Callable[..., Any], *options: click.Option) -> Decorator:
    """Give a command these options, and pass it what `build` makes of their values as `name`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def bundled(**values: Any) -> Any:
            own = {o.name: values.pop(o.name) for o in options if o.name and o.expose_value}
            return command(**values, **{name: build(**own)})

        # The list that click's own decorators add to, last option first.
        vars(bundled).setdefault("__click_params__", []).extend(reversed(options))
        return bundled

    return decorate


def pairs_option(*names: str, help: str, metavar: str = "KEY=VALUE") -> click.Option:
    """A flag that may be repeated, and gives a list of keys and values."""

    def split(_: click.Context, __: click.Parameter, given: Iterable[str]) -> list[list[str]]:
        pairs = [text.split("=", 1) for text in given]
        if any(len(pair) < 2 or not pair[0].strip() for pair in pairs):
            raise click.BadParameter(f"write it as {metavar}.")
        return [[key.strip(), value.strip()] for key, value in pairs]

    return click.Option(names, multiple=True, metavar=metavar, callback=split, help=help)


def values_of(pairs: Iterable[list[str]]) -> dict[str, Any]:
    """Lists and mappings are written as JSON. The rest stays text, for its model to convert."""
    return {key: _json_or_text(value) for key, value in pairs}


def model_flags(name: str, model: type[Options], only: Iterable[str] = ()) -> Decorator:
    """A flag for each field of a model. The command gets a dict of those that were given."""
    fields = msgspec.inspect.type_info(model).fields  # type: ignore[attr-defined]
    flags = [_flag(field) for field in fields if not only or field.name in only]
    return bundle(
        name, lambda **given: {k: v for k, v in given.items() if v not in (None, ())}, *flags
    )


def add_section(page: click.HelpFormatter, title: str, rows: Sequence[tuple[str, str]]) -> None:
    """A titled list of terms and what they mean, unless it is empty."""
    if rows:
        with page.section(plain(title)):
            page.write_dl([(plain(term), plain(meaning)) for term, meaning in rows])


def option_rows(owner: Clusterer | Refiner | Labeller) -> list[tuple[str, str]]:
    """Help for a plugin's options: each with its default, what it does and what it may be."""
    rows, prefix = [], "" if isinstance(owner, Clusterer) else f"{owner.name}."
    for name, option in options_schema(owner.options).items():
        default = option.get("default", "")
        allowed = [text for choice in option.get("anyOf", [option]) for text in _allowed(choice)]
        about = option.get("description", ""), f"[{', '.join(allowed)}]" if allowed else ""
        shown = default if isinstance(default, str) else json.dumps(default)
        rows.append((f"{prefix}{name}={shown}", " ".join(about).strip()))
    return rows


def _allowed(option: Mapping[str, Any]) -> Iterator[str]:
    yield from map(str, option.get("enum", ()))
    signs = {"minimum": ">=", "exclusiveMinimum": ">", "maximum": "<=", "exclusiveMaximum": "<"}
    yield from (f"{sign} {option[bound]}" for bound, sign in signs.items() if bound in option)


def _json_or_text(value: str) -> Any:
    try:
        return json.loads(value) if value.startswith(("[", "{")) else value
    except (ValueError, RecursionError):
        return value


def _flag(field: msgspec.inspect.Field) -> click.Option:
    flag, about = "--" + field.name.replace("_", "-"), field.type
    assert isinstance(about, msgspec.inspect.Metadata) and about.extra_json_schema
    kind, text = about.type, about.extra_json_schema["description"]
    if isinstance(kind, msgspec.inspect.BoolType):
        default = "  [default: yes]" if field.default else ""
        negative = f"/--no-{flag[2:]}" if field.default else ""
        return click.Option([flag + negative], is_flag=True, default=None, help=text + default)
    if isinstance(kind, msgspec.inspect.VarTupleType):
        nested = isinstance(kind.item_type, msgspec.inspect.VarTupleType)
        read, metavar = (_sets, "SET") if nested else (_entries, "LIST")
        return click.Option([flag], multiple=True, metavar=metavar, callback=read, help=text)
    parts = getattr(kind, "types", [kind])
    is_number = any(isinstance(part, msgspec.inspect.IntType) for part in parts)
    return click.Option([flag], type=int if is_number else str, help=text)


def _entries(_: click.Context, flag: click.Parameter, given: Iterable[str]) -> tuple[str, ...]:
    entries = [entry for entries in _split(given) for entry in entries]
    if flag.name == "user_words":  # a line of jieba's dictionaries may go on "120 n"
        entries = [_JIEBA_COLUMNS.sub("", entry, count=1) for entry in entries]
    return tuple(dict.fromkeys(entries))


def _sets(
    _: click.Context, __: click.Parameter, given: Iterable[str]
) -> tuple[tuple[str, ...], ...]:
    sets = _split(given)
    if lone := [words[0] for words in sets if len(words) < 2]:
        raise click.BadParameter(f"{lone[0]!r} stands alone; write a set as photo,picture.")
    return sets


def _split(given: Iterable[str]) -> tuple[tuple[str, ...], ...]:
    lines = [line for text in given for line in _lines(text)]
    sets = (tuple(filter(None, map(str.strip, _SEPARATOR.split(line)))) for line in lines)
    return tuple(filter(None, sets))


def _lines(text: str) -> list[str]:
    if not text.startswith("@") or text.startswith("@@"):
        return [text.removeprefix("@")]
    from searchclust.reading import Source

    path = Path(text[1:]).expanduser()
    if not path.is_file():
        raise click.BadParameter(f"there is no file {path}.")
    lines = Source(path, path.name, str(path)).lines()
    return [line for line in lines if not line.lstrip().startswith("#")]
