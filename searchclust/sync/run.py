"""One run of `index`: read what has changed, and drop what is gone."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from functools import cached_property
from pathlib import Path

import msgspec

from searchclust.backend import Store, Writer
from searchclust.document import Document
from searchclust.reading import Paper, Report, Withdrawn
from searchclust.reading.files import Reading
from searchclust.reading.spool import Spool
from searchclust.reading.walk import File, Paths, Walk
from searchclust.registry import Registry
from searchclust.sync.ledger import Ledger
from searchclust.sync.library import Library
from searchclust.sync.placing import Placing

_PROGRESS_STEP = 100


def sync(
    store: Store,
    paths: Paths,
    *,
    columns: Mapping[str, str] | None = None,
    reader: str | None = None,
    plugins: Registry | None = None,
    progress: Callable[[int], None] | None = None,
) -> Report:
    """Bring an index in step with files and folders, in one write.

    `progress` is told how many documents have been read. The other options are those of
    `read_documents`.
    """
    report = Report()
    reading = Reading(columns, reader, plugins, report)
    options = msgspec.json.encode([reader, reading.columns], order="sorted").decode()
    home = store.snapshot().info().get("location")  # the index may lie in a folder being read
    walk = Walk(paths, report, skip=[Path(home)] if home else [])
    with walk, store.writer() as writer, closing(Spool()) as spool:
        ledger = Ledger(writer.before, reading, options)
        _Run(writer, reading, ledger, spool, progress or (lambda _: None)).apply(walk)
    reading.note_unknown()
    return report


class _Run:
    def __init__(
        self,
        writer: Writer,
        reading: Reading,
        ledger: Ledger,
        spool: Spool,
        progress: Callable[[int], None],
    ) -> None:
        self._writer = writer
        self._reading = reading
        self._ledger = ledger
        self._spool = spool
        self._progress = progress
        self._placing = Placing(writer.before, spool, reading.report)
        self._has_papers = False

    @cached_property
    def _library(self) -> Library:
        """Loaded only by a run that touches papers."""
        return Library(self._writer.before, self._spool)

    def apply(self, walk: Walk) -> None:
        plan = self._ledger.plan(walk)
        if plan.changed or plan.gone:
            self._writer.add(self._changes(plan.changed, plan.gone))
        if dropped := sorted(self._placing.stale - self._placing.taken):
            self._writer.delete(dropped)
            self._reading.report.removed = len(dropped)
        self._save(Ledger.NOTE, self._ledger.to_note(plan.gone))
        if self._has_papers:
            self._save(Library.NOTE, self._library.to_note())

    def _changes(self, files: list[File], gone: set[str]) -> Iterator[Document]:
        yield from self._placing.place_or_defer(self._read(files))
        outdated = gone | {file.key for file in files if self._ledger.finish(file)}
        for key in outdated:
            self._placing.stale.update(self._writer.before.ids_from(key))
            self._has_papers |= self._ledger.entries[key].has_papers
        if self._has_papers:
            yield from self._library.changes(outdated, self._placing, self._reading.report)
        yield from self._placing.place_deferred()

    def _read(self, files: list[File]) -> Iterator[Document]:
        """The plain documents of the files. Their papers go to the library."""
        count = 0
        for file in files:
            for record in self._reading.records(file):
                count += 1
                if not count % _PROGRESS_STEP:
                    self._progress(count)
                if isinstance(record, Paper | Withdrawn):
                    self._library.add(record, file.key)
                    self._has_papers = True
                    if entry := self._ledger.entries.get(file.key):
                        entry.has_papers = True
                else:
                    yield record
            self._progress(count)

    def _save(self, name: str, content: bytes) -> None:
        if content != self._writer.before.note(name):
            self._writer.set_note(name, content)
