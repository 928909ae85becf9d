"""Finds plugins, loads them when needed, and keeps a broken one from harming the rest."""

from __future__ import annotations

import runpy
import threading
from collections.abc import Callable, Iterable
from functools import cache, partial
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal

import pluggy

from searchclust import plugin
from searchclust.errors import OptionError, PluginError
from searchclust.options import options_schema

Kind = Literal["clusterers", "refiners", "readers", "backends"]
KINDS: dict[Kind, tuple[str, str]] = {
    "clusterers": ("searchclust.plugin", "Clusterer"),
    "refiners": ("searchclust.plugin", "Refiner"),
    "readers": ("searchclust.reading", "Reader"),
    "backends": ("searchclust.backend", "Backend"),
}


class Registry:
    """The installed plugins, and any single `files` named besides.

    `failures` maps each plugin that could not be loaded to the reason.
    """

    def __init__(self, files: Iterable[str | Path] = ()) -> None:
        self.failures: dict[str, str] = {}
        self._manager = pluggy.PluginManager("searchclust")
        self._manager.add_hookspecs(plugin)
        self._provided: dict[Kind, dict[str, Any]] = {kind: {} for kind in KINDS}
        self._lock = threading.RLock()
        # Built-ins come first, so that a newcomer cannot take their names.
        self._waiting = sorted(
            entry_points(group="searchclust"),
            key=lambda entry: (not entry.module.startswith(_BUILT_IN), entry.name),
        )
        for file in files:
            self._load(str(file), partial(_run_file, Path(file)))
            if str(file) in self.failures:
                raise self._failure(str(file))

    def get(self, kind: Kind, name: str) -> Any:
        """One clusterer, refiner, reader or backend, by name."""
        if name not in self._provided[kind]:
            self._load_installed(only=name)
        provided = self._provided[kind] if name in self._provided[kind] else self.all(kind)
        if name in provided:
            return provided[name]
        if name in self.failures:
            raise self._failure(name)
        broken = f" Failed to load: {', '.join(self.failures)}." if self.failures else ""
        known = ", ".join(provided)
        raise OptionError(f"There is no {kind[:-1]} {name!r}. Choose from {known}.{broken}")

    def all(self, kind: Kind) -> dict[str, Any]:
        """Everything of one kind, by name."""
        self._load_installed()
        return dict(sorted(self._provided[kind].items()))

    def describe(self) -> dict[str, Any]:
        """Names, summaries and option schemas, ready for JSON."""
        described = {kind: [_describe(item) for item in self.all(kind).values()] for kind in KINDS}
        failures = [{"name": name, "error": error} for name, error in self.failures.items()]
        return {**described, "failures": failures}

    def _load_installed(self, only: str | None = None) -> None:
        with self._lock:
            for entry in [entry for entry in self._waiting if only in (None, entry.name)]:
                self._waiting.remove(entry)
                taken = self._manager.has_plugin(entry.name)
                self._load(entry.value if taken else entry.name, entry.load)

    def _load(self, name: str, load: Callable[[], object]) -> None:
        try:
            self._manager.register(load(), name)
            for kind, provided in [(kind, self._ask(name, kind)) for kind in KINDS]:
                self._provided[kind].update(provided)
        except (Exception, SystemExit) as error:
            self.failures[name] = f"{type(error).__name__}: {error}"

    def _ask(self, name: str, kind: Kind) -> dict[str, Any]:
        others = [module for other, module in self._manager.list_name_plugin() if other != name]
        answers = self._manager.subset_hook_caller(f"searchclust_{kind}", others)()
        items = [item for answer in answers for item in answer]
        module, expected = KINDS[kind]
        for item in items:
            if not isinstance(item, getattr(import_module(module), expected)):
                raise TypeError(f"searchclust_{kind} must list {expected}s, not {item!r}")
            if item.name in self._provided[kind] or self._is_built_in(item.name):
                raise ValueError(f"the name {item.name!r} is taken")
            if hasattr(item, "options"):
                item.options()  # fails here, with the plugin's name, if one lacks a default
        return {item.name: item for item in items}

    def _is_built_in(self, name: str) -> bool:
        return any(e.name == name and e.module.startswith(_BUILT_IN) for e in self._waiting)

    def _failure(self, name: str) -> PluginError:
        return PluginError(f"Plugin {name} failed to load: {self.failures[name]}")


_BUILT_IN = ("searchclust_plugins.", "searchclust_index.")


@cache
def installed() -> Registry:
    """The registry for callers that pass none."""
    return Registry()


def _run_file(path: Path) -> object:
    return SimpleNamespace(**runpy.run_path(str(path)))


def _describe(item: Any) -> dict[str, Any]:
    options = {"options": options_schema(item.options)} if hasattr(item, "options") else {}
    return {"name": item.name, "summary": item.summary, **options}
