from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import click
import msgspec

from searchclust.cli.flags import LIST_HELP
from searchclust.cli.options import Target, index_options, json_option, settings_options
from searchclust.cli.terminal import fitted, progress, show, styled, table, write_json
from searchclust.errors import NotFoundError
from searchclust.settings import Settings

_NAMES = {name.replace("_", "-"): name for name in Settings.__struct_fields__}
_WHEN_UNSET = {"language": "detected", "segmenter": "rjieba"}


@click.command(epilog=LIST_HELP)
@settings_options
@click.option("--remove", is_flag=True, help="Take the given entries out instead of adding them.")
@click.option(
    "--clear",
    multiple=True,
    type=click.Choice(list(_NAMES)),
    metavar="NAME",
    help="Empty a setting first, such as stop-words or language.",
)
@json_option
@index_options
def settings(
    changes: dict[str, Any], remove: bool, clear: Sequence[str], as_json: bool, target: Target
) -> None:
    """Show the settings that are saved with the index, after adding any that are given.

    A new language, user word or segmenter rebuilds the index from its stored documents.

    \b
    searchclust settings --banned-labels "Home Page" --synonyms photo,picture
    searchclust settings --clear stop-words --stop-words @stop.txt
    """
    with target.open() as index:
        if changes or clear:
            cleared = {_NAMES[name]: getattr(Settings(), _NAMES[name]) for name in clear}
            base = msgspec.structs.replace(index.settings, **cleared)
            with progress("Saving") as advance:
                changed = cleared | (_without if remove else extended)(base, changes)
                index.configure(progress=advance, **changed)
        saved = index.settings
    if as_json:
        write_json(saved)
    else:
        show(_lines(saved))


def extended(saved: Settings, changes: Mapping[str, Any]) -> dict[str, Any]:
    """The changes, with each list added to the one that is saved."""
    return {
        name: tuple(dict.fromkeys(getattr(saved, name) + new)) if isinstance(new, tuple) else new
        for name, new in changes.items()
    }


def _without(saved: Settings, changes: Mapping[str, Any]) -> dict[str, Any]:
    left = {}
    for name, entries in changes.items():
        if not isinstance(entries, tuple):
            raise click.UsageError(f"Use --clear {name} to remove that.")
        kept = {_identity(entry): entry for entry in getattr(saved, name)}
        for entry in entries:
            if kept.pop(_identity(entry), None) is None:
                raise NotFoundError(f"{_text(entry)!r} is not among the saved {name}.")
        left[name] = tuple(kept.values())
    return left


def _identity(entry: str | Sequence[str]) -> frozenset[str]:
    return frozenset(map(str.casefold, [entry] if isinstance(entry, str) else entry))


def _text(entry: str | Sequence[str]) -> str:
    return entry if isinstance(entry, str) else " = ".join(entry)


def _lines(saved: Settings) -> Iterator[str]:
    rows, used = [], max(map(len, _NAMES)) + 2
    for flag, name in _NAMES.items():
        value = getattr(saved, name)
        text = ", ".join(map(_text, value)) if isinstance(value, tuple) else value
        shown = text or _WHEN_UNSET.get(name, "none")
        rows.append((styled(flag, bold=True), fitted(shown, used, lines=4)))
    return table(rows)
