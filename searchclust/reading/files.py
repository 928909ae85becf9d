"""Reads files with the right reader, and gives each record an id."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from functools import cached_property
from itertools import count
from pathlib import PurePath

from msgspec.structs import replace

from searchclust.document import Document, as_document
from searchclust.errors import InputError, OptionError, SearchclustError
from searchclust.plugin import Reader
from searchclust.reading.column_names import ROLES
from searchclust.reading.limits import MAX_LISTED_RECORDS
from searchclust.reading.papers import Papers, count_merged
from searchclust.reading.reader import (
    VAGUE_SUFFIXES,
    Paper,
    Record,
    Withdrawn,
    choose_reader,
)
from searchclust.reading.report import Problem, Report
from searchclust.reading.source import Source, suffix_of
from searchclust.reading.spool import Spool
from searchclust.reading.walk import File, Paths, Walk
from searchclust.registry import Registry, installed

_LISTED_FILES = 10


def read_documents(
    paths: Paths,
    *,
    columns: Mapping[str, str] | None = None,
    reader: str | None = None,
    plugins: Registry | None = None,
    report: Report | None = None,
) -> Iterator[Document]:
    """The documents in files and folders, where "-" is standard input.

    Ids are unique. Papers come last, each once. `columns` maps a role to a column's name, and
    `reader` names the format. Problems go to the `report`; with none, they raise at the end.
    """
    reading = Reading(columns, reader, plugins, Report() if report is None else report)
    taken: set[str] = set()
    withdrawn: list[Withdrawn] = []

    def unique(document: Document) -> Document:
        free = next(id_ for id_ in id_choices(document) if id_ not in taken)
        taken.add(free)
        reading.report.added += 1
        return document if free == document.id else replace(document, id=free)

    with Walk(paths, reading.report) as walk, closing(Spool()) as spool:
        papers = Papers(spool)
        for file in filter(reading.accepts, walk.files):
            for record in reading.records(file):
                if isinstance(record, Withdrawn):
                    withdrawn.append(record)
                elif isinstance(record, Paper):
                    papers.add(record)
                else:
                    yield unique(record)
        works = papers.settle(set(), withdrawn)
        reading.report.merged += count_merged(works)
        yield from map(unique, filter(None, map(papers.merge, works)))
    reading.note_unknown()
    if report is None and reading.report.problems:
        raise InputError("\n".join(map(str, reading.report.problems)))


def id_choices(document: Document) -> Iterator[str]:
    """A document's id and then, in case that is taken, the id after more and more of its path."""
    yield document.id
    parts = PurePath(document.source or "").parts
    is_path = "/".join(parts).endswith(f"/{document.id}")  # the document is the whole file
    for depth in range(document.id.count("/") + 2 if is_path else 1, len(parts) + 1):
        path = PurePath(*parts[-depth:]).as_posix()
        yield path if is_path else f"{path}:{document.id}"
    yield from (f"{document.id}#{number}" for number in count(2))


class Reading:
    """Reads files under one set of options.

    `finished` maps the key of each file that was read to its end to its number of bad records.
    """

    def __init__(
        self,
        columns: Mapping[str, str] | None,
        reader: str | None,
        plugins: Registry | None,
        report: Report,
    ) -> None:
        self.columns = dict(columns or {})
        for role in self.columns:
            if role not in ROLES:
                raise OptionError(f"There is no role {role!r}. Choose from {', '.join(ROLES)}.")
        self._plugins = plugins or installed()
        self._forced: Reader | None = self._plugins.get("readers", reader) if reader else None
        self.report = report
        self.finished: dict[str, int] = {}
        self.unknown: list[File] = []

    def accepts(self, file: File) -> bool:
        """Whether a file is worth opening. One of unknown suffix is, if the user named it."""
        accepted = bool(file.named or self._forced or suffix_of(file.name) in self._suffixes)
        if not accepted:
            self.unknown.append(file)
        return accepted

    def records(self, file: File) -> Iterator[Record]:
        """A file's records, with ids that are unique in it. What goes wrong is reported."""
        source = Source(file.path, file.name, file.label, self.columns, self.report)
        try:
            reader = self._forced or choose_reader(source, self._readers)
            if reader:
                yield from _identified(reader.read(source), source, file.key)
                self.finished[file.key] = source.skipped
            elif file.named:
                raise InputError("its format is not one that a reader knows")
            else:
                self.unknown.append(file)
        except Exception as error:  # parsers and plugins fail in ways of their own
            self.report.fail(file.label, error)
        if (unlisted := source.skipped - MAX_LISTED_RECORDS) > 0:
            self.report.problems.append(Problem(file.label, f"{unlisted:,} more bad records"))

    def note_unknown(self) -> None:
        """Say in one line which files no reader knew."""
        names = [file.label for file in self.unknown]
        if len(names) > _LISTED_FILES:
            kinds = Counter(suffix_of(file.name) or "with no suffix" for file in self.unknown)
            names = [f"{count} {kind}" for kind, count in kinds.most_common()]
        if names:
            self.report.note(f"Passed over, as of no known format: {', '.join(names)}")

    @cached_property
    def _readers(self) -> dict[str, Reader]:
        return self._plugins.all("readers")

    @cached_property
    def _suffixes(self) -> set[str]:
        return set(VAGUE_SUFFIXES).union(*(reader.suffixes for reader in self._readers.values()))


def _identified(records: Iterable[Record], source: Source, key: str) -> Iterator[Record]:
    seen: dict[str, int] = {}
    repeated = garbled = 0
    for record in records:
        if isinstance(record, Withdrawn):
            yield record
            continue
        try:
            document = as_document(record)
        except SearchclustError as error:
            source.skip(f"record {len(seen) + source.skipped + 1}", str(error))
            continue
        id_ = first = document.id or "".join(document.values("doi")) or document.content_id()
        while id_ in seen:
            seen[first] += 1
            id_ = f"{first}#{seen[first]}"
        seen[id_] = 1
        repeated += id_ != first and bool(document.id)
        garbled += "\ufffd" in document.text or "\ufffd" in document.title
        yield replace(document, id=id_, source=key)
    if source.skipped and not seen:
        raise InputError("none of its records could be read")
    if not seen:
        source.note("holds no documents")
    if repeated:
        source.note(f'ids that repeat an earlier one: {repeated:,}, kept as "ID#2" and so on')
    if garbled:
        source.note(f"documents with characters that could not be decoded: {garbled:,}")
