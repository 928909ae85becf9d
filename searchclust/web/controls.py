"""Form controls, generated from each plugin's option schema."""

from typing import Any, NamedTuple

import msgspec

from searchclust.options import options_schema
from searchclust.registry import Registry
from searchclust.settings import DEFAULT_ALGORITHM, DEFAULT_HITS
from searchclust.web.page_state import VERSUS, PageState


class Control(NamedTuple):
    """A menu if it has `choices`, else an input. Left blank, it stands for its `default`."""

    name: str
    label: str
    help: str
    default: str
    choices: list[str]
    attributes: dict[str, Any]


_WHOLE = {"type": "number", "min": 1}
GENERAL = [
    Control(
        "hits", "Hits", "How many of the best matches to group.", str(DEFAULT_HITS), [], _WHOLE
    ),
    Control("max_folders", "Folders", "At most this many on each level.", "automatic", [], _WHOLE),
    Control("place_all", "Place all", "Leave no hit in Other.", "false", ["true"], {}),
]


def pickers(state: PageState, plugins: Registry) -> list[list[Control]]:
    """The controls for the algorithm, and those for the one that it is compared with."""
    clusterers, refiners = plugins.all("clusterers"), plugins.all("refiners")

    def picker(side: str, name: str, label: str, default: str, of: dict[str, Any]) -> list[Control]:
        chosen = state[side + name] or default
        plugin = of.get(chosen)
        choices = [each for each in of if each != default]
        summary, schema = (plugin.summary, options_schema(plugin.options)) if plugin else ("", {})
        menu = Control(side + name, label, summary, default, choices, {"data-picker": ""})
        return [menu, *(_control(f"{side}{chosen}.", *option) for option in schema.items())]

    first = picker("", "algorithm", "Algorithm", DEFAULT_ALGORITHM, clusterers)
    second = picker(VERSUS, "algorithm", "Compare with", "none", clusterers)
    for side, controls in [("", first), (VERSUS, second)][: 1 + bool(state[f"{VERSUS}algorithm"])]:
        controls += picker(side, "refine", "Refiner", "none", refiners) if refiners else []
    return [first, second]


def _control(prefix: str, name: str, schema: dict[str, Any]) -> Control:
    kinds = [kind for kind in schema.get("anyOf", [schema]) if kind.get("type") != "null"]
    kind = kinds[0] if len(kinds) == 1 else {}
    choices = [True, False] if kind.get("type") == "boolean" else kind.get("enum", [])
    attributes: dict[str, Any] = {"type": "text"}
    if kind.get("type") in ("integer", "number"):
        attributes = {
            "type": "number",
            "step": 1 if kind["type"] == "integer" else "any",
            "min": kind.get("minimum", kind.get("exclusiveMinimum")),
            "max": kind.get("maximum", kind.get("exclusiveMaximum")),
        }
    default = schema.get("default")
    attributes = {} if choices else attributes
    others = [_text(choice) for choice in choices if choice != default]
    label, shown = name.replace("_", " "), "automatic" if default is None else _text(default)
    return Control(prefix + name, label, schema.get("description", ""), shown, others, attributes)


def _text(value: object) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()
