"""The edits that need the index: they look documents up, group them or file them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from searchclust.backend import Snapshot
from searchclust.errors import NotFoundError, OptionError
from searchclust.folders.saved.draft import Draft
from searchclust.folders.saved.filing import Filer
from searchclust.folders.saved.following import absent, found_by_title, renamed
from searchclust.folders.saved.record import Member, Record
from searchclust.folders.saved.searching import new_matches, query_words
from searchclust.settings import MAX_HITS
from searchclust.sync import current_ids

if TYPE_CHECKING:
    from searchclust.index import Index

ADD = "add"


def member_ids(draft: Draft, snapshot: Snapshot, given: Sequence[object]) -> list[str]:
    """Today's ids of some hits or documents. A document that was no member becomes one."""
    ids = [str(getattr(each, "id", each)) for each in given]
    later = current_ids(snapshot, (id_ for id_ in ids if id_ not in draft.members))
    ids = list(dict.fromkeys(later.get(id_, id_) for id_ in ids))
    if strangers := [id_ for id_ in ids if id_ not in draft.members]:
        found = snapshot.fetch(strangers)
        if unknown := set(strangers).difference(found.ids):
            raise NotFoundError(f"The index has no document {min(unknown)!r}.")
        draft.members |= {document.id: Member.of(document) for document in found.documents}
    return ids


def gather(draft: Draft, snapshot: Snapshot, folder: str) -> None:
    """Brings the hits that fit a new folder into it, except those that a person has placed.

    Folders that were added one after another share their hits out afresh, so that the first of
    them does not keep what a later one fits better.
    """
    parent, wanted = draft.folders[folder].parent, {folder}
    for step in reversed(draft.record.history):
        if step.action != ADD:
            break
        # One that gathered nothing may be meant to hold only what is put in it.
        if any(draft.members[id_].filed_by == "example" for id_ in step.members):
            wanted.update(id_ for id_ in step.folders if draft.folders[id_].parent == parent)
    members = draft.members
    movable = [id_ for id_ in draft.outline().hits[parent] if members[id_].filed_by != "person"]
    undecided = {id_ for id_ in movable if wanted.intersection(members[id_].folders)}
    filer = Filer(snapshot, draft, query_words(draft.record.search, snapshot), undecided)
    filer.gather(movable, parent, wanted)


def with_new_matches(index: Index, record: Record, snapshot: Snapshot) -> tuple[Record, list[str]]:
    """The record after a refresh, and the ids of the new hits."""
    found = snapshot.fetch(new_matches(index, snapshot, record.search, record.members))
    draft, ids = Draft(record, record.revision), list(found.ids)
    for document in found.documents:
        draft.members[document.id] = Member.of(document, filed_by="example", arrived=draft.revision)
    if not ids:
        return record, []
    # A paper that was removed and then indexed again under another id is not new.
    if back := found_by_title(record, snapshot, {id_: draft.members[id_].title for id_ in ids}):
        followed = replace(renamed(record, back), revision=record.revision + 1)
        return with_new_matches(index, followed, snapshot)
    Filer(snapshot, draft, query_words(record.search, snapshot), set(ids)).file(ids)
    return draft.finished("refresh", str(len(ids))), ids


def split(draft: Draft, index: Index, folder: str, parts: int | None) -> list[str]:
    """Puts the parts beside the folder, which keeps the hits that fit none or else goes.

    Its sub-folders are the parts, unless it has none or a number of parts is given.
    """
    outline, parent = draft.outline(), draft.folders[folder].parent
    made = outline.children[folder]
    if made and parts is None:
        for id_ in made:
            draft.nest(id_, parent)
    else:
        made = _regroup(draft, index, folder, parts)
    if not draft.outline().hits[folder]:
        draft.merge(max(made, key=lambda id_: len(outline.hits[id_])), [folder])
    return made


def _regroup(draft: Draft, index: Index, folder: str, parts: int | None) -> list[str]:
    outline, entry = draft.outline(), draft.folders[folder]
    missing = absent(index.store.snapshot(), outline.hits[folder])
    ids = [id_ for id_ in outline.hits[folder] if id_ not in missing][:MAX_HITS]
    too_few = OptionError(f"The hits of “{entry.label}” are too few or too alike to be split.")
    if (most := len(ids) // 2) < 2:
        raise too_few
    if parts is not None and parts not in range(2, most + 1):
        raise OptionError(f"“{entry.label}” can be split into 2 to {most:,} parts.")
    # The folder's label is shared by its hits, so it is kept out of the grouping as a query is.
    words = [*query_words(draft.record.search, index.store.snapshot()), entry.label.lower()]

    def grouped(count: int | None) -> list[tuple[str, list[tuple[str, float]]]]:
        how: dict[str, Any] = {"algorithm": "kmeans", "options": {"k": count}} if count else {}
        result = index.cluster(ids, " ".join(words), sub_folders=False, place_all=True, **how)
        return [
            (part.label, [(hit.id, s) for hit, s in zip(part.hits, part.strengths, strict=True)])
            for part in result.folders
        ]

    if len(found := grouped(parts)) < 2 and len(found := grouped(2)) < 2:
        raise too_few
    for inner in outline.children[folder]:
        draft.delete(inner)
    made = []
    for label, hits in found:
        made.append(draft.add_folder(label, entry.parent, named_by_person=False))
        for id_, strength in hits:
            member = draft.members[id_]
            elsewhere = (each for each in member.folders if each != folder)
            draft.file(id_, [*elsewhere, made[-1]], member.filed_by, strength)
    return made
