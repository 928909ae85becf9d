"""Keeps an index in step with files.

A run plans which files to read and which to drop (`plan`, `moves`), reads them, and rewrites the
documents that their records belong to (`update`, `ids`). The `ledger` is what it remembers.
"""

from searchclust.sync.ids import current_ids
from searchclust.sync.lookup import merges, original_file
from searchclust.sync.run import sync

__all__ = ["current_ids", "merges", "original_file", "sync"]
