"""Gives documents their ids in an index, keeps those stable, and remembers any that changed."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress

import msgspec

from searchclust.backend import Snapshot, Writer
from searchclust.reading.merging import Group, id_choices
from searchclust.reading.records import Kind, RecordRef
from searchclust.reading.walk import source_of
from searchclust.sync.ledger import save_note

_NOTE = "renamed"
# Each gives something that a record may keep when it is edited or moved, or a false value if it
# has no such thing. The surest come first.
_WAYS_TO_RECOGNISE: tuple[Callable[[RecordRef], Hashable], ...] = (
    lambda ref: (source_of(ref.file), ref.id, ref.title, ref.text),
    lambda ref: (source_of(ref.file), ref.id),
    lambda ref: (ref.id, ref.title, ref.text),
    lambda ref: ref.text and (ref.title, ref.text),
    lambda ref: ref.text,
    lambda ref: ref.kind is Kind.PAPER and (ref.doi_key or ref.title_key),
    lambda ref: ref.title and (ref.id, ref.title),
    lambda ref: ref.title and (source_of(ref.file), ref.title),
)


class IdAssigner:
    """Chooses an id for each group of records.

    `taken` are the ids of the documents that stay as they are. `held_by_others` says which of
    some ids belong to documents that came from no file, and must not be replaced.
    """

    def __init__(self, taken: set[str], held_by_others: Callable[[list[str]], set[str]]) -> None:
        self._taken, self._held_by_others = taken, held_by_others

    def assign(self, groups: Sequence[Group], sources: Mapping[str, str]) -> list[str]:
        """A group keeps the id that one of its records had. Others get the first that is free.

        `sources` has the source of each stored document that the groups replace.
        """

        def claim_order(ref: RecordRef) -> tuple[bool, bool]:
            """If a document is split, the record that gave it its id, or its source, goes first."""
            return ref.document_id != ref.id, sources.get(ref.document_id) != ref.file

        ids: dict[int, str] = {}
        earlier = [(at, ref) for at, group in enumerate(groups) for ref in group if ref.document_id]
        for at, ref in sorted(earlier, key=lambda pair: claim_order(pair[1])):
            if at not in ids and ref.document_id not in self._taken:
                ids[at] = ref.document_id
                self._taken.add(ref.document_id)
        choices = {at: id_choices(group[0]) for at, group in enumerate(groups) if at not in ids}
        while choices:
            wanted = {at: next(each) for at, each in choices.items()}
            self._taken |= self._held_by_others(list(set(wanted.values()) - self._taken))
            for at, id_ in wanted.items():
                if id_ not in self._taken:
                    ids[at] = id_
                    self._taken.add(id_)
                    del choices[at]
        return [ids[at] for at in range(len(groups))]


def find_successors(
    removed: Iterable[RecordRef], added: Iterable[RecordRef]
) -> dict[RecordRef, RecordRef]:
    """For each removed record that was only edited or moved, the added one that it became."""
    successors: dict[RecordRef, RecordRef] = {}
    old, new = list(removed), list(added)
    for sign_of in _WAYS_TO_RECOGNISE:
        if not (old and new):
            break
        by_sign: dict[Hashable, list[RecordRef]] = {}
        for ref in reversed(new):
            if sign := sign_of(ref):
                by_sign.setdefault(sign, []).append(ref)
        successors |= {ref: found.pop() for ref in old if (found := by_sign.get(sign_of(ref)))}
        matched = set(successors.values())
        old = [ref for ref in old if ref not in successors]
        new = [ref for ref in new if ref not in matched]
    return successors


def inherits_id(old: RecordRef, new: RecordRef) -> bool:
    """Whether a record's successor goes into a document with the same id.

    An id with a path before it, such as "b.csv:7", would mislead once the record is elsewhere.
    """
    has_path = old.document_id.endswith((f":{old.id}", f"/{old.id}"))
    return old.id == new.id and (old.file == new.file or not has_path)


def current_ids(snapshot: Snapshot, ids: Iterable[str]) -> dict[str, str]:
    """Today's id for each of these whose document has since been renamed or merged into another."""
    renamed = _load_renamed(snapshot)
    return {id_: renamed[id_] for id_ in ids if id_ in renamed}


def save_renamed(writer: Writer, changed: Mapping[str, str], in_use: set[str]) -> None:
    """Add to the map from earlier ids to today's. `in_use` are all of today's."""
    earlier = {old: changed.get(new, new) for old, new in _load_renamed(writer.before).items()}
    pairs = (earlier | dict(changed)).items()
    renamed = {old: new for old, new in pairs if new in in_use and old not in in_use}
    save_note(writer, _NOTE, msgspec.msgpack.encode(renamed) if renamed else b"")


def _load_renamed(snapshot: Snapshot) -> dict[str, str]:
    with suppress(msgspec.DecodeError, UnicodeDecodeError):
        return msgspec.msgpack.decode(snapshot.note(_NOTE) or b"", type=dict[str, str])
    return {}
