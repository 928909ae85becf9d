"""Finds plugins, loads them when needed, and keeps a broken one from harming the rest."""

from __future__ import annotations

import sys
import threading
import traceback
from collections.abc import Callable, Iterable
from functools import cache, partial
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, NamedTuple

import pluggy

from searchclust import plugin
from searchclust.errors import OptionError, PluginError
from searchclust.options import Options, options_schema


class _Items(NamedTuple):
    """The class that a hook lists, and the package that holds the built-in ones."""

    module: str
    name: str
    built_in: str


Kind = Literal["clusterers", "refiners", "readers", "backends"]
KINDS: dict[Kind, _Items] = {
    "clusterers": _Items("searchclust.plugin", "Clusterer", "searchclust_plugins.clusterers."),
    "refiners": _Items("searchclust.plugin", "Refiner", "searchclust_plugins.refiners."),
    "readers": _Items("searchclust.reading", "Reader", "searchclust_plugins.readers."),
    "backends": _Items("searchclust.backend", "Backend", "searchclust_index."),
}
_BUILT_IN = tuple(items.built_in for items in KINDS.values())
# What lies between the core and a plugin's own code in a traceback.
_MACHINERY = ("searchclust", "importlib", "pluggy", "msgspec")


class Registry:
    """The installed plugins, and any single `files` named besides.

    `failures` maps each plugin that could not be loaded to the reason.
    """

    def __init__(self, files: Iterable[str | Path] = ()) -> None:
        self.files = list(dict.fromkeys(map(Path, files)))
        self.failures: dict[str, str] = {}
        self._provided: dict[Kind, dict[str, Any]] = {kind: {} for kind in KINDS}
        self._lock = threading.RLock()
        self._waiting = sorted(entry_points(group="searchclust"), key=lambda e: (e.name, e.value))
        self._reserved = {e.name: e.module for e in self._waiting if e.module.startswith(_BUILT_IN)}
        for file in self.files:
            self._load(str(file), partial(_import_file, file))
            if str(file) in self.failures:
                raise self._failure(str(file))

    def get(self, kind: Kind, name: str) -> Any:
        """One clusterer, refiner, reader or backend. An entry point of its name is tried first."""
        if name not in self._provided[kind]:
            self._load_installed(lambda entry: entry.name == name)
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
        others = tuple(items.built_in for other, items in KINDS.items() if other != kind)
        self._load_installed(lambda entry: not entry.module.startswith(others))
        with self._lock:
            return dict(sorted(self._provided[kind].items()))

    def describe(self) -> dict[str, Any]:
        """Names, summaries and option schemas, ready for JSON."""
        described: dict[str, Any] = {
            kind: [_describe(item) for item in self.all(kind).values()] for kind in KINDS
        }
        failures = [{"name": name, "error": error} for name, error in self.failures.items()]
        return {**described, "failures": failures}

    def _load_installed(self, wanted: Callable[[EntryPoint], bool]) -> None:
        with self._lock:
            for entry in list(filter(wanted, self._waiting)):
                self._waiting.remove(entry)
                self._load(entry.name, entry.load, entry.module)

    def _load(self, name: str, load: Callable[[], object], module: str = "") -> None:
        """Take all that a plugin provides or, if any of it is faulty, nothing."""
        try:
            offered = _offered(load())
            for kind, items in offered.items():
                for item in items:
                    owner = self._reserved.get(item, module)
                    reserved = owner != module and owner.startswith(KINDS[kind].built_in)
                    if reserved or item in self._provided[kind]:
                        raise PluginError(f"the name {item!r} is taken")
        except PluginError as error:
            self.failures[name] = str(error)
        except (Exception, SystemExit) as error:
            self.failures[name] = describe_fault(error)
        else:
            for kind, items in offered.items():
                self._provided[kind].update(items)

    def _failure(self, name: str) -> PluginError:
        return PluginError(f"Plugin {name} failed to load: {self.failures[name]}")


@cache
def installed() -> Registry:
    """The registry for callers that pass none."""
    return Registry()


def describe_fault(error: BaseException) -> str:
    """An exception on one line, with the last place that it passed in the plugin's own file."""
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] not in _MACHINERY
    ]
    own = [f" ({Path(file).name}, line {line})" for file, line in places if file == places[0][0]]
    return f"{type(error).__name__}: {' '.join(str(error).split()):.300}{own[-1] if own else ''}"


def _import_file(path: Path) -> ModuleType:
    # Annotations are resolved through sys.modules, where the path keeps two files apart.
    module = ModuleType(f"plugin:{path.resolve()}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module


def _offered(module: object) -> dict[Kind, dict[str, Any]]:
    """What each hook of one plugin lists, by name."""
    manager = pluggy.PluginManager("searchclust")
    manager.add_hookspecs(plugin)
    manager.register(module, "plugin")
    hooks = [hook.name for hook in manager.get_hookcallers(module) or ()]
    known = {f"searchclust_{kind}": kind for kind in KINDS}
    if not hooks or not known.keys() >= set(hooks):
        raise PluginError(f"@hookimpl must mark one or more of {', '.join(known)}, and no other")
    return {known[hook]: _checked(known[hook], *getattr(manager.hook, hook)()) for hook in hooks}


def _checked(kind: Kind, items: Any = None) -> dict[str, Any]:
    expected = getattr(import_module(KINDS[kind].module), KINDS[kind].name)
    items = list(items) if isinstance(items, Iterable) else items
    if not isinstance(items, list) or not all(isinstance(item, expected) for item in items):
        raise PluginError(f"its hook must return a list of {expected.__name__}, not {items!r:.60}")
    for item in items:
        if not (isinstance(item.name, str) and item.name and isinstance(item.summary, str)):
            raise PluginError(f"a name and a summary must be text, as {item.name!r:.60} is not")
        model = getattr(item, "options", Options)
        if not (isinstance(model, type) and issubclass(model, Options)):
            raise PluginError(f"the options of {item.name} must be a subclass of Options")
        model()  # each option needs a default,
        options_schema(model)  # and a type that help and forms can show
    named = {item.name: item for item in items}
    if len(named) < len(items):
        raise PluginError(f"two of its {kind} have the same name")
    return named


def _describe(item: Any) -> dict[str, Any]:
    options = {"options": options_schema(item.options)} if hasattr(item, "options") else {}
    return {"name": item.name, "summary": item.summary, **options}
