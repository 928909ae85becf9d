import sys

import click

from searchclust.cli.options import Target, index_options
from searchclust.cli.output import Output, output_options


@click.command()
@click.argument("id", required=False)
@click.option("--text", metavar="TEXT", help='Any text, or "-" to read it from standard input.')
@click.option("-n", "--hits", default=10, show_default=True, help="How many documents to list.")
@output_options
@index_options
def similar(id: str | None, text: str | None, hits: int, output: Output, target: Target) -> None:
    """List the documents that are most like the one with this ID, or like a text.

    \b
    searchclust similar P19-1001
    searchclust similar --text - < draft.txt
    """
    if (id is None) == (text is None):
        raise click.UsageError("Give either a document's id or --text.")
    with target.open() as index:
        output.show(index.similar(id, hits, text=sys.stdin.read() if text == "-" else text))
