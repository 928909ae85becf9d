"""Finds plugins, loads them when needed, and keeps a broken one from harming the rest."""

from searchclust.registry.faults import describe_fault, guarded
from searchclust.registry.kinds import KINDS, Kind
from searchclust.registry.manager import Registry, installed

__all__ = ["KINDS", "Kind", "Registry", "describe_fault", "guarded", "installed"]
