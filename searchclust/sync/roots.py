"""Keeps track of the paths that the user gave, and of which files they still lead to.

A file stays in the index for as long as some root leads to it.
"""

import os
from contextlib import suppress
from dataclasses import dataclass

from searchclust.reading.parsing import Choices
from searchclust.reading.walk import Listing, Walk, storable
from searchclust.sync.digests import Digests
from searchclust.sync.identity import identity_of
from searchclust.sync.ledger import FileEntry, Ledger, Root
from searchclust.sync.moves import is_missing, moved_roots, nearest_above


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
        self._new_paths = moved_roots(ledger, roots, request.home, digests)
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

    def check_if_gone(self, key: str, entry: FileEntry) -> bool:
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
                if nearest_above(new_path, self._by_real_path):
                    self.moved_from[new_path] = entry
                    del entry.names[root]
            elif nearest_above(root, self._listed):
                # It lies in a given folder, perhaps behind a link that now leads elsewhere.
                path = os.path.join(root, name) if self._ledger.roots[root].is_folder else root
                if key not in self.found and storable(os.path.realpath(path)) != key:
                    del entry.names[root]

    def _was_looked_for(self, key: str) -> bool:
        """Whether this run listed the folder that a missing file was in."""
        if not (top := nearest_above(key, self._by_real_path)):
            return False
        listing = self._by_real_path[top]
        name = os.path.relpath(key, listing.base).replace(os.sep, "/")
        return not _is_out_of_sight(key, name, listing)


def _root_of(listing: Listing, home: str | None) -> Root:
    root = Root(listing.real, listing.base, identity_of(listing.real), identity_of(listing.base))
    with suppress(ValueError):  # on Windows, no relative path leads to another drive
        root.from_index = os.path.relpath(root.base, home) if home else ""
    return root


def _is_out_of_sight(key: str, name: str, listing: Listing) -> bool:
    """Whether a listing could not tell if a file is still there."""
    if name in listing.blocked:  # a link to a file that is missing from its folder does tell
        return not (is_missing(key) and os.path.isdir(os.path.dirname(key)))
    return any(not top or name.startswith(f"{top}/") for top in listing.blocked)
