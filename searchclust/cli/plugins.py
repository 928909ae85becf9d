import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from searchclust.cli.flags import add_section, option_rows
from searchclust.cli.options import json_option, plugin_option
from searchclust.cli.terminal import plain, show, write_json
from searchclust.registry import KINDS, Registry, installed
from searchclust.scaffold import FIRST_COMMANDS, write_plugin


@click.group(invoke_without_command=True)
@json_option
@plugin_option
@click.pass_context
def plugins(ctx: click.Context, as_json: bool, plugins: Registry) -> None:
    """List what the installed plugins provide, and any plugin that failed to load."""
    if ctx.invoked_subcommand:
        ctx.obj = plugins
        return
    described, page = plugins.describe(), ctx.make_formatter()
    if as_json:
        write_json(described)
        return
    sections = {
        kind.capitalize(): [(item["name"], _summary(item)) for item in described[kind]]
        for kind in KINDS
    }
    sections["Failed to load"] = list(plugins.failures.items())
    for title, rows in sections.items():
        add_section(page, title, rows)
    show([page.getvalue(), "`searchclust plugins show NAME` explains an algorithm's options."])


@plugins.command("show")
@click.argument("name")
@plugin_option
@click.pass_context
def show_options(ctx: click.Context, name: str, plugins: Registry) -> None:
    """Explain the options of an algorithm, a refiner or a labeller."""
    plugins = ctx.obj if plugins is installed() else plugins
    page = ctx.make_formatter()
    others = plugins.all("refiners") | plugins.all("labellers")
    item = others.get(name) or plugins.get("clusterers", name)
    page.write_text(plain(f"{name}: {item.summary}"))
    add_section(page, "Options, for -o", option_rows(item))
    show([page.getvalue()])


@plugins.command()
@click.argument("folder", metavar="NAME", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--kind",
    type=click.Choice(list(FIRST_COMMANDS)),
    default="clusterer",
    show_default=True,
    help="What the plugin provides.",
)
def new(folder: Path, kind: str) -> None:
    """Write a package with a working plugin and its tests, into the folder NAME."""
    name = write_plugin(folder, installed(), kind)
    steps = f"cd {shlex.quote(str(folder))}", 'pip install -e ".[test]"', "pytest"
    lines = [f"Wrote the {kind} {name} to {folder}. Next:"]
    lines += [f"  {step}" for step in (*steps, FIRST_COMMANDS[kind].format(name=name))]
    show(map(plain, lines))


def _summary(item: Mapping[str, Any]) -> str:
    options = ", ".join(item.get("options", ()))
    return f"{item['summary']} Options: {options}." if options else str(item["summary"])
