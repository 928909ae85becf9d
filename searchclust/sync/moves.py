"""Recognises folders and files that have moved.

A path that is merely missing may be on a disk that is not mounted, so its documents stay. They
go only when there is evidence that its files are now somewhere else.
"""

import os
from collections import Counter
from collections.abc import Container, Iterator, Mapping

from searchclust.reading.records import Kind, RecordRef
from searchclust.reading.source import suffix_of
from searchclust.reading.walk import PIPED, source_of
from searchclust.sync.digests import Digests
from searchclust.sync.identity import identity_of
from searchclust.sync.ledger import FileEntry, Ledger, Root

_ENOUGH = 0.5
"""The share of a folder's files, or of a file's records, that must turn up in the new place."""


def moved_roots(
    ledger: Ledger, given: Mapping[str, Root], home: str | None, digests: Digests
) -> dict[str, str]:
    """The new real path of each root that was not `given` in this run, and has moved.

    `home` is the index's folder.
    """
    others: dict[str, dict[str, FileEntry]] = {}
    for entry in ledger.files.values():
        for path, name in entry.names.items():
            if path not in given:
                others.setdefault(path, {})[name] = entry
    places = {root.identity: root.real for root in given.values() if root.identity}
    places |= {root.base_identity: root.base for root in given.values() if root.base_identity}

    def place_of(identity: str, old_path: str) -> str | None:
        # A snapshot of a disk has the same identities, so the old place must have lost it.
        return (
            places[identity] if identity in places and identity_of(old_path) != identity else None
        )

    moved: dict[str, str] = {}
    moved_folders: dict[str, str] = {}
    # Outer folders come first, as what lies in them has moved along.
    for path in sorted(others, key=lambda path: ledger.roots[path].real):
        root = ledger.roots[path]
        if outer := nearest_above(root.real, moved_folders):
            moved[path] = moved_folders[outer] + root.real.removeprefix(outer)
        elif place := place_of(root.identity, root.real):
            moved[path] = place
        elif base := (
            place_of(root.base_identity, root.base) or _new_base(root, others[path], home, digests)
        ):
            moved[path] = base if root.is_folder else os.path.join(base, os.path.basename(path))
        if path in moved and root.is_folder:
            moved_folders[root.real] = moved[path]
    return moved


def renamed_files(missing: Mapping[str, FileEntry], new: Mapping[str, FileEntry]) -> Iterator[str]:
    """The keys of missing files that were renamed and also edited: a new one has their records."""
    holders: dict[tuple[str, str, object], set[str]] = {}
    for key, entry in new.items():
        suffix = suffix_of(key)
        for ref in entry.records:
            for trait in _traits(ref):
                holders.setdefault((suffix, *trait), set()).add(key)
    # One new file must have a record's very content, and some trait of enough of the records.
    for key, entry in missing.items():
        suffix = suffix_of(key)
        alike, identical = Counter[str](), set[str]()
        for ref in entry.records:
            found = {
                kind: holders.get((suffix, kind, value), set()) for kind, value in _traits(ref)
            }
            alike.update(set().union(*found.values()))
            identical |= found["content"]
        if any(alike[other] >= _ENOUGH * len(entry.records) for other in identical):
            yield key


def is_missing(path: str) -> bool:
    """Whether a file is surely not there. One in a folder that may not be entered could be."""
    # "\\x" is how `storable` spells a name that is not UTF-8, and no file has that spelling.
    if source_of(path) == PIPED or "\\x" in path:
        return False
    try:
        os.stat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def nearest_above(path: str, folders: Container[str]) -> str | None:
    """The innermost of these folders that is the path or holds it."""
    while path not in folders and path != (parent := os.path.dirname(path)):
        path = parent
    return path if path in folders else None


def _new_base(
    root: Root,
    entries: Mapping[str, FileEntry],
    home: str | None,
    digests: Digests,
) -> str | None:
    """The folder that a root's files are in now, if they have moved. `entries` are by name."""

    def share_in(folder: str) -> float:
        return sum(os.path.lexists(os.path.join(folder, name)) for name in entries) / len(entries)

    is_gone = not os.path.lexists(root.base)
    if home and root.from_index:
        # The index was moved or copied, and the files may have gone with it.
        beside = os.path.normpath(os.path.join(home, root.from_index))
        is_there = beside != root.base and os.path.isdir(beside)
        if is_there and (is_gone or share_in(beside) >= _ENOUGH):
            return beside
    if not is_gone:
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


def _traits(ref: RecordRef) -> Iterator[tuple[str, object]]:
    """What an edit may leave of a record. Exports number their papers anew, so ids are no sign."""
    yield "content", ref.text or ref.title
    if ref.title:
        yield "title", ref.title
    if ref.kind is Kind.PLAIN:
        yield "id", ref.id
