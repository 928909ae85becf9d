"""Keeps an index in step with files.

A run finds which files are gone (`roots`, `moves`) and which to read (`plan`). It reads them, and
rewrites the documents that their records belong to (`update`, `ids`). The `ledger` is what it
remembers for the next run.

A *root* is a path that the user gave. A file's *key* is its real path, and its *name* is its path
below a root. A *record* is what a reader gave for a file or a row; a document is made of one record
or several. The *spool* is a temporary file that holds the records' content during a run.
"""

from searchclust.sync.ids import current_ids
from searchclust.sync.lookup import merges, original_file
from searchclust.sync.run import sync

__all__ = ["current_ids", "merges", "original_file", "sync"]
