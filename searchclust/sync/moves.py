"""Recognises folders and files that have moved.

A path that is merely missing may be on a disk that is not mounted, so its documents stay. They
go only when there is evidence that its files are now somewhere else.
"""

import os
from collections import Counter
from collections.abc import Iterator, Mapping

from searchclust.reading.records import Kind, RecordRef
from searchclust.reading.source import suffix_of
from searchclust.sync.digests import Digests
from searchclust.sync.identity import identity_of
from searchclust.sync.ledger import FileEntry, Root

_ENOUGH = 0.5
"""The share of a folder's files, or of a file's records, that must turn up in the new place."""


def new_base(
    root: Root,
    entries: Mapping[str, FileEntry],
    home: str | None,
    digests: Digests,
) -> str | None:
    """The folder that a root's files are in now, if they have moved.

    `entries` are its files by name, and `home` is the index's folder.
    """

    def share_in(folder: str) -> float:
        return sum(os.path.lexists(os.path.join(folder, name)) for name in entries) / len(entries)

    is_missing = not os.path.lexists(root.base)
    if home and root.from_index:
        # The index was moved or copied, and the files may have gone with it.
        beside = os.path.normpath(os.path.join(home, root.from_index))
        is_there = beside != root.base and os.path.isdir(beside)
        if is_there and (is_missing or share_in(beside) >= _ENOUGH):
            return beside
    if not is_missing:
        return None
    # An unchanged file shows where the others would be.
    places = Counter(
        file.key.removesuffix(ending)
        for name, entry in entries.items()
        for file in digests.new_copies(entry)
        if file.key.endswith(ending := os.sep + name.replace("/", os.sep))
    )
    for place, _ in places.most_common(3):
        is_same_folder = root.base_identity and identity_of(place) == root.base_identity
        if is_same_folder or share_in(place) >= _ENOUGH:
            return place
    return None


def renamed_files(missing: Mapping[str, FileEntry], new: Mapping[str, FileEntry]) -> Iterator[str]:
    """The keys of missing files that were renamed and also edited: a new one has their records."""
    holders: dict[tuple[str, str, object], set[str]] = {}
    for key, entry in new.items():
        suffix = suffix_of(key)
        for ref in entry.records:
            for mark in _marks(ref):
                holders.setdefault((suffix, *mark), set()).add(key)
    for key, entry in missing.items():
        suffix = suffix_of(key)
        alike, identical = Counter[str](), set[str]()
        for ref in entry.records:
            found = {kind: holders.get((suffix, kind, mark), set()) for kind, mark in _marks(ref)}
            alike.update(set().union(*found.values()))
            identical |= found["content"]
        if any(alike[other] >= _ENOUGH * len(entry.records) for other in identical):
            yield key


def _marks(ref: RecordRef) -> Iterator[tuple[str, object]]:
    """What an edit may leave of a record. Exports number their papers anew, so ids are no sign."""
    yield "content", ref.text or ref.title
    if ref.title:
        yield "title", ref.title
    if ref.kind is Kind.PLAIN:
        yield "id", ref.id
