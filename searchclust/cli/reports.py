"""What a run that read files says at its end."""

from __future__ import annotations

from typing import TYPE_CHECKING

from searchclust.cli.terminal import counted, tell
from searchclust.errors import InputError

if TYPE_CHECKING:
    from searchclust.reading import Report
    from searchclust.registry import Registry


def tell_findings(report: Report, plugins: Registry) -> None:
    """The choices that were made for the user, and last whatever could not be read."""
    for note in report.notes:
        tell(note)
    if report.merged:
        tell(f"Merged {counted(report.merged, 'duplicate record')}; each paper counts once.")
    for name, cause in plugins.failures.items():  # it may be the reader that a file needed
        tell(f"Plugin {name} failed to load: {cause}")
    for problem in report.problems:
        tell(f"Could not read {problem}")


def require_something(report: Report) -> None:
    """Problems fail a run only if nothing else came of it."""
    done = report.added, report.updated, report.removed, report.unchanged, report.merged
    if report.problems and not any(done):
        raise InputError("No documents could be read.")
