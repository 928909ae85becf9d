from dataclasses import replace

import click

from searchclust.cli.options import Target, index_options
from searchclust.cli.output import Output, output_options


@click.command()
@output_options
@index_options
def browse(output: Output, target: Target) -> None:
    """Show the whole collection as a tree of topics, with the number of documents in each.

    \b
    searchclust browse
    searchclust browse --folder 2.1
    """
    if output.top is None and output.folder is None:
        output = replace(output, top=0)
    with target.open() as index:
        output.show(index.browse())
