"""The distributed engine: an index on an OpenSearch cluster."""

from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

from searchclust import Registry, hookimpl
from searchclust.backend import Backend, Store
from searchclust.errors import StorageError


def _open(location: str, create: bool, options: Mapping[str, Any], plugins: Registry) -> Store:
    if find_spec("opensearchpy") is None:
        raise StorageError(
            "An index at a URL needs the OpenSearch client: pip install opensearch-py"
        )
    from searchclust_index.opensearch.store import open_store

    return open_store(location, create, options, plugins)


@hookimpl
def searchclust_backends() -> list[Backend]:
    return [Backend("opensearch", _open, ("http", "https"), "An index on an OpenSearch cluster.")]
