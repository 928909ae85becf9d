import re
from collections.abc import Iterable, Sequence
from typing import Any

import click

from searchclust.cli.flags import LIST_HELP, bundle, pairs_option
from searchclust.cli.options import Target, grouping_options, index_options, method_options
from searchclust.cli.output import Output, output_options
from searchclust.errors import OptionError
from searchclust.limits import DEFAULT_HITS

_RANGE = re.compile(r"(?=.*\d)(-?\d+(?:\.\d+)?)?\s*\.\.\s*(-?\d+(?:\.\d+)?)?")


def _filters(pairs: Iterable[list[str]]) -> dict[str, Any]:
    filters: dict[str, Any] = {}
    for field, value in pairs:
        ends = _RANGE.fullmatch(value)
        if field in filters and (ends or isinstance(filters[field], dict)):
            raise OptionError(f"A range on {field!r} must be its only filter.")
        if ends:
            filters[field] = {"from": ends[1], "to": ends[2]}
        else:
            filters.setdefault(field, []).append(value)
    return filters


filter_option = bundle(
    "filters",
    _filters,
    pairs_option(
        "--filter",
        "pairs",
        metavar="FIELD=VALUE",
        help="Keep matches with this value, or in a range such as year=2018..2020. "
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
@filter_option
@output_options
@grouping_options
@index_options
@method_options
def search(
    query: Sequence[str],
    hits: str,
    filters: dict[str, Any],
    output: Output,
    grouping: dict[str, Any],
    target: Target,
    method: dict[str, Any],
) -> None:
    """Search the index and group the hits into labelled folders.

    \b
    searchclust search jaguar
    searchclust search '"neural network" NOT image' --filter year=2018..
    searchclust search jaguar --folder 2 --format ris > cats.ris
    """
    with target.open() as index:
        output.show(index.search(" ".join(query), hits=hits, filters=filters, **method, **grouping))
