"""Rewrites the documents that added and removed records belong to."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from searchclust.backend import Snapshot, Writer
from searchclust.document import Document
from searchclust.errors import InputError, LimitError
from searchclust.reading.merging import Group, combine, describe_merge, group_records, load
from searchclust.reading.records import RecordRef, related_sets
from searchclust.reading.report import Report
from searchclust.reading.spool import Spool, encode
from searchclust.reading.walk import source_of
from searchclust.sync.ids import IdAssigner, find_successors, inherits_id, save_renamed
from searchclust.sync.ledger import Ledger

_BATCH_DOCUMENTS = 500
_BATCH_BYTES = 10_000_000


class Update:
    """The documents of an index are a function of the ledger's records, as in a fresh reading.

    That function is worked out again, but only for the records that are related to a change.
    `labels` has what messages call the files that were read.
    """

    def __init__(
        self,
        writer: Writer,
        ledger: Ledger,
        spool: Spool,
        report: Report,
        labels: Mapping[str, str],
    ) -> None:
        self._writer, self._ledger, self._spool, self._report = writer, ledger, spool, report
        self._labels = labels
        self._sources = set(map(source_of, ledger.files))
        self._refused: list[RecordRef] = []

    def apply(self, added: list[RecordRef], removed: list[RecordRef], *, everything: bool) -> None:
        """The ledger has the changes already. With `everything`, all records are grouped anew."""
        self._sources.update(source_of(ref.file) for ref in removed)
        records = self._ledger.records()
        sets = list(related_sets(records, (records if everything else added) + removed))
        touched = [ref for related in sets for ref in related]
        kept = [ref for ref in touched if ref.span is None]  # their files were not read in this run
        old_ids = self._load_stored(kept, removed)
        # If one could not be loaded, the user has removed or replaced its document. It stays away.
        self._ledger.forget(ref for ref in kept if ref.span is None)
        successors = find_successors((ref for ref in removed if ref.document_id in old_ids), added)
        for old, new in successors.items():
            new.document_id = old.document_id if inherits_id(old, new) else ""
        # Each earlier id with a record that had it, to find what a dropped document has become.
        heirs = [(ref.document_id, ref) for ref in kept if ref.span]
        heirs += [(old.document_id, new) for old, new in successors.items()]

        position = {ref: at for at, ref in enumerate(added)}
        groups = self._group(sets)
        # Ids are given in the order of reading.
        groups.sort(key=lambda group: min(position.get(ref, -1) for ref in group))
        untouched = set(records).difference(touched)
        assigner = IdAssigner({ref.document_id for ref in untouched}, self._held_by_others)
        ids = assigner.assign(groups, old_ids)
        self._set_aside(set(touched).difference(*groups))
        for batch in _batches(zip(ids, groups, strict=True)):
            self._write(batch, position)
        self._ledger.forget(self._refused)

        in_use = {ref.document_id for ref in self._ledger.records()} - {""}
        if dropped := old_ids.keys() - in_use:
            self._writer.delete(sorted(dropped))
            self._report.removed = len(dropped)
        renamed = {id_: ref.document_id for id_, ref in heirs if id_ in dropped and ref.document_id}
        save_renamed(self._writer, renamed, in_use)

    def _load_stored(self, kept: list[RecordRef], removed: list[RecordRef]) -> dict[str, str]:
        """Put the content of the `kept` records in the spool.

        Gives the source of each of their documents, and the `removed` ones', that is still stored.
        """
        members: dict[str, list[RecordRef]] = {ref.document_id: [] for ref in removed}
        for ref in kept:
            members.setdefault(ref.document_id, []).append(ref)
        for ref in members.pop("", ()):
            [ref.span] = self._spool.put([ref.saved])
        found = {}
        for document in stored_documents(self._writer.before, list(members)):
            if document.source in self._sources:
                found[document.id] = document.source
                for ref in members[document.id]:
                    content = ref.saved or encode(replace(document, id=ref.id, source=None))
                    [ref.span] = self._spool.put([content])
        return found

    def _group(self, sets: list[list[RecordRef]]) -> list[Group]:
        merge, groups = self._ledger.merges_records, []
        for related in sets:
            if loaded := [ref for ref in related if ref.span]:
                groups += group_records(loaded, self._spool, merge=merge)
        return groups

    def _set_aside(self, refs: Iterable[RecordRef]) -> None:
        """Keep records that are in no document, since what replaced them may be deleted."""
        for ref in refs:
            if ref.span:
                ref.document_id, ref.saved = "", self._spool.get(ref.span)

    def _write(self, batch: Sequence[tuple[str, Group]], added: Container[RecordRef]) -> None:
        ids = [id_ for id_, _ in batch]
        stored = {each.id: each for each in stored_documents(self._writer.before, ids)}
        for id_, group in batch:
            records = [load(ref, self._spool) for ref in group]
            combined = combine(records)
            document = replace(combined, id=id_, source=source_of(group[0].file))
            if document != stored.get(id_):
                try:
                    self._writer.add([document])
                except (InputError, LimitError) as error:
                    self._refuse(group, error)
                    continue
                self._report.added += id_ not in stored
                self._report.updated += id_ in stored
            for ref, record in zip(group, records, strict=True):
                # The ledger keeps a record's content only if the document differs from it.
                is_same = record is combined or record == replace(combined, id=record.id)
                ref.document_id, ref.saved = id_, b"" if is_same else encode(record)
            if group[1:] and (merged := min(len(group) - 1, sum(ref in added for ref in group))):
                self._report.merged += merged
                self._report.merges.append(describe_merge(id_, document.title, group))

    def _refuse(self, group: Group, error: Exception) -> None:
        """Name a document that the index cannot store, and go on without it."""
        self._report.fail(self._labels.get(group[0].file, group[0].file), error)
        for ref in group:
            ref.document_id = ""
            self._ledger.files[ref.file].bad_records += 1
        self._refused += group

    def _held_by_others(self, ids: list[str]) -> set[str]:
        stored = stored_documents(self._writer.before, ids)
        return {document.id for document in stored if document.source not in self._sources}


def stored_documents(snapshot: Snapshot, ids: Sequence[str]) -> Iterator[Document]:
    """The documents with these ids, without what the index has added to them."""
    for start in range(0, len(ids) if snapshot.size else 0, _BATCH_DOCUMENTS):
        for document in snapshot.fetch(ids[start : start + _BATCH_DOCUMENTS]).documents:
            yield replace(document, embedding=None)


def _batches(groups: Iterable[tuple[str, Group]]) -> Iterator[list[tuple[str, Group]]]:
    batch: list[tuple[str, Group]] = []
    size = 0
    for id_, group in groups:
        batch.append((id_, group))
        size += group[0].span[1] if group[0].span else 0
        if len(batch) == _BATCH_DOCUMENTS or size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
