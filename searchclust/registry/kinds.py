"""The kinds of thing that plugins provide, and what makes one valid."""

from collections.abc import Iterable
from typing import Any, Literal

from searchclust.errors import PluginError
from searchclust.options import Options, options_schema
from searchclust.plugin import Backend, Clusterer, Encoder, Labeller, Reader, Refiner, Segmenter

Kind = Literal[
    "clusterers", "refiners", "labellers", "encoders", "readers", "segmenters", "backends"
]
KINDS: dict[Kind, type] = {
    "clusterers": Clusterer,
    "refiners": Refiner,
    "labellers": Labeller,
    "encoders": Encoder,
    "readers": Reader,
    "segmenters": Segmenter,
    "backends": Backend,
}
"""The class of what each hook lists."""
HOOKS: dict[str, Kind] = {f"searchclust_{kind}": kind for kind in KINDS}


def built_in_kind(module: str) -> Kind | None:
    """What a built-in plugin provides, which its package tells before it is imported."""
    if module.startswith("searchclust_index."):
        return "backends"
    return next((kind for kind in KINDS if module.startswith(f"searchclust_plugins.{kind}.")), None)


def checked_items(kind: Kind, listed: Any) -> dict[str, Any]:
    """What one plugin's hook returned, by name. Raises a `PluginError` if any of it is invalid."""
    items = list(listed) if isinstance(listed, Iterable) else listed
    if not isinstance(items, list) or not all(isinstance(item, KINDS[kind]) for item in items):
        expected = KINDS[kind].__name__
        raise PluginError(f"its hook must return a list of {expected}, not {items!r:.60}")
    for item in items:
        _check_item(item)
    named = {item.name: item for item in items}
    if len(named) < len(items):
        raise PluginError(f"two of its {kind} have the same name")
    return named


def describe_item(item: Any) -> dict[str, Any]:
    """Its name, its summary and the schema of any options, ready for JSON."""
    options = {"options": options_schema(item.options)} if hasattr(item, "options") else {}
    return {"name": item.name, "summary": item.summary, **options}


def _check_item(item: Any) -> None:
    if not (isinstance(item.name, str) and item.name and isinstance(item.summary, str)):
        raise PluginError(f"a name and a summary must be text, as {item.name!r:.60} is not")
    options = getattr(item, "options", Options)
    if not (isinstance(options, type) and issubclass(options, Options)):
        raise PluginError(f"the options of {item.name} must be a subclass of Options")
    options()  # raises unless each option has a default
    options_schema(options)  # raises unless help and forms can show each option's type
