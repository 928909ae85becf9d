"""One run of `index`: read what has changed, and drop what is gone."""

import os
from collections.abc import Callable, Mapping
from contextlib import closing

from searchclust.backend import Store
from searchclust.encoders.writing import encoding_writer
from searchclust.reading.files import read_files
from searchclust.reading.parsing import Choices, Parser
from searchclust.reading.report import Report
from searchclust.reading.spool import Spool
from searchclust.reading.walk import Paths, Walk, storable
from searchclust.registry import Registry, installed
from searchclust.sync.ledger import Ledger
from searchclust.sync.plan import Plan
from searchclust.sync.recovery import recover
from searchclust.sync.roots import Request
from searchclust.sync.update import Update


def sync(
    store: Store,
    paths: Paths,
    *,
    columns: Mapping[str, str] | None = None,
    reader: str | None = None,
    merge: bool | None = None,
    follow_links: bool | None = None,
    prune: bool = False,
    plugins: Registry | None = None,
    progress: Callable[[int], None] | None = None,
) -> Report:
    """Bring an index in step with files and folders, in one write.

    The options are those of `read_documents`. One that is None stays as it was last given, and
    `columns={}` forgets the choice of columns and reader. `prune` drops every file that is no
    longer there, given or not. `progress` is told how many records have been read, and then
    how many documents have been encoded.
    """
    plugins = plugins or installed()
    report, parser = Report(), Parser(plugins)
    choices = None
    if columns is not None or reader is not None:
        choices = Choices(dict(columns or {}), reader or "")
        parser.check(choices)
    home = _folder_of(store)
    request = Request(choices, follow_links, prune, home)
    # The index may lie in a folder that is being read.
    walk = Walk(paths, report, skip=[home] if home else [])
    with walk, encoding_writer(store, plugins, progress) as writer, closing(Spool()) as spool:
        stored = Ledger.load(writer.before)
        ledger = stored or recover(writer, report)
        regroups = stored is None or merge not in (None, ledger.merges_records)
        if merge is not None:
            ledger.merges_records = merge
        plan = Plan(ledger, walk, request, parser, report)
        jobs = plan.jobs(all_known=stored is None)
        results = read_files(jobs, parser, spool, report, progress)
        for job, (refs, outcome) in zip(jobs, results, strict=True):
            plan.enter(job, refs, outcome)
        plan.finish()
        if plan.added or plan.removed or regroups:
            labels = {job.file.key: job.file.label for job in jobs}
            update = Update(writer, ledger, spool, report, labels)
            update.apply(plan.added, plan.removed, everything=regroups)
        ledger.save(writer)
    report.note_left_out()
    return report


def _folder_of(store: Store) -> str | None:
    location = store.snapshot().info().get("location") or ""
    return storable(os.path.realpath(location)) if os.path.isdir(location) else None
