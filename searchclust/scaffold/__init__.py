"""Writes a new plugin package: a working example of one kind, its tests and its packaging."""

import re
from importlib.resources import files
from pathlib import Path
from string import Template

from searchclust.errors import InputError, OptionError
from searchclust.registry import KINDS, Registry

FIRST_COMMANDS = {
    "clusterer": "searchclust demo -a {name}",
    "labeller": "searchclust demo --labeller {name}",
    "encoder": "searchclust cluster FILE --encoder {name}",
    "segmenter": "searchclust cluster FILE --segmenter {name}",
}
"""The kinds that have templates, each with a command that tries the new plugin."""
# Each template, and the file that is made from it.
_TEMPLATES = {
    "pyproject.toml.txt": "pyproject.toml",
    "README.md.txt": "README.md",
    "{kind}/plugin.py.txt": "{module}.py",
    "{kind}/test_plugin.py.txt": "tests/test_{module}.py",
}


def write_plugin(folder: Path, plugins: Registry, kind: str = "clusterer") -> str:
    """Fill a new or empty folder with a plugin of the folder's name, and return that name."""
    name = re.sub("^searchclust[-_]", "", folder.resolve().name.lower())
    if not re.fullmatch("[a-z][a-z0-9]*([-_][a-z0-9]+)*", name):
        raise OptionError(f"{name!r} cannot name a plugin. Use letters, digits and hyphens.")
    module = "searchclust_" + name.replace("-", "_")
    taken = plugins.all(next(plural for plural in KINDS if plural == f"{kind}s"))
    if name in taken or module in ("searchclust_plugins", "searchclust_index"):
        raise OptionError(f"The name {name!r} is taken.")
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"The folder {folder} is not empty.")
    command = FIRST_COMMANDS[kind].format(name=name)
    values = {"name": name, "module": module, "kind": kind, "command": command}
    for template, target in _TEMPLATES.items():
        text = (files(__name__) / "templates" / template.format(**values)).read_text("utf-8")
        path = folder / target.format(**values)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(Template(text).substitute(values), encoding="utf-8")
    return name
