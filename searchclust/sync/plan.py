"""Compares the files that a walk found with the ledger: which to read, and which to drop."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from xxhash import xxh3_128

from searchclust.reading.files import readable
from searchclust.reading.parsing import NO_CHOICES, Choices, Job, Outcome, Parser, day_of
from searchclust.reading.records import Kind, RecordRef
from searchclust.reading.report import Report
from searchclust.reading.walk import (
    PIPED,
    File,
    Listing,
    Stamp,
    Walk,
    folder_field,
    is_below,
    source_of,
)
from searchclust.sync.ledger import FileEntry, Ledger, Root
from searchclust.sync.moves import new_base, renamed_files


@dataclass(frozen=True)
class Request:
    """What the user asked of a run. None stands for "as before". `home` is the index's folder."""

    choices: Choices | None
    follow_links: bool | None
    prune: bool
    home: str | None


class Plan:
    """Brings a ledger's files up to date, and gathers the records that are `added` and `removed`.

    A file stays in the index for as long as some root leads to it.
    """

    def __init__(
        self, ledger: Ledger, walk: Walk, request: Request, parser: Parser, report: Report
    ) -> None:
        self.added: list[RecordRef] = []
        self.removed: list[RecordRef] = []
        self._ledger, self._walk, self._request = ledger, walk, request
        self._parser, self._report = parser, report
        self._known = dict(ledger.files)
        self._seen: set[str] = set()
        self._digests: dict[str, str] = {}
        self._moved_from: dict[str, FileEntry] = {}

    def jobs(self, *, everywhere: bool) -> list[Job]:
        """The files to read. With `everywhere`, those below other roots are looked at too."""
        moved = self._moved_roots()
        for listing in self._walk.listings:
            self._enter_root(listing, moved)
        found = self._walk.files()
        self._seen = {file.key for file in found}
        for key, entry in self._known.items():
            if source_of(key) != PIPED and self._is_gone(key, entry, moved):
                self._drop(key)
        files = readable(found, self._accepts, self._report)
        for key in self._seen.difference(file.key for file in files) & self._ledger.files.keys():
            self._drop(key)
        for file in files:
            self._ledger.files.setdefault(file.key, FileEntry())
        for file in found:
            if file.root != PIPED and file.key in self._ledger.files:
                self._ledger.files[file.key].names.setdefault(file.root, file.name)
        jobs = [self._job(file, is_given=True) for file in files]
        jobs += [self._job(file, is_given=False) for file in self._others()] if everywhere else []
        return [job for job in jobs if job]

    def enter(self, job: Job, refs: list[RecordRef], outcome: Outcome) -> None:
        """Take in what came of a job."""
        entry = self._ledger.files[job.file.key]
        if outcome.status in ("secret", "unknown"):
            self._drop(job.file.key)
        elif outcome.status == "failed" and len(refs) < len(entry.records):
            self._report.note(f"{job.file.label}: keeps its earlier documents until it can be read")
        else:
            self.removed += entry.records
            self.added += refs
            entry.records, entry.bad_records = refs, outcome.bad_records
            entry.is_current, entry.is_whole = outcome.status == "read", outcome.is_whole
            entry.choices = outcome.choices if refs or entry.is_current else NO_CHOICES
            if job.file.root == PIPED:
                self._replace_piped(job.file.key)

    def finish(self) -> None:
        """Drop the files that turn out to have been renamed, and name any missing roots."""
        files = self._ledger.files
        if new := {key: entry for key, entry in files.items() if key not in self._known}:
            unseen = self._known.keys() & files.keys() - self._seen
            if missing := {key: files[key] for key in sorted(unseen) if _is_missing(key)}:
                for key in list(renamed_files(missing, new)):
                    self._drop(key)
        for key in [key for key in files if source_of(key) == PIPED and not files[key].records]:
            del files[key]
        roots = {root for entry in files.values() for root in entry.names}
        if gone := sorted(root for root in roots if not os.path.exists(root)):
            listed = ", ".join(gone[:5]) + f" and {len(gone) - 5:,} more" * (len(gone) > 5)
            self._report.note(f"No longer there, but still indexed (--prune drops them): {listed}")

    def _moved_roots(self) -> dict[str, str]:
        """The new base of each root that has moved."""
        given = {listing.root for listing in self._walk.listings}
        others: dict[str, dict[str, FileEntry]] = {}
        if any(file.key not in self._known for file in self._walk.files()):
            for entry in self._known.values():
                for root in entry.names.keys() - given:
                    others.setdefault(root, {})[entry.names[root]] = entry
        bases = {
            root: new_base(self._ledger.roots[root], entries, self._request.home, self._arrivals)
            for root, entries in others.items()
        }
        return {root: base for root, base in bases.items() if base}

    def _enter_root(self, listing: Listing, moved: dict[str, str]) -> None:
        """Remember a given path with its options, and let it follow links if they say so."""
        roots, request = self._ledger.roots, self._request
        paths = [listing.root, *(old for old, base in moved.items() if base == listing.real)]
        earlier = [
            roots[p] for p in paths if p in roots and roots[p].is_folder == listing.is_folder
        ]
        root = Root(listing.base, listing.is_folder)
        if earlier:
            root.choices, root.follows_links = earlier[0].choices, earlier[0].follows_links
        if request.choices is not None:
            root.choices = request.choices
        if request.follow_links is not None:
            root.follows_links = request.follow_links
        with suppress(OSError, ValueError):  # on Windows, no relative path leads to another drive
            root.inode = os.stat(root.base).st_ino
            root.from_index = os.path.relpath(root.base, request.home) if request.home else ""
        roots[listing.root] = root
        listing.add_links(self._walk.folders, follow=root.follows_links)

    def _is_gone(self, key: str, entry: FileEntry, moved: dict[str, str]) -> bool:
        """Take away the roots that no longer lead to a file, and say whether to drop it."""
        had_roots = bool(entry.names)
        for root, name in list(entry.names.items()):
            if root in self._listed:
                listing, names = self._listed[root]
                if key in names:
                    entry.names[root] = names[key]
                elif not _is_out_of_sight(key, name, listing):
                    del entry.names[root]
            elif root in moved and self._is_given(path := os.path.join(moved[root], name)):
                self._moved_from[path] = entry
                del entry.names[root]
        if key in self._seen:
            return False
        if had_roots and not entry.names:
            is_gone = True
        elif not _is_missing(key):
            return False
        else:
            is_gone = self._request.prune or any(
                is_below(key, listing.real)
                and not _is_out_of_sight(key, os.path.relpath(key, listing.base), listing)
                for listing in self._walk.listings
            )
        copies = self._arrivals(entry.digest) if entry.records else ()
        for file in copies:
            self._moved_from.setdefault(file.key, entry)
        return is_gone or bool(copies)

    def _accepts(self, file: File) -> bool:
        # A file that was read before stays, even if its reader's plugin is not loaded today.
        entry = self._ledger.files.get(file.key)
        was_read = bool(entry and not entry.choices.reader)
        return was_read or self._parser.accepts(file, self._choices(file)[0])

    def _choices(self, file: File) -> tuple[Choices, bool]:
        """How to read a file, and whether that was chosen for other files and may not fit it."""
        if self._request.choices is not None:
            return self._request.choices, False
        if (entry := self._known.get(file.key)) and (entry.records or entry.is_current):
            return entry.choices, False
        earlier = self._moved_from.get(file.key) or self._ledger.roots.get(file.root)
        choices = earlier.choices if earlier else NO_CHOICES
        return choices, choices != NO_CHOICES

    def _job(self, file: File, *, is_given: bool) -> Job | None:
        """The job of reading a file, unless its records are up to date."""
        entry = self._ledger.files[file.key]
        choices, may_fail = self._choices(file) if is_given else (entry.choices, False)
        entry.may_be_secret |= is_given and self._walk.is_one_file
        if file.root == PIPED:
            return Job(file, choices, may_fail, entry.may_be_secret)
        # It keeps its first name, and with that its id, however it is reached now.
        root, name = next(iter(entry.names.items()), (file.root, file.name))
        folder = folder_field(self._ledger.roots[root].base, name) if entry.names else file.folder
        entry.is_current &= (entry.name, entry.folder, entry.choices) == (name, folder, choices)
        if entry.stamp != file.stamp:
            entry.is_current &= entry.digest == self._digest(file)
            if entry.is_whole and entry.stamp:  # then its document has the date
                entry.is_current &= day_of(entry.stamp.modified) == day_of(file.stamp.modified)
            entry.stamp, entry.digest = file.stamp, self._digest(file)
        entry.name, entry.folder = name, folder
        if not entry.is_current:
            if (name, folder) != (file.name, file.folder) or entry.records:
                named = file.named or bool(entry.records)
                file = file._replace(name=name, folder=folder, named=named)
            return Job(file, choices, may_fail, entry.may_be_secret)
        self._report.unchanged += 1
        if entry.bad_records:
            self._report.note(f"{file.label}: bad records as before: {entry.bad_records:,}")
        return None

    def _others(self) -> list[File]:
        """The files that were read in earlier runs and are still there, but were not given."""
        files = []
        for key, entry in self._ledger.files.items():
            if entry.name and key not in self._seen and os.path.isfile(key):
                folder = folder_field(os.path.dirname(key), entry.name)
                files.append(File(key, key, key, entry.name, folder, key, Stamp.of(key), True))
        return files

    def _replace_piped(self, key: str) -> None:
        """Drop the records of earlier pipes that this one gives again.

        An id of the user's own makes a record an update, unless its title and text are both new.
        The key of a paper says little, so a paper must be the same in both.
        """
        new = {ref.id: ref for ref in self._ledger.files[key].records if not ref.has_versions}

        def is_replaced(old: RecordRef) -> bool:
            if not (ref := new.get(old.id)) or ref.kind is not old.kind:
                return False
            same = ref.title == old.title, ref.text == old.text
            return any(same) if ref.kind is Kind.PLAIN else all(same) and bool(ref.text)

        earlier = [e for k, e in self._known.items() if source_of(k) == PIPED]
        replaced = [ref for entry in earlier for ref in entry.records if is_replaced(ref)]
        self._ledger.forget(replaced)
        self.removed += replaced

    def _drop(self, key: str) -> None:
        self.removed += self._ledger.files.pop(key).records

    def _is_given(self, path: str) -> bool:
        return any(is_below(path, listing.real) for listing in self._walk.listings)

    def _arrivals(self, digest: str) -> Sequence[File]:
        return self._new_files_by_digest.get(digest, ()) if digest else ()

    @cached_property
    def _new_files_by_digest(self) -> dict[str, list[File]]:
        sizes = {entry.stamp.size if entry.stamp else None for entry in self._known.values()}
        by_digest: dict[str, list[File]] = {}
        for file in self._walk.files():
            could_match = None in sizes or file.stamp.size in sizes
            if could_match and file.root != PIPED and file.key not in self._known:
                by_digest.setdefault(self._digest(file), []).append(file)
        return by_digest

    @cached_property
    def _listed(self) -> dict[str, tuple[Listing, dict[str, str]]]:
        """Each given root's listing, and the first name that it has for each file."""
        listed = {}
        for listing in self._walk.listings:
            names = {file.key: file.name for file in reversed(listing.files)}
            listed[listing.root] = listing, names
            if listing.is_folder:
                listed.setdefault(listing.real, listed[listing.root])
        return listed

    def _digest(self, file: File) -> str:
        """A hash of a file's bytes. If it cannot be opened, reading it will say so."""
        if file.key not in self._digests:
            self._digests[file.key], digest = "", xxh3_128()
            with suppress(OSError), open(file.path, "rb", buffering=0) as stream:
                while block := stream.read(1 << 16):
                    digest.update(block)
                self._digests[file.key] = digest.hexdigest()
        return self._digests[file.key]


def _is_missing(key: str) -> bool:
    """Whether a file is surely not there. One in a folder that may not be listed could be."""
    try:
        os.lstat(key)
    except (FileNotFoundError, NotADirectoryError):
        return source_of(key) != PIPED
    except OSError:
        pass
    return False


def _is_out_of_sight(key: str, name: str, listing: Listing) -> bool:
    """Whether a listing could not tell if a file is still there."""
    if name in listing.blocked:  # a link to a file that is missing from its folder does tell
        return not (_is_missing(key) and os.path.isdir(os.path.dirname(key)))
    return any(not top or name.startswith(f"{top}/") for top in listing.blocked)
