"""One pluggy manager, which is given each installed plugin only when it is first needed."""

import sys
import threading
from collections.abc import Callable, Iterable
from functools import cache, partial
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

import pluggy

from searchclust import plugin as hookspecs
from searchclust.errors import OptionError, PluginError
from searchclust.registry.faults import describe_fault
from searchclust.registry.kinds import (
    HOOKS,
    KINDS,
    Kind,
    built_in_kind,
    checked_items,
    describe_item,
)


class Registry:
    """The installed plugins, and any single `files` named besides.

    `failures` maps each plugin that could not be loaded to the reason. `objects` are
    those that were given to `register`.
    """

    def __init__(self, files: Iterable[str | Path] = ()) -> None:
        self.files = list(dict.fromkeys(Path(file).absolute() for file in files))
        self.objects: list[object] = []
        self.failures: dict[str, str] = {}
        self._manager = pluggy.PluginManager("searchclust")
        self._manager.add_hookspecs(hookspecs)
        self._provided: dict[Kind, dict[str, Any]] = {kind: {} for kind in KINDS}
        self._lock = threading.RLock()
        self._waiting = sorted(entry_points(group="searchclust"), key=lambda e: (e.name, e.value))
        # A built-in keeps its name even if another plugin is loaded before it.
        self._built_in = {(built_in_kind(e.module), e.name) for e in self._waiting}
        for file in self.files:
            self._load_or_raise(str(file), partial(_import_file, file))

    def register(self, plugin: object) -> None:
        """Add a module or an object whose hooks are marked with `hookimpl`."""
        self._load_or_raise(getattr(plugin, "__name__", type(plugin).__name__), lambda: plugin)
        self.objects.append(plugin)

    def get(self, kind: Kind, name: str) -> Any:
        """One item of a kind. An entry point of its name is tried before any other is imported."""
        if name not in self._provided[kind]:
            self._load_installed(kind, name)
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
        with self._lock:
            self._load_installed(kind)
            return dict(sorted(self._provided[kind].items()))

    def describe(self) -> dict[str, Any]:
        """Names, summaries and option schemas, ready for JSON."""
        described: dict[str, Any] = {
            kind: [describe_item(item) for item in self.all(kind).values()] for kind in KINDS
        }
        failures = [{"name": name, "error": error} for name, error in self.failures.items()]
        return {**described, "failures": failures}

    def _load_installed(self, kind: Kind, name: str | None = None) -> None:
        """Load the entry points that may provide a kind, or just those of them with one name."""

        def wanted(entry: EntryPoint) -> bool:
            return name in (entry.name, None) and built_in_kind(entry.module) in (kind, None)

        with self._lock:
            # A plugin may use the registry while it is imported, so the list is searched afresh.
            while entry := next(filter(wanted, self._waiting), None):
                self._waiting.remove(entry)
                is_built_in = built_in_kind(entry.module) is not None
                if cause := self._load(entry.load, is_built_in):
                    self.failures[entry.name] = cause

    def _load_or_raise(self, name: str, import_plugin: Callable[[], object]) -> None:
        with self._lock:
            if cause := self._load(import_plugin, is_built_in=False):
                self.failures[name] = cause
                raise self._failure(name)

    def _load(self, import_plugin: Callable[[], object], is_built_in: bool) -> str | None:
        """Take all that a plugin provides. If any of it is faulty, take nothing and say why."""
        plugin = None
        try:
            plugin = import_plugin()
            if self._manager.is_registered(plugin):  # several entry points may name one module
                return None
            self._manager.register(plugin, str(id(plugin)))
            offered = self._call_hooks(plugin)
            for kind, items in offered.items():
                for name in items:
                    is_reserved = (kind, name) in self._built_in and not is_built_in
                    if is_reserved or name in self._provided[kind]:
                        raise PluginError(f"the name {name!r} is taken")
        except (Exception, SystemExit) as error:
            if self._manager.is_registered(plugin):
                self._manager.unregister(plugin)
            return str(error) if isinstance(error, PluginError) else describe_fault(error)
        for kind, items in offered.items():
            self._provided[kind].update(items)
        return None

    def _call_hooks(self, plugin: object) -> dict[Kind, dict[str, Any]]:
        """What one plugin lists. It is called alone, so that an error names the right plugin."""
        hooks = [hook.name for hook in self._manager.get_hookcallers(plugin) or ()]
        if not hooks or not HOOKS.keys() >= set(hooks):
            raise PluginError(
                f"@hookimpl must mark one or more of {', '.join(HOOKS)}, and no other"
            )
        others = self._manager.get_plugins() - {plugin}
        offered = {}
        for hook in hooks:
            results = self._manager.subset_hook_caller(hook, others)()  # pluggy leaves out a None
            offered[HOOKS[hook]] = checked_items(HOOKS[hook], results[0] if results else None)
        return offered

    def _failure(self, name: str) -> PluginError:
        return PluginError(f"Plugin {name} failed to load: {self.failures[name]}")


@cache
def installed() -> Registry:
    """The registry for callers that pass none."""
    return Registry()


def _import_file(path: Path) -> ModuleType:
    # Annotations are resolved through sys.modules, where the path keeps two files apart.
    module = ModuleType(f"plugin:{path.resolve()}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module
