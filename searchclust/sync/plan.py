"""Decides which files a run reads, and enters what comes of that in the ledger."""

import os

from searchclust.reading.files import readable
from searchclust.reading.parsing import NO_CHOICES, Choices, Job, Outcome, Parser, day_of
from searchclust.reading.records import Kind, RecordRef
from searchclust.reading.report import Report, listed
from searchclust.reading.walk import PIPED, File, Stamp, Walk, folder_field, source_of
from searchclust.sync.digests import Digests
from searchclust.sync.ledger import FileEntry, Ledger
from searchclust.sync.moves import is_missing, renamed_files
from searchclust.sync.recovery import without_removed
from searchclust.sync.roots import GivenRoots, Request


class Plan:
    """Brings a ledger's files up to date, and gathers the records that are `added` and `removed`.

    Call `jobs`, then `enter` for each of them, then `finish`.
    """

    def __init__(
        self, ledger: Ledger, walk: Walk, request: Request, parser: Parser, report: Report
    ) -> None:
        self.added: list[RecordRef] = []
        self.removed: list[RecordRef] = []
        self._ledger, self._walk, self._request = ledger, walk, request
        self._parser, self._report = parser, report
        self._known = dict(ledger.files)
        self._digests = Digests(walk, self._known)
        self._roots = GivenRoots(ledger, walk, request, self._digests)

    def jobs(self, *, all_known: bool) -> list[Job]:
        """The files to read. With `all_known`, the ledger's other files are looked at too."""
        entries, found = self._ledger.files, self._walk.files()
        gone = {key for key, entry in self._known.items() if self._roots.check_if_gone(key, entry)}
        files = readable(found, self._accepts, self._report)
        refused = self._roots.found.difference(file.key for file in files) & entries.keys()
        for key in sorted(gone | refused):
            self._drop(key)
        for file in files:
            entry = entries.setdefault(file.key, FileEntry())
            entry.allows_secrets |= self._walk.is_one_file
        for file in found:
            if file.root != PIPED and file.key in entries:
                entries[file.key].names.setdefault(file.root, file.name)
        jobs = [self._job(file, *self._choices(file)) for file in files]
        if all_known:
            jobs += [self._job(file, entries[file.key].choices, False) for file in self._others()]
        return [job for job in jobs if job]

    def enter(self, job: Job, refs: list[RecordRef], outcome: Outcome) -> None:
        entry = self._ledger.files[job.file.key]
        if outcome.status in ("secret", "unknown"):
            self._drop(job.file.key)
        elif outcome.status == "failed" and len(refs) < len(entry.records):
            self._report.note(f"{job.file.label}: keeps its earlier documents until it can be read")
        else:
            if entry.digest_in_0_1 and entry.digest_in_0_1 == entry.digest:
                refs = without_removed(refs, entry.records, outcome)
            entry.digest_in_0_1 = ""
            self.removed += entry.records
            self.added += refs
            entry.records, entry.bad_records = refs, outcome.bad_records
            entry.is_current, entry.is_one_document = (
                outcome.status == "read",
                outcome.is_one_document,
            )
            entry.choices = outcome.choices if refs or entry.is_current else NO_CHOICES
            if job.file.root == PIPED:
                self._replace_piped(refs)

    def finish(self) -> None:
        """Drop the files that turn out to have been renamed, and name any missing roots."""
        entries = self._ledger.files
        if new := {key: entry for key, entry in entries.items() if key not in self._known}:
            unseen = sorted(entries.keys() - self._roots.found)
            if missing := {key: entries[key] for key in unseen if is_missing(key)}:
                for key in renamed_files(missing, new):
                    self._drop(key)
        for key in [k for k, entry in entries.items() if not entry.records]:
            if source_of(key) == PIPED:
                self._drop(key)
        roots = {root for entry in entries.values() for root in entry.names}
        if gone := sorted(filter(is_missing, roots)):
            self._report.note(f"Gone, but still indexed (--prune drops them): {listed(gone, 5)}")

    def _accepts(self, file: File) -> bool:
        # A file that was read before stays, even if its reader's plugin is not loaded today. One
        # that was read only because the user chose a reader stays while that choice does.
        entry = self._known.get(file.key)
        was_recognised = bool(entry and not entry.choices.reader)
        return was_recognised or self._parser.accepts(file, self._choices(file)[0])

    def _choices(self, file: File) -> tuple[Choices, bool]:
        """How to read a file, and whether that was chosen for other files and may not fit it."""
        if self._request.choices is not None:
            return self._request.choices, False
        if (entry := self._known.get(file.key)) and (entry.records or entry.is_current):
            return entry.choices, False
        earlier = self._roots.moved_from.get(file.key) or self._ledger.roots.get(file.root)
        choices = earlier.choices if earlier else NO_CHOICES
        return choices, choices != NO_CHOICES

    def _job(self, file: File, choices: Choices, choices_are_optional: bool) -> Job | None:
        """The job of reading a file, unless its records are up to date."""
        entry = self._ledger.files[file.key]
        # It keeps its first name, and with that its id, however it is reached now.
        root, name = next(iter(entry.names.items()), (file.root, file.name))
        if (root, name) != (file.root, file.name):
            file = file._replace(
                name=name, folder=folder_field(self._ledger.roots[root].base, name)
            )
        if entry.records:  # then it is an error if no reader knows it any more
            file = file._replace(named=True)
        as_before = entry.name, entry.folder, entry.choices
        entry.is_current &= as_before == (name, file.folder, choices)
        entry.name, entry.folder = name, file.folder
        if entry.stamp != file.stamp:
            digest = self._digests.of(file)
            entry.is_current &= entry.digest == digest
            if entry.is_one_document and entry.stamp:  # then its document has the date
                entry.is_current &= day_of(entry.stamp.modified) == day_of(file.stamp.modified)
            entry.stamp, entry.digest = file.stamp, digest
        if not entry.is_current:
            return Job(file, choices, choices_are_optional, entry.allows_secrets)
        self._report.unchanged += 1
        if entry.bad_records:
            self._report.note(f"{file.label}: bad records as before: {entry.bad_records:,}")
        return None

    def _others(self) -> list[File]:
        """The files that were read in earlier runs and are still there, but were not given."""
        return [
            File(key, key, "", entry.name, "", key, Stamp.of(key), named=True)
            for key, entry in self._ledger.files.items()
            if entry.name and key not in self._roots.found and os.path.isfile(key)
        ]

    def _replace_piped(self, refs: list[RecordRef]) -> None:
        """Drop the records of earlier pipes that these give again.

        An id of the user's own makes a record an update, unless its title and text are both new.
        The key of a paper says little, so a paper must be the same in both.
        """
        by_id = {ref.id: ref for ref in refs if not ref.has_versions}

        def is_replaced(old: RecordRef) -> bool:
            if not (new := by_id.get(old.id)) or new.kind is not old.kind:
                return False
            same = new.title == old.title, new.text == old.text
            return any(same) if new.kind is Kind.PLAIN else all(same) and bool(new.text)

        earlier = [entry for key, entry in self._known.items() if source_of(key) == PIPED]
        replaced = [ref for entry in earlier for ref in entry.records if is_replaced(ref)]
        self._ledger.forget(replaced)
        self.removed += replaced

    def _drop(self, key: str) -> None:
        self.removed += self._ledger.files.pop(key).records
