from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from searchclust.cli.options import Target, index_options
from searchclust.cli.output import Output, output_options
from searchclust.cli.search import filter_option

if TYPE_CHECKING:
    from searchclust import Folder

_TEXT_DEPTH = 2


@click.command()
@click.option(
    "--depth",
    type=click.IntRange(1),
    metavar="N",
    help=f"Levels of topics to give.  [default: {_TEXT_DEPTH} as text, else all]",
)
@filter_option
@output_options
@index_options
def browse(depth: int | None, filters: dict[str, Any], output: Output, target: Target) -> None:
    """Show the whole collection as a tree of topics, with the number of documents in each.

    \b
    searchclust browse
    searchclust browse --folder 2.1
    searchclust browse --filter year=2018..2020
    """
    if output.top is None and output.folder is None:
        output = replace(output, top=0)
    with target.open() as index:
        result = index.browse(filters=filters)
        if depth := depth or _TEXT_DEPTH * (output.format == "text"):
            _prune((result.folder(output.folder) if output.folder else result).folders, depth)
        output.show(result)


def _prune(folders: "list[Folder]", depth: int) -> None:
    """Leaves this many levels of sub-folders."""
    for folder in folders:
        if depth == 1:
            folder.folders = []
        _prune(folder.folders, depth - 1)
