"""Reads many files, in this process or in workers."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path

from msgspec.structs import replace

from searchclust.document import Document
from searchclust.errors import InputError
from searchclust.reading.merging import combine, describe_merge, group_records, id_choices, load
from searchclust.reading.parsing import Choices, Job, Outcome, Parser, Piece
from searchclust.reading.records import RecordRef, related_sets
from searchclust.reading.report import Report
from searchclust.reading.spool import Spool
from searchclust.reading.walk import File, Paths, Walk, source_of
from searchclust.registry import Registry, installed

_SMALL_RUN_FILES = 500
_SMALL_RUN_BYTES = 1_000_000
"""Up to these sizes, text files are read in less time than workers would save."""


def read_documents(
    paths: Paths,
    *,
    columns: Mapping[str, str] | None = None,
    reader: str | None = None,
    merge: bool | None = None,
    follow_links: bool | None = None,
    plugins: Registry | None = None,
    report: Report | None = None,
) -> Iterator[Document]:
    """The documents in files and folders, where "-" is standard input. Their ids are unique.

    `columns` maps a role to a column's name, and `reader` names the format. Records of one
    document are merged unless `merge` is False. Links out of the folders are read only with
    `follow_links`. Problems go to the `report`; with none, they raise at the end.
    """
    findings = Report() if report is None else report
    parser, choices = Parser(plugins or installed()), Choices(dict(columns or {}), reader or "")
    parser.check(choices)
    with Walk(paths, findings) as walk, closing(Spool()) as spool:
        for listing in walk.listings:
            listing.add_links(walk.folders, follow=bool(follow_links))
        files = readable(walk.files(), lambda file: parser.accepts(file, choices), findings)
        jobs = [Job(file, choices, allows_secrets=walk.is_one_file) for file in files]
        refs = [ref for refs, _ in read_files(jobs, parser, spool, findings) for ref in refs]
        yield from _documents(refs, spool, findings, merge=merge is not False)
    findings.note_left_out()
    if report is None and findings.problems:
        raise InputError("\n".join(map(str, findings.problems)))


def readable(files: Iterable[File], accepts: Callable[[File], bool], report: Report) -> list[File]:
    """The files that are worth opening, each once, as it was first reached."""
    accepted: dict[str, File] = {}
    refused = []
    for file in files:
        if accepts(file):
            accepted.setdefault(file.key, file)
        else:
            refused.append(file)
    for file in refused:
        if file.key not in accepted:
            report.leave_out(file.label, "unknown")
    return list(accepted.values())


def read_files(
    jobs: Sequence[Job],
    parser: Parser,
    spool: Spool,
    report: Report,
    progress: Callable[[int], None] | None = None,
) -> list[tuple[list[RecordRef], Outcome]]:
    """Each job's records and outcome. `progress` is told how many records have been read."""
    refs: list[list[RecordRef]] = [[] for _ in jobs]
    outcomes: dict[int, Outcome] = {}
    count = 0
    with closing(_pieces(jobs, parser)) as pieces:
        for number, piece in pieces:
            if piece is None:
                count -= len(refs[number])
                refs[number] = []
                continue
            for ref, span in zip(piece.refs, spool.put(piece.contents), strict=True):
                ref.file, ref.span = jobs[number].file.key, span
            refs[number] += piece.refs
            count += len(piece.refs)
            if piece.outcome:
                outcomes[number] = piece.outcome
            if progress:
                progress(count)
    for number, job in enumerate(jobs):
        outcome = outcomes[number]
        report.problems += outcome.problems
        report.notes += outcome.notes
        if outcome.status == "unknown" or outcome.status == "secret":
            report.leave_out(job.file.label, outcome.status)
    return [(refs[number], outcomes[number]) for number in range(len(jobs))]


def _pieces(jobs: Sequence[Job], parser: Parser) -> Generator[tuple[int, Piece | None], None, None]:
    if _needs_workers([job.file for job in jobs], parser):
        from searchclust.reading.workers import parse_in_workers

        yield from parse_in_workers(jobs, parser)
    else:
        for number, job in enumerate(jobs):
            yield from ((number, piece) for piece in parser.parse(job))


def _needs_workers(files: Sequence[File], parser: Parser) -> bool:
    """Whether a run is large, or may crash: in a plugin, or in the parser of a binary format."""
    if not files or os.name != "posix":
        return False
    if len(files) > _SMALL_RUN_FILES or sum(file.stamp.size for file in files) > _SMALL_RUN_BYTES:
        return True
    modules = (getattr(reader.read, "__module__", None) or "" for reader in parser.readers.values())
    packages = {module.partition(".")[0] for module in modules}
    return bool(packages - {"searchclust", "searchclust_plugins"}) or any(map(_is_binary, files))


def _is_binary(file: File) -> bool:
    with suppress(OSError), Path(file.path).open("rb") as stream:
        head = stream.read(1024)
        return b"\0" in head or b"%PDF" in head
    return False


def _documents(
    refs: list[RecordRef], spool: Spool, report: Report, *, merge: bool
) -> Iterator[Document]:
    """The documents that some records make, in the order in which they were read."""
    position = {ref: at for at, ref in enumerate(refs)}
    by_path = sorted(refs, key=lambda ref: ref.file)
    groups = [
        group
        for related in related_sets(by_path, refs)
        for group in group_records(related, spool, merge=merge)
    ]
    taken: set[str] = set()
    for group in sorted(groups, key=lambda group: min(map(position.__getitem__, group))):
        id_ = next(id_ for id_ in id_choices(group[0]) if id_ not in taken)
        taken.add(id_)
        document = combine([load(ref, spool) for ref in group])
        report.added += 1
        if len(group) > 1:
            report.merged += len(group) - 1
            report.merges.append(describe_merge(id_, document.title, group))
        yield replace(document, id=id_, source=source_of(group[0].file))
