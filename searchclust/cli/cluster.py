from collections.abc import Sequence
from typing import Any

import click

import searchclust
from searchclust.cli import reports
from searchclust.cli.flags import LIST_HELP
from searchclust.cli.options import (
    analysis_options,
    grouping_options,
    method_options,
    paths_argument,
    plugin_option,
    reading_options,
)
from searchclust.cli.output import Output, output_options
from searchclust.cli.terminal import progress
from searchclust.registry import Registry


@click.command(epilog=LIST_HELP)
@paths_argument
@click.option("-q", "--query", default="", help="The query that found these documents, if any.")
@reading_options
@output_options
@grouping_options
@analysis_options
@plugin_option
@method_options
def cluster(
    paths: Sequence[str],
    query: str,
    reading: dict[str, Any],
    output: Output,
    grouping: dict[str, Any],
    analysis: dict[str, Any],
    plugins: Registry,
    method: dict[str, Any],
) -> None:
    """Group the documents in files and folders, with no index. "-" is standard input.

    \b
    searchclust cluster references.ris
    searchclust cluster response.json --query jaguar --format json
    """
    from searchclust.reading import Report, read_documents

    report = Report()
    with progress("Grouping"):
        documents = read_documents(paths, plugins=plugins, report=report, **reading)
        choices = method | grouping | analysis
        result = searchclust.cluster(documents, query, plugins=plugins, **choices)
    try:
        if result.hits or not report.problems:
            output.show(result)
    finally:
        reports.tell_findings(report, plugins)
    reports.require_something(report)
