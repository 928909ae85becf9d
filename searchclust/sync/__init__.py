"""Keeps an index in step with files.

A run finds which files are gone (`roots`, `moves`) and which to read (`plan`). It reads them, and
rewrites the documents that their records belong to (`update`, `ids`). The `ledger` is what it
remembers for the next run.
"""

from searchclust.sync.ids import current_ids
from searchclust.sync.lookup import merges, original_file
from searchclust.sync.run import sync

__all__ = ["current_ids", "merges", "original_file", "sync"]
