"""Keeps track of the paths that the user gave, and of which files they still lead to.

A file stays in the index for as long as some root leads to it.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from searchclust.reading.parsing import Choices
from searchclust.reading.walk import PIPED, Listing, Walk, source_of
from searchclust.sync.digests import Digests
from searchclust.sync.identity import identity_of
from searchclust.sync.ledger import FileEntry, Ledger, Root
from searchclust.sync.moves import new_base


@dataclass(frozen=True)
class Request:
    """What the user asked of a run. None stands for "as before". `home` is the index's folder."""

    choices: Choices | None
    follow_links: bool | None
    prune: bool
    home: str | None


class GivenRoots:
    """Enters the roots of a walk in the ledger, and completes the walk with its links.

    `found` has the keys of the walk's files. `moved_from` gets, for the key of a file that has
    moved, its earlier entry.
    """

    def __init__(self, ledger: Ledger, walk: Walk, request: Request, digests: Digests) -> None:
        self._ledger, self._request, self._digests = ledger, request, digests
        roots = {listing.root: _root_of(listing, request.home) for listing in walk.listings}
        self._new_paths = self._find_moved_roots(walk, roots)
        moved_here = {new: ledger.roots[old] for old, new in self._new_paths.items()}
        self._by_real_path = {listing.real: listing for listing in walk.listings}
        self._listed: dict[str, tuple[Listing, dict[str, str]]] = {}
        for listing in walk.listings:
            root = roots[listing.root]
            self._set_options(root, ledger.roots.get(listing.root, moved_here.get(listing.real)))
            ledger.roots[listing.root] = root
            listing.add_links(walk.folders, follow=root.follows_links)
            names = {file.key: file.name for file in reversed(listing.files)}
            self._listed[listing.root] = listing, names
            if listing.is_folder:  # it may have been given by its real path before
                self._listed.setdefault(listing.real, (listing, names))
        self.found = {file.key for file in walk.files()}
        self.moved_from: dict[str, FileEntry] = {}

    def is_gone(self, key: str, entry: FileEntry) -> bool:
        """Take away the roots that no longer lead to a known file, and say whether to drop it."""
        had_roots = bool(entry.names)
        self._update_names(key, entry)
        if key in self.found:
            return False
        is_abandoned = had_roots and not entry.names
        if not (is_abandoned or is_missing(key)):
            return False
        copies = self._digests.new_copies(entry)
        if copies:
            self.moved_from.setdefault(copies[0].key, entry)
        return bool(is_abandoned or copies or self._request.prune or self._was_looked_for(key))

    def _find_moved_roots(self, walk: Walk, given: Mapping[str, Root]) -> dict[str, str]:
        """The new real path of each root that has moved."""
        others: dict[str, dict[str, FileEntry]] = {}
        if any(file.key not in self._ledger.files for file in walk.files()):
            for entry in self._ledger.files.values():
                for path in entry.names:
                    if path not in given:
                        others.setdefault(path, {})[entry.names[path]] = entry
        places = {given[listing.root].identity: listing.real for listing in walk.listings}
        places |= {root.base_identity: root.base for root in given.values()}
        places.pop("", None)
        moved = {}
        for path, entries in others.items():
            root = self._ledger.roots[path]
            if not root.is_folder and root.identity in places and is_missing(path):
                moved[path] = places[root.identity]
                continue
            base = places.get(root.base_identity)
            base = base or new_base(root, entries, self._request.home, self._digests)
            if base and base != root.base:
                moved[path] = base if root.is_folder else os.path.join(base, *entries)
        return moved

    def _set_options(self, root: Root, earlier: Root | None) -> None:
        if earlier and earlier.is_folder == root.is_folder:
            root.choices, root.follows_links = earlier.choices, earlier.follows_links
        if self._request.choices is not None:
            root.choices = self._request.choices
        if self._request.follow_links is not None:
            root.follows_links = self._request.follow_links

    def _update_names(self, key: str, entry: FileEntry) -> None:
        for root, name in list(entry.names.items()):
            if root in self._listed:
                listing, names = self._listed[root]
                if key in names:
                    entry.names[root] = names[key]
                elif not _is_out_of_sight(key, name, listing):
                    del entry.names[root]
            elif new_path := self._new_paths.get(root):
                if self._ledger.roots[root].is_folder:
                    new_path = os.path.normpath(os.path.join(new_path, name))
                if self._listing_above(new_path):
                    self.moved_from[new_path] = entry
                    del entry.names[root]

    def _was_looked_for(self, key: str) -> bool:
        """Whether this run listed the folder that a missing file was in."""
        listing = self._listing_above(key)
        if not listing:
            return False
        name = os.path.relpath(key, listing.base).replace(os.sep, "/")
        return not _is_out_of_sight(key, name, listing)

    def _listing_above(self, path: str) -> Listing | None:
        while path not in self._by_real_path and path != (parent := os.path.dirname(path)):
            path = parent
        return self._by_real_path.get(path)


def is_missing(path: str) -> bool:
    """Whether a file is surely not there. One in a folder that may not be entered could be."""
    if source_of(path) == PIPED:
        return False
    try:
        os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return "\\x" not in path  # which is how `storable` spells a name that is not UTF-8
    except OSError:
        return False
    return False


def _root_of(listing: Listing, home: str | None) -> Root:
    identities = identity_of(listing.real), identity_of(listing.base)
    root = Root(listing.base, listing.is_folder, *identities)
    with suppress(ValueError):  # on Windows, no relative path leads to another drive
        root.from_index = os.path.relpath(root.base, home) if home else ""
    return root


def _is_out_of_sight(key: str, name: str, listing: Listing) -> bool:
    """Whether a listing could not tell if a file is still there."""
    if name in listing.blocked:  # a link to a file that is missing from its folder does tell
        return not (is_missing(key) and os.path.isdir(os.path.dirname(key)))
    return any(not top or name.startswith(f"{top}/") for top in listing.blocked)
