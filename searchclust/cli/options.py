"""Options that several commands share. Each decorator passes the command one argument."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import searchclust
from searchclust.cli.flags import (
    add_section,
    bundle,
    model_flags,
    option_rows,
    pairs_option,
    values_of,
)
from searchclust.errors import NotFoundError
from searchclust.registry import Registry, installed
from searchclust.settings import DEFAULT_ALGORITHM, Grouping, Settings

if TYPE_CHECKING:
    from searchclust import Index

DEFAULT_INDEX = "searchclust-index"


@dataclass(frozen=True)
class Target:
    """The index that a command works on."""

    location: str
    backend_options: Mapping[str, Any]
    plugins: Registry

    def open(self, *, create: bool = False) -> "Index":
        try:
            return searchclust.open(
                self.location,
                create=create,
                plugins=self.plugins,
                backend_options=self.backend_options,
            )
        except NotFoundError as error:
            hint = "Make one with `searchclust index PATH`, or name another with --index."
            raise NotFoundError(f"{error}\n{hint}") from None


def _registry(_: click.Context, __: click.Parameter, files: Sequence[Path]) -> Registry:
    return Registry(files) if files else installed()


def _help_with_options(ctx: click.Context, _: click.Parameter, asked: bool) -> None:
    """The command's help, and then the options of the algorithm and refiner that are chosen."""
    if not asked or ctx.resilient_parsing:
        return
    plugins, page = ctx.params["plugins"], ctx.make_formatter()
    for kind, name in ("clusterers", ctx.params["algorithm"]), ("refiners", ctx.params["refine"]):
        if name:
            add_section(page, f"Options of {name}, for -o", option_rows(plugins.get(kind, name)))
    click.echo(f"{ctx.get_help()}\n\n{page.getvalue()}".rstrip())
    ctx.exit()


_PLUGIN = click.Option(
    ["--plugin", "plugins"],
    multiple=True,
    metavar="FILE.py",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    callback=_registry,
    is_eager=True,
    help="Load a plugin from a single file.",
)
REFINE = click.Option(
    ["--refine"], metavar="NAME", is_eager=True, help="Improve the groups with a refiner."
)
OPTIONS = pairs_option("-o", "--option", "options", help="Set an option of the algorithm.")

plugin_option = bundle("plugins", lambda plugins: plugins, _PLUGIN)

index_options = bundle(
    "target",
    lambda location, backend, plugins: Target(location, values_of(backend), plugins),
    click.Option(
        ["-i", "--index", "location"],
        default=DEFAULT_INDEX,
        envvar="SEARCHCLUST_INDEX",
        show_default=True,
        show_envvar=True,
        metavar="LOCATION",
        help="A folder, or the URL of an OpenSearch index.",
    ),
    pairs_option("--backend-option", "backend", help="Set an option of the index's backend."),
    _PLUGIN,
)

method_options = bundle(
    "method",
    lambda options, **names: {**names, "options": values_of(options)},
    click.Option(
        ["-a", "--algorithm"],
        default=DEFAULT_ALGORITHM,
        show_default=True,
        metavar="NAME",
        is_eager=True,
        help="One of `searchclust plugins`. With --help, lists its options.",
    ),
    OPTIONS,
    REFINE,
    click.Option(
        ["--labeller"], metavar="NAME", help="Rename the folders with a labeller, as llm."
    ),
    # Not eager, unlike click's own, so that it knows the plugins and the algorithm.
    click.Option(
        ["-h", "--help"],
        is_flag=True,
        expose_value=False,
        callback=_help_with_options,
        help="Show this message and exit.",
    ),
)

grouping_options = model_flags("grouping", Grouping)
settings_options = model_flags("changes", Settings)
analysis_options = model_flags(
    "analysis", Settings, only=("language", "user_words", "segmenter", "encoder")
)

reading_options = bundle(
    "reading",
    lambda columns, **others: {"columns": dict(columns) or None, **others},
    pairs_option(
        "--column",
        "columns",
        metavar="ROLE=NAME",
        help="Take the id, title, text, url, authors, year, venue, keywords or doi from a column.",
    ),
    click.Option(["--reader"], metavar="NAME", help="Read every file as this format."),
    click.Option(
        ["--merge/--no-merge"],
        default=None,
        help="Make one document of the records of one paper, as is the default.",
    ),
    click.Option(
        ["--follow-links/--no-follow-links"],
        default=None,
        help="Read what links lead to outside the given folders. By default it is left out.",
    ),
)

paths_argument = click.argument(
    "paths", nargs=-1, required=True, metavar="PATH...", type=click.Path(allow_dash=True)
)

json_option = click.option(
    "--format",
    "as_json",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    callback=lambda _, __, chosen: chosen == "json",
    help="For people, or for programs.",
)
