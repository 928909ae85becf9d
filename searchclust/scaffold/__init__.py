"""Writes a new plugin package: a working clusterer, its test and its packaging."""

import re
from importlib.resources import files
from pathlib import Path
from string import Template

from searchclust.errors import InputError, OptionError
from searchclust.registry import Registry

_TEMPLATES = {
    "pyproject.toml.txt": "pyproject.toml",
    "README.md.txt": "README.md",
    "plugin.py.txt": "$module.py",
    "test_plugin.py.txt": "tests/test_$module.py",
}


def write_plugin(folder: Path, plugins: Registry) -> str:
    """Fill a new or empty folder with a clusterer of the folder's name, and return that name."""
    name = re.sub("^searchclust[-_]", "", folder.resolve().name.lower())
    if not re.fullmatch("[a-z][a-z0-9]*([-_][a-z0-9]+)*", name):
        raise OptionError(f"{name!r} cannot name a plugin. Use letters, digits and hyphens.")
    module = "searchclust_" + name.replace("-", "_")
    if name in plugins.all("clusterers") or module in ("searchclust_plugins", "searchclust_index"):
        raise OptionError(f"The name {name!r} is taken.")
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"The folder {folder} is not empty.")
    for template, target in _TEMPLATES.items():
        text = (files(__name__) / "templates" / template).read_text(encoding="utf-8")
        path = folder / Template(target).substitute(module=module)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(Template(text).substitute(name=name, module=module), encoding="utf-8")
    return name
