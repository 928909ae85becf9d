"""Writes plugins, as single files or as if they were installed."""

HEAD = """\
from __future__ import annotations
from typing import Annotated, Literal
from searchclust import Clusterer, Group, Options, Refiner, about, hookimpl
"""
HALVES = """
class Choices(Options, frozen=True):
    parts: Annotated[int, about("Into how many parts.", ge=1)] = 2
    order: Annotated[Literal["up", "down"], about("Which way to count.")] = "up"
    names: tuple[str, ...] = ()

def cluster(features, options):
    parts = [range(n, features.size, options.parts) for n in range(options.parts)]
    return [Group(p, label=name) for p, name in zip(parts, [*options.names, *[None] * 9])]

@hookimpl
def searchclust_clusterers():
    return [Clusterer("halves", cluster, Choices, "Deals the hits out.")]
"""
RAISING = """
@hookimpl
def searchclust_clusterers():
    return [Clusterer("raising", lambda features, options: 1 / 0)]
"""


def write_plugin(folder, name, source):
    path = folder / f"{name}.py"
    path.write_text(HEAD + source)
    return path


def install_plugin(folder, name, source, entry=None):
    """It counts as installed once `folder` is on the path."""
    module = f"{name}_{folder.name}"  # a name that no other test has imported
    write_plugin(folder, module, source)
    info = folder / f"{name}-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[searchclust]\n{entry or name} = {module}\n")
