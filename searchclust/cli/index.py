from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from searchclust.cli import reports
from searchclust.cli.flags import LIST_HELP
from searchclust.cli.options import Target, index_options, reading_options, settings_options
from searchclust.cli.settings import extended
from searchclust.cli.terminal import counted, progress, show, styled, tell
from searchclust.errors import InputError

if TYPE_CHECKING:
    from searchclust.reading import Merge, Report


@click.command(epilog=LIST_HELP)
@click.argument("paths", nargs=-1, metavar="PATH...", type=click.Path(allow_dash=True))
@reading_options
@click.option("--forget", is_flag=True, help="Forget the --column and --reader of earlier runs.")
@click.option("--prune", is_flag=True, help="Drop all files that are gone, wherever they were.")
@click.option("--list-merges", is_flag=True, help="List the documents made of several records.")
@click.option("--strict", is_flag=True, help="Exit with 1 if any file or record was unreadable.")
@settings_options
@index_options
def index(
    paths: Sequence[str],
    reading: dict[str, Any],
    forget: bool,
    prune: bool,
    list_merges: bool,
    strict: bool,
    changes: dict[str, Any],
    target: Target,
) -> None:
    """Add files and folders to the index, which is made if there is none.

    Run it again to read what has changed and drop what was deleted. "-" is standard input.
    How to read the files, and words and a language that are given here, are saved with the index.
    """
    has_work = paths or prune or reading["merge"] is not None
    if not (has_work or (list_merges and not changes)):
        raise click.UsageError("Missing argument 'PATH...'.")
    if paths and not any(path == "-" or Path(path).exists() for path in paths):
        raise InputError(f"There is no file or folder {', '.join(paths)}.")  # and make no index
    if forget:
        reading["columns"] = reading["columns"] or {}
    with target.open(create=bool(paths)) as opened:
        if not has_work:
            _show_merges(opened.merges())
            return
        with progress("Indexing") as advance:
            opened.configure(progress=advance, **extended(opened.settings, changes))
            report = opened.add_files(paths, prune=prune, progress=advance, **reading)
        if list_merges:
            _show_merges(opened.merges())
        tell(f"{_summary(report)}. The index holds {counted(len(opened), 'document')}.")
    reports.tell_findings(report, target.plugins)
    reports.require_something(report)
    if strict and report.problems:
        raise click.exceptions.Exit(1)


def _summary(report: "Report") -> str:
    done = [f"{counted(report.added, 'document')} added"]
    done += [f"{report.updated:,} updated"] * bool(report.updated)
    done += [f"{report.removed:,} removed"] * bool(report.removed)
    done += [f"{counted(report.unchanged, 'file')} unchanged"] * bool(report.unchanged)
    return ", ".join(done)


def _show_merges(merges: Sequence["Merge"]) -> None:
    if not merges:
        tell("No records are merged.")
    for merge in merges:
        heading = f"{styled(merge.title, bold=True)}  {styled(merge.id, dim=True)}"
        show([heading, *(styled(f"  {file}: {id_}") for file, id_ in merge.records)])
