"""Reports an exception that a plugin raised."""

import traceback
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from searchclust.errors import PluginError, SearchclustError

T = TypeVar("T")

# The packages that lie between the core and a plugin's own code in a traceback.
_CALLERS = ("searchclust", "importlib", "pluggy", "msgspec")


def guarded(name: str, run: Callable[[], T]) -> T:
    """Runs a plugin's code, and reports any fault in it under the plugin's name."""
    try:
        return run()
    except SearchclustError:
        raise
    except (Exception, SystemExit) as error:
        raise PluginError(f"Plugin {name} raised {describe_fault(error)}") from error


def describe_fault(error: BaseException) -> str:
    """An exception on one line, with the last place that it passed in the plugin's own file."""
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] not in _CALLERS
    ]
    own = [f" ({Path(file).name}, line {line})" for file, line in places if file == places[0][0]]
    return f"{type(error).__name__}: {' '.join(str(error).split()):.300}{own[-1] if own else ''}"
