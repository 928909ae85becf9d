from typing import Any

import click

from searchclust.cli.options import Target, index_options, json_option
from searchclust.cli.terminal import show, styled, table, write_json


@click.command()
@json_option
@index_options
def info(as_json: bool, target: Target) -> None:
    """Describe the index: its size, languages and fields."""
    with target.open() as index:
        facts = index.info()
    if as_json:
        write_json(facts)
        return
    saved = facts["settings"].items()
    facts["settings"] = {k: len(v) if isinstance(v, list) else v for k, v in saved if v}
    show(
        table(
            [(styled(k.replace("_", " "), bold=True), styled(_text(v))) for k, v in facts.items()]
        )
    )


def _text(value: Any) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case dict():
            return ", ".join(f"{name} ({_text(part)})" for name, part in value.items()) or "none"
        case list() | tuple():
            return ", ".join(map(_text, value)) or "none"
    return str(value)
