"""How every check reports what it found."""

from collections.abc import Callable, Mapping

from searchclust.errors import PluginError, SearchclustError


class ConformanceError(PluginError, AssertionError):
    """A plugin failed one of the checks in `searchclust.testing`."""


def run_trials(plugin_name: str, trials: Mapping[str, Callable[[], object]]) -> None:
    """Run every trial, each named for its input, and raise one error that lists all that failed."""
    faults = []
    for name, trial in trials.items():
        try:
            trial()
        except SearchclustError as error:
            faults.append(f"On {name}: {error}")
    if faults:
        raise ConformanceError("\n".join([f"{plugin_name} does not conform.", *faults]))
