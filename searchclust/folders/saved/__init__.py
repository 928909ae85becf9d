"""Folders that people keep, correct, refresh, publish and export.

A `record` holds them, and `storage` keeps records on the index's shelf. An edit changes a `draft`
of one. `searching` finds new matches, and `filing` places them. A `view` joins a record with the
index's documents, and `handle` is what the library's user holds.
"""

from searchclust.folders.saved.handle import SavedFolders
from searchclust.folders.saved.proposals import Proposal
from searchclust.folders.saved.storage import Records
from searchclust.folders.saved.summary import SummaryRow
from searchclust.folders.saved.view import SavedHit

__all__ = ["Proposal", "Records", "SavedFolders", "SavedHit", "SummaryRow"]
