"""Runs a clusterer and a refiner with checked options, and checks what they return."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import msgspec
import numpy as np

from searchclust.errors import OptionError, PluginError, SearchclustError
from searchclust.features import Features
from searchclust.options import Options, parse_options
from searchclust.plugin import Clusterer, Group, Refiner
from searchclust.registry import Registry, describe_fault, installed
from searchclust.settings import DEFAULT_ALGORITHM

_DEEPEST = 8  # levels of children that a plugin may return
T = TypeVar("T")


@dataclass(frozen=True)
class Method:
    """A clusterer, perhaps a refiner, and their options."""

    clusterer: Clusterer
    options: Options
    refiner: Refiner | None = None
    refiner_options: Options | None = None

    @classmethod
    def choose(
        cls,
        algorithm: str | Clusterer | None = None,
        refine: str | Refiner | None = None,
        options: Mapping[str, Any] | None = None,
        plugins: Registry | None = None,
    ) -> "Method":
        """Look the names up. Options of the refiner carry its name, as in "reorganize.rounds"."""
        plugins = plugins or installed()
        if options is not None and not isinstance(options, Mapping):
            raise OptionError('Options map a name to its value, as in {"k": 5}.')
        own = dict(options or {})
        clusterer = algorithm or DEFAULT_ALGORITHM
        if not isinstance(clusterer, Clusterer):
            clusterer = plugins.get("clusterers", str(clusterer))
        refiner, refiner_options = None, None
        if refine:
            refiner = refine if isinstance(refine, Refiner) else plugins.get("refiners", refine)
            prefix = f"{refiner.name}."
            names = [name for name in own if name.startswith(prefix)]
            theirs = {name.removeprefix(prefix): own.pop(name) for name in names}
            refiner_options = parse_options(refiner.options, theirs, refiner.name)
        checked = parse_options(clusterer.options, own, clusterer.name)
        return cls(clusterer, checked, refiner, refiner_options)

    def run(self, features: Features) -> list[Group]:
        """Groups whose members are arrays of valid rows, and include those of their children."""
        name, cluster, refiner = self.clusterer.name, self.clusterer.cluster, self.refiner
        groups = _run_checked(name, lambda: cluster(features, self.options), features.size)
        if not refiner or not groups:
            return groups
        space, options = self.space(features), self.refiner_options
        return _run_checked(
            refiner.name, lambda: refiner.refine(groups, space, options), features.size
        )

    def space(self, features: Features) -> Any:
        """The rows that the clusterer works on."""
        return _guarded(self.clusterer.name, lambda: self.clusterer.space(features, self.options))

    def for_sub_folders(self) -> "Method":
        """A number of groups that was asked for is that of the top level alone."""
        defaults = msgspec.structs.asdict(self.clusterer.options())
        if "k" not in defaults:
            return self
        return replace(self, options=msgspec.structs.replace(self.options, k=defaults["k"]))


def _guarded(name: str, run: Callable[[], T]) -> T:
    """Runs a plugin's code, and reports any fault in it under the plugin's name."""
    try:
        return run()
    except SearchclustError:
        raise
    except (Exception, SystemExit) as error:
        raise PluginError(f"Plugin {name} raised {describe_fault(error)}") from error


def _run_checked(name: str, run: Callable[[], Sequence[Group]], size: int) -> list[Group]:
    def checked() -> list[Group]:
        groups = run()
        groups = list(groups) if isinstance(groups, Iterator) else groups
        try:
            return _checked(groups, size, _DEEPEST)
        except (TypeError, ValueError) as error:
            raise PluginError(f"Plugin {name} returned invalid groups: {error}.") from None

    return _guarded(name, checked)


def _checked(groups: Sequence[Group], size: int, levels: int) -> list[Group]:
    if not isinstance(groups, list | tuple) or not all(isinstance(g, Group) for g in groups):
        raise TypeError(f"expected a list of Group, not {groups!r:.60}")
    if groups and not levels:
        raise ValueError(f"they are nested over {_DEEPEST} deep")
    checked = [_checked_group(group, size, levels) for group in groups]
    return [group for group in checked if len(group.members)]


def _checked_group(group: Group, size: int, levels: int) -> Group:
    given = group.members
    members = np.asarray(given if isinstance(given, np.ndarray) else list(given))
    if members.ndim != 1 or (len(members) and members.dtype.kind not in "iu"):
        raise TypeError("members must be whole numbers")
    members = members.astype(np.intp, copy=False)
    if len(members) and not 0 <= members.min() <= members.max() < size:
        raise ValueError(f"members must be rows from 0 to {size - 1}")
    if group.label is not None and not isinstance(group.label, str):
        raise TypeError(f"a label must be text, not {type(group.label).__name__}")
    strengths = None if group.strengths is None else np.asarray(group.strengths, float)
    if strengths is not None:
        if strengths.shape != members.shape:
            raise ValueError("there must be one strength for each member")
        if not (np.abs(strengths - 0.5) <= 0.501).all():
            raise ValueError("strengths must be from 0 to 1")
    children = _checked(group.children, size, levels - 1)
    if children:
        # A parent holds all its children's hits, even those that the plugin left out of it.
        strays = np.setdiff1d(np.concatenate([child.members for child in children]), members)
        members, strengths = np.append(members, strays), None if len(strays) else strengths
    return Group(members, strengths, group.label, children)
