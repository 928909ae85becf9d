"""A search engine that answers a query with labelled topic folders."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from searchclust.errors import SearchclustError

if TYPE_CHECKING:
    from searchclust.document import Document
    from searchclust.features import Features
    from searchclust.index import Index, open
    from searchclust.options import Options, about
    from searchclust.pipeline import cluster
    from searchclust.plugin import Clusterer, Group, Refiner, hookimpl
    from searchclust.registry import Registry
    from searchclust.result import Folder, Hit, Result

__all__ = [
    "Clusterer",
    "Document",
    "Features",
    "Folder",
    "Group",
    "Hit",
    "Index",
    "Options",
    "Refiner",
    "Registry",
    "Result",
    "SearchclustError",
    "about",
    "cluster",
    "hookimpl",
    "open",
]

# Imported on first use, so that `searchclust --help` does not pay for NumPy.
_MODULES = {
    "document": ["Document"],
    "features": ["Features"],
    "index": ["Index", "open"],
    "options": ["Options", "about"],
    "pipeline": ["cluster"],
    "plugin": ["Clusterer", "Group", "Refiner", "hookimpl"],
    "registry": ["Registry"],
    "result": ["Folder", "Hit", "Result"],
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
