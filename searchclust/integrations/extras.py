"""Imports the heavy libraries that only some users need."""

from importlib import import_module
from typing import Any

from searchclust.errors import OptionError


def import_extra(module: str, purpose: str, packages: str) -> Any:
    """A module, or an error such as "Reading Parquet needs pyarrow: pip install pyarrow"."""
    try:
        return import_module(module)
    except ImportError as error:
        missing = error.name or module
        raise OptionError(f"{purpose} needs {missing}: pip install {packages}") from error
