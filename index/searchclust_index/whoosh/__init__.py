"""The embedded engine, and the default: a Whoosh index whose segments are NumPy arrays."""

from collections.abc import Mapping
from typing import Any

from searchclust import Registry, hookimpl
from searchclust.backend import Backend, Store
from searchclust.errors import OptionError


def _open(location: str, create: bool, options: Mapping[str, Any], plugins: Registry) -> Store:
    from searchclust_index.whoosh.store import FolderStore

    if options:
        raise OptionError(f"An index in a folder has no option {next(iter(options))!r}.")
    return FolderStore(location, create, plugins)


@hookimpl
def searchclust_backends() -> list[Backend]:
    return [Backend("whoosh", _open, summary="An index in a folder on this machine.")]
