"""Runs a clusterer and a refiner with checked options, and checks what they return."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec
import numpy as np

from searchclust.errors import OptionError, PluginError
from searchclust.features import Features
from searchclust.folders.refiling import refiled
from searchclust.options import Options, parse_options
from searchclust.plugin import Clusterer, Group, Labeller, Refiner
from searchclust.registry import Registry, guarded, installed
from searchclust.settings import DEFAULT_ALGORITHM

DEFAULT_LABELLER = "phrases"
_DEEPEST = 8  # levels of children that a plugin may return


@dataclass(frozen=True)
class Method:
    """A clusterer, perhaps a refiner, the labellers, and their options."""

    clusterer: Clusterer
    options: Options
    refiner: Refiner | None = None
    refiner_options: Options | None = None
    labeller: Labeller | None = None
    """The one that the user chose, if any. It renames the folders after the default one."""
    labeller_options: Options | None = None
    default_labeller: Labeller = field(
        default_factory=lambda: installed().get("labellers", DEFAULT_LABELLER)
    )

    @classmethod
    def choose(
        cls,
        algorithm: str | Clusterer | None = None,
        refine: str | Refiner | None = None,
        options: Mapping[str, Any] | None = None,
        plugins: Registry | None = None,
        labeller: str | Labeller | None = None,
    ) -> "Method":
        """Look the names up. Options of a refiner or labeller start with its name and a dot."""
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
            refiner_options = _take_options(refiner, own)
        default = plugins.get("labellers", DEFAULT_LABELLER)
        chosen = labeller if isinstance(labeller, Labeller) else None
        if labeller and not chosen and labeller != DEFAULT_LABELLER:
            chosen = plugins.get("labellers", str(labeller))
        labeller_options = _take_options(chosen, own) if chosen else None
        checked = parse_options(clusterer.options, own, clusterer.name)
        return cls(clusterer, checked, refiner, refiner_options, chosen, labeller_options, default)

    def run(self, features: Features) -> list[Group]:
        """Groups whose members are arrays of valid rows, and include those of their children."""
        name, cluster, refiner = self.clusterer.name, self.clusterer.cluster, self.refiner
        groups = _run_checked(name, lambda: cluster(features, self.options), features.size)
        if features.embeddings:
            groups = refiled(groups, features.vectors, features.embeddings.share)
        if not refiner or not groups:
            return groups
        space, options = self.space(features), self.refiner_options
        return _run_checked(
            refiner.name, lambda: refiner.refine(groups, space, options), features.size
        )

    def space(self, features: Features) -> Any:
        """The rows that the clusterer works on."""
        return guarded(self.clusterer.name, lambda: self.clusterer.space(features, self.options))

    def for_sub_folders(self) -> "Method":
        """A number of groups that was asked for is that of the top level alone."""
        defaults = msgspec.structs.asdict(self.clusterer.options())
        if "k" not in defaults:
            return self
        return replace(self, options=msgspec.structs.replace(self.options, k=defaults["k"]))


def _take_options(owner: Refiner | Labeller, given: dict[str, Any]) -> Options:
    """Removes from `given` the options that carry the owner's name, and checks them."""
    prefix = f"{owner.name}."
    names = [name for name in given if name.startswith(prefix)]
    theirs = {name.removeprefix(prefix): given.pop(name) for name in names}
    return parse_options(owner.options, theirs, owner.name)


def _run_checked(name: str, run: Callable[[], Sequence[Group]], size: int) -> list[Group]:
    def checked() -> list[Group]:
        groups = run()
        groups = list(groups) if isinstance(groups, Iterator) else groups
        try:
            return _checked(groups, size, _DEEPEST)
        except (TypeError, ValueError) as error:
            raise PluginError(f"Plugin {name} returned invalid groups: {error}.") from None

    return guarded(name, checked)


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
