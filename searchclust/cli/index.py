from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from searchclust.cli import reports
from searchclust.cli.flags import LIST_HELP
from searchclust.cli.options import (
    Target,
    index_options,
    paths_argument,
    reading_options,
    settings_options,
)
from searchclust.cli.settings import extended
from searchclust.cli.terminal import counted, progress, tell
from searchclust.errors import InputError


@click.command(epilog=LIST_HELP)
@paths_argument
@reading_options
@click.option("--strict", is_flag=True, help="Exit with 1 if any file or record was unreadable.")
@settings_options
@index_options
def index(
    paths: Sequence[str],
    reading: dict[str, Any],
    strict: bool,
    changes: dict[str, Any],
    target: Target,
) -> None:
    """Add files and folders to the index, which is made if there is none.

    Run it again to read what has changed and drop what was deleted. "-" is standard input.
    Words and a language that are given here are saved with the index.
    """
    if not any(path == "-" or Path(path).exists() for path in paths):  # make no index for a typo
        raise InputError(f"There is no file or folder {', '.join(paths)}.")
    with target.open(create=True) as opened, progress("Indexing") as advance:
        opened.configure(**extended(opened.settings, changes))
        report = opened.add_files(paths, progress=advance, **reading)
        size = len(opened)
    done = [f"{counted(report.added, 'document')} added"]
    done += [f"{report.updated:,} updated"] * bool(report.updated)
    done += [f"{report.removed:,} removed"] * bool(report.removed)
    done += [f"{counted(report.unchanged, 'file')} unchanged"] * bool(report.unchanged)
    tell(f"{', '.join(done)}. The index holds {counted(size, 'document')}.")
    reports.tell_findings(report, target.plugins)
    reports.require_something(report)
    if strict and report.problems:
        raise click.exceptions.Exit(1)
