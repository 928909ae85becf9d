"""What readers see of published folders."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec.structs import replace

from searchclust.errors import OptionError, QueryError
from searchclust.folders.saved.edits import with_new_matches
from searchclust.folders.saved.following import absent, with_current_ids
from searchclust.folders.saved.record import Record

if TYPE_CHECKING:
    from searchclust.index import Index


def for_readers(index: Index, stored: Record) -> Record:
    """The record as a refresh would leave it, though nothing is stored.

    It has no trace of the editors' history, of what they excluded, or of documents that have left
    the index, which may have been withdrawn on purpose.
    """
    snapshot = index.store.snapshot()
    record = with_current_ids(stored, snapshot)
    with suppress(QueryError, OptionError):  # the search names a field that no document has now
        record, _ = with_new_matches(index, record, snapshot)
    missing = absent(snapshot, record.members)
    members = {
        id_: replace(member, filed_by="search", arrived=0)
        for id_, member in record.members.items()
        if not member.excluded and id_ not in missing
    }
    return replace(record, revision=stored.revision, members=members, history=[])
