"""A search engine that answers a query with labelled topic folders."""

import warnings
from importlib import import_module
from typing import TYPE_CHECKING, Any

from searchclust.errors import SearchclustError

if TYPE_CHECKING:
    from searchclust.document import Anchor, Document
    from searchclust.features import Features
    from searchclust.folders.pipeline import cluster
    from searchclust.index import Index, open
    from searchclust.options import Options, about
    from searchclust.plugin import Clusterer, Encoder, Group, Labeller, Refiner, Segmenter, hookimpl
    from searchclust.registry import Registry
    from searchclust.result import Folder, Result
    from searchclust.search.hits import Hit
    from searchclust.search.passages import Passage

__all__ = [
    "Anchor",
    "Clusterer",
    "Document",
    "Encoder",
    "Features",
    "Folder",
    "Group",
    "Hit",
    "Index",
    "Labeller",
    "Options",
    "Passage",
    "Refiner",
    "Registry",
    "Result",
    "SearchclustError",
    "Segmenter",
    "about",
    "cluster",
    "hookimpl",
    "open",
]

# Python complains of Whoosh's source as it first compiles it, naming the file as the module.
warnings.filterwarnings("ignore", category=SyntaxWarning, module=r"(.*[/\\])?whoosh[/\\.]")

# Imported on first use, so that `searchclust --help` does not pay for NumPy.
_MODULES = {
    "document": ["Anchor", "Document"],
    "features": ["Features"],
    "index": ["Index", "open"],
    "options": ["Options", "about"],
    "folders.pipeline": ["cluster"],
    "plugin": ["Clusterer", "Encoder", "Group", "Labeller", "Refiner", "Segmenter", "hookimpl"],
    "registry": ["Registry"],
    "result": ["Folder", "Result"],
    "search.hits": ["Hit"],
    "search.passages": ["Passage"],
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
