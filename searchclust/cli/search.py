from collections.abc import Sequence
from typing import Any

import click

from searchclust.cli.flags import LIST_HELP, bundle, pairs_option
from searchclust.cli.options import Target, grouping_options, index_options, method_options
from searchclust.cli.output import Output, output_options
from searchclust.settings import DEFAULT_HITS


def _filters(pairs: Sequence[list[str]]) -> dict[str, Any]:
    from searchclust.search.filters import filters_from_text

    return filters_from_text(pairs)


filter_option = bundle(
    "filters",
    _filters,
    pairs_option(
        "--filter",
        "pairs",
        metavar="FIELD=VALUE",
        help="Keep matches with this value, or in a range such as year=2018..2020 "
        "or date=2019-01..2019-06. "
        "Repeat a field to allow several values.",
    ),
)


@click.command(epilog=LIST_HELP)
@click.argument("query", nargs=-1, required=True)
@click.option(
    "-n",
    "--hits",
    default=str(DEFAULT_HITS),
    show_default=True,
    metavar="N|all",
    help="How many of the best matches to group.",
)
@click.option(
    "--match",
    type=click.Choice(["auto", "all", "any"], case_sensitive=False),
    default="auto",
    help="all: only documents with every word. any: those with any of them. "
    "auto: near matches join when few have every word.  [default: auto]",
)
@click.option(
    "--sort",
    type=click.Choice(["best", "newest", "oldest"], case_sensitive=False),
    default="best",
    help="The order of all the matches, of which the first are grouped.  [default: best]",
)
@click.option(
    "--within", multiple=True, metavar="TOPIC", help="Search inside a topic of browse, such as 2.1."
)
@click.option("--passages", is_flag=True, help="Make passages the hits, not whole documents.")
@filter_option
@output_options
@grouping_options
@index_options
@method_options
def search(
    query: Sequence[str],
    filters: dict[str, Any],
    output: Output,
    grouping: dict[str, Any],
    target: Target,
    method: dict[str, Any],
    **choices: Any,
) -> None:
    """Search the index and group the hits into labelled folders.

    \b
    searchclust search jaguar
    searchclust search how do jaguars hunt
    searchclust search 'jaguar -car'
    searchclust search '"neural network" NOT image' --filter year=2018..
    searchclust search jaguar --folder 2 --format ris > cats.ris
    """
    with target.open() as index:
        output.show(index.search(" ".join(query), filters=filters, **choices, **method, **grouping))
