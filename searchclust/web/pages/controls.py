"""The controls under Options. Those of a plugin are made from the schema of its options."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from searchclust.errors import OptionError
from searchclust.folders.method import DEFAULT_LABELLER
from searchclust.options import options_schema
from searchclust.registry import Registry
from searchclust.settings import DEFAULT_ALGORITHM, DEFAULT_HITS, MAX_HITS
from searchclust.web.pages.state import VERSUS, PageState


class Control(NamedTuple):
    """A menu if it has `choices`, else an input. Left blank, it stands for its `default`.

    `number` is the JSON Schema of a numeric input. A `picker` is a menu of plugins.
    """

    name: str
    label: str
    help: str
    default: str
    choices: tuple[str, ...] = ()
    number: dict[str, Any] | None = None
    picker: bool = False

    def accepts(self, text: str) -> bool:
        """Whether a number is of the right kind and in bounds. The library checks the rest."""
        if not self.number or not text or (self.name, text) == ("hits", "all"):
            return True
        try:
            value, bound = float(text), self.number.get
        except ValueError:
            return False
        return bool(
            (value.is_integer() or self.number["type"] == "number")
            and bound("minimum", -math.inf) <= value <= bound("maximum", math.inf)
            and bound("exclusiveMinimum", -math.inf) < value < bound("exclusiveMaximum", math.inf)
        )


class ControlError(OptionError):
    """A control holds a number that it does not accept. The error page shows which."""

    def __init__(self, control: Control) -> None:
        super().__init__(f"Option {control.name} is out of range.")
        self.control = control


_COUNT = {"type": "integer", "minimum": 1}
GENERAL = [
    Control(
        "match",
        "Match",
        "With auto, near matches follow when few documents hold every word.",
        "auto",
        ("all", "any"),
    ),
    Control("passages", "Passages", "List and group passages, not documents.", "false", ("true",)),
    Control(
        "hits",
        "Hits",
        "How many of the best matches to group.",
        str(DEFAULT_HITS),
        number=_COUNT | {"maximum": MAX_HITS},
    ),
    Control("max_folders", "Folders", "At most this many on each level.", "automatic", (), _COUNT),
    Control("place_all", "Place all", "Leave no hit in Other.", "false", ("true",)),
]


def pickers(
    state: PageState, plugins: Registry, labellers: Sequence[str] = ()
) -> list[list[Control]]:
    """The controls for the algorithm, and those for the one that it is compared with."""
    clusterers, refiners = plugins.all("clusterers"), plugins.all("refiners")

    def picker(side: str, name: str, label: str, default: str, of: dict[str, Any]) -> list[Control]:
        chosen = state[side + name] or default
        plugin = of.get(chosen)
        choices = tuple(each for each in of if each != default)
        summary, schema = (plugin.summary, options_schema(plugin.options)) if plugin else ("", {})
        menu = Control(side + name, label, summary, default, choices, picker=True)
        return [menu, *(_control(f"{side}{chosen}.", *option) for option in schema.items())]

    first = picker("", "algorithm", "Algorithm", DEFAULT_ALGORITHM, clusterers)
    second = picker(VERSUS, "algorithm", "Compare with", "none", clusterers)
    if refiners:
        first += picker("", "refine", "Refiner", "none", refiners)
        if state[f"{VERSUS}algorithm"]:
            second += picker(VERSUS, "refine", "Refiner", "none", refiners)
    if labellers:
        allowed = {name: plugins.get("labellers", name) for name in (DEFAULT_LABELLER, *labellers)}
        first += picker("", "labeller", "Labeller", DEFAULT_LABELLER, allowed)
    return [first, second]


def check_controls(state: PageState, plugins: Registry) -> None:
    for controls in (*pickers(state, plugins), GENERAL):
        for control in controls:
            if not control.accepts(state[control.name]):
                raise ControlError(control)


def _control(prefix: str, name: str, schema: dict[str, Any]) -> Control:
    kinds = [kind for kind in schema.get("anyOf", [schema]) if kind.get("type") != "null"]
    kind, default = kinds[0] if len(kinds) == 1 else {}, schema.get("default")
    choices = [True, False] if kind.get("type") == "boolean" else kind.get("enum", [])
    return Control(
        prefix + name,
        name.replace("_", " "),
        schema.get("description", ""),
        "automatic" if default is None else _text(default),
        tuple(_text(choice) for choice in choices if choice != default),
        kind if kind.get("type") in ("integer", "number") else None,
    )


def _text(value: object) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()
