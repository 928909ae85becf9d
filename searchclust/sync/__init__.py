"""Keeps an index in step with files."""

from searchclust.sync.run import sync

__all__ = ["sync"]
