"""Keeps track of the paths that the user gave, and of which files they still lead to.

A file stays in the index for as long as some root leads to it.
"""

import os
from contextlib import suppress
from dataclasses import dataclass

from searchclust.reading.parsing import Choices
from searchclust.reading.walk import PIPED, Listing, Walk, source_of
from searchclust.sync.digests import Digests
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
        self._new_bases = self._find_moved_roots(walk)
        moved_here = {base: ledger.roots[path] for path, base in self._new_bases.items()}
        self._by_real_path = {listing.real: listing for listing in walk.listings}
        self._listed: dict[str, tuple[Listing, dict[str, str]]] = {}
        for listing in walk.listings:
            root = self._enter(
                listing, ledger.roots.get(listing.root, moved_here.get(listing.real))
            )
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

    def _find_moved_roots(self, walk: Walk) -> dict[str, str]:
        """The new base of each root that has moved."""
        given = {listing.root for listing in walk.listings}
        others: dict[str, dict[str, FileEntry]] = {}
        if any(file.key not in self._ledger.files for file in walk.files()):
            for entry in self._ledger.files.values():
                for root in entry.names.keys() - given:
                    others.setdefault(root, {})[entry.names[root]] = entry
        bases = {
            root: new_base(self._ledger.roots[root], entries, self._request.home, self._digests)
            for root, entries in others.items()
        }
        return {root: base for root, base in bases.items() if base}

    def _enter(self, listing: Listing, earlier: Root | None) -> Root:
        root, request = Root(listing.base, listing.is_folder), self._request
        if earlier and earlier.is_folder == listing.is_folder:
            root.choices, root.follows_links = earlier.choices, earlier.follows_links
        if request.choices is not None:
            root.choices = request.choices
        if request.follow_links is not None:
            root.follows_links = request.follow_links
        with suppress(OSError, ValueError):  # on Windows, no relative path leads to another drive
            root.inode = os.stat(root.base).st_ino
            root.from_index = os.path.relpath(root.base, request.home) if request.home else ""
        self._ledger.roots[listing.root] = root
        return root

    def _update_names(self, key: str, entry: FileEntry) -> None:
        for root, name in list(entry.names.items()):
            if root in self._listed:
                listing, names = self._listed[root]
                if key in names:
                    entry.names[root] = names[key]
                elif not _is_out_of_sight(key, name, listing):
                    del entry.names[root]
            elif root in self._new_bases:
                new_path = os.path.normpath(os.path.join(self._new_bases[root], name))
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


def _is_out_of_sight(key: str, name: str, listing: Listing) -> bool:
    """Whether a listing could not tell if a file is still there."""
    if name in listing.blocked:  # a link to a file that is missing from its folder does tell
        return not (is_missing(key) and os.path.isdir(os.path.dirname(key)))
    return any(not top or name.startswith(f"{top}/") for top in listing.blocked)
