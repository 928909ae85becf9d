"""The changes of one edit, made on a copy of a record. It knows nothing of the index."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from searchclust.errors import EditConflictError, LimitError, NotFoundError, OptionError
from searchclust.folders.saved.record import (
    FiledBy,
    FolderEntry,
    Member,
    Outline,
    Record,
    Step,
    trail,
)
from searchclust.result import OTHER

MAX_LABEL_LENGTH = 200
UNDO_STEPS = 200
_CONFLICT = "Someone else has changed {} meanwhile. Nothing was saved; look again and retry."


class Draft:
    """`seen` is the revision that the editor was looking at. `record` may be a later one."""

    def __init__(self, record: Record, seen: int) -> None:
        self.record, self.seen, self.revision = record, seen, record.revision + 1
        self.folders, self.members = dict(record.folders), dict(record.members)

    def outline(self) -> Outline:
        return Outline(self.folders, self.members)

    def folder(self, id: object) -> str:
        """The id of a folder that can be edited."""
        if (entry := self.folders.get(str(id))) and not entry.deleted:
            return str(id)
        if entry and entry.revision > self.seen:
            raise EditConflictError(_CONFLICT.format(f"the folder “{entry.label}”"))
        if str(id).casefold().endswith(OTHER):
            raise OptionError("Other is not a folder that can be edited. Move its hits instead.")
        raise NotFoundError(f"There is no folder {str(id)!r} in {self.record.name!r}.")

    def place(self, id: object) -> str | None:
        """Like `folder`, but "other" is None, and "2.other" is folder 2 itself."""
        if id is None or str(id).casefold() == OTHER:
            return None
        return self.folder(str(id).removesuffix(f".{OTHER}"))

    def add_folder(self, label: str, parent: str | None, *, named_by_person: bool) -> str:
        id_ = str(max((int(each.partition(".")[0]) for each in self.folders), default=0) + 1)
        self.folders[id_] = FolderEntry(one_line(label, "label"), parent, named_by_person)
        trail(self.folders, id_)
        return id_

    def rename(self, id: str, label: str) -> None:
        self._change_folder(id, label=one_line(label, "label"), named_by_person=True)

    def nest(self, id: str, parent: str | None) -> None:
        if id in trail(self.folders, parent):
            raise OptionError("A folder cannot go inside itself.")
        self._change_folder(id, parent=parent)
        self._tidy()

    def merge(self, kept: str, others: Sequence[str]) -> None:
        """The others' hits and sub-folders go to the one that is kept."""
        if outermost := next((id_ for id_ in trail(self.folders, kept) if id_ in others), None):
            self._change_folder(kept, parent=self.folders[outermost].parent)
        for id_, entry in self.folders.items():
            if entry.parent in others and not entry.deleted:
                self._change_folder(id_, parent=kept)
        self._change_folder(kept, summary=None)
        self._dissolve(others, kept, successor=kept)

    def delete(self, id: str) -> None:
        """Its sub-folders go too, and their hits fall to its parent, or to Other."""
        self._dissolve([id, *self.outline().below(id)], self.folders[id].parent)

    def file(
        self, id: str, folders: Iterable[str | None], filed_by: FiledBy, strength: float = 1
    ) -> None:
        self.members[id] = replace(
            self.members[id],
            folders=narrowest(self.folders, folders),
            filed_by=filed_by,
            strength=strength,
            excluded=False,
        )

    def exclude(self, id: str) -> None:
        self.members[id] = replace(self.members[id], folders=(), filed_by="person", excluded=True)

    def finished(self, action: str, subject: str) -> Record:
        """The record with these changes as one step, or as it was if there are none."""
        old = self.record
        step = Step(
            action,
            subject,
            {id_: old.folders.get(id_) for id_ in _changed(old.folders, self.folders)},
            {id_: old.members.get(id_) for id_ in _changed(old.members, self.members)},
        )
        if not (step.folders or step.members):
            return old
        for entry in step.folders.values():
            if entry and entry.revision > self.seen:
                raise EditConflictError(_CONFLICT.format(f"the folder “{entry.label}”"))
        for id_, member in step.members.items():
            if member and member.filed_by == "person" and member.revision > self.seen:
                raise EditConflictError(_CONFLICT.format(f"the hit “{member.title or id_}”"))
        return self._stamped(step, [*old.history, step][-UNDO_STEPS:])

    def undone(self) -> Record:
        """The record as it was before its latest step."""
        if self.record.revision != self.seen:  # that step may not be the one that was meant
            raise EditConflictError(_CONFLICT.format("these folders"))
        if not self.record.history:
            raise OptionError("There is nothing to undo.")
        *earlier, step = self.record.history
        for id_, entry in step.folders.items():
            self.folders[id_] = entry or replace(self.folders[id_], deleted=True)
        for id_, member in step.members.items():
            if member:
                self.members[id_] = member
            else:
                self.members.pop(id_, None)
        return self._stamped(step, earlier)

    def _stamped(self, step: Step, history: list[Step]) -> Record:
        for id_ in step.folders:
            self._change_folder(id_, revision=self.revision)
        for id_ in step.members.keys() & self.members.keys():
            self.members[id_] = replace(self.members[id_], revision=self.revision)
        entries = {"folders": self.folders, "members": self.members}
        return replace(self.record, revision=self.revision, history=history, **entries)

    def _change_folder(self, id: str, **changes: Any) -> None:
        self.folders[id] = replace(self.folders[id], **changes)

    def _dissolve(self, ids: Sequence[str], heir: str | None, successor: str | None = None) -> None:
        gone = set(ids)
        for id_ in gone:
            self._change_folder(id_, deleted=True, successor=successor)
        for id_, member in self.members.items():
            if not gone.isdisjoint(member.folders):
                folders = (heir if each in gone else each for each in member.folders)
                self.members[id_] = replace(member, folders=narrowest(self.folders, folders))
        self._tidy()

    def _tidy(self) -> None:
        """After folders have moved: checks their depth, and lists no hit in a folder twice."""
        for id_, entry in self.folders.items():
            if not entry.deleted:
                trail(self.folders, id_)
        for id_, member in self.members.items():
            if len(member.folders) > 1:
                self.members[id_] = replace(member, folders=narrowest(self.folders, member.folders))


def narrowest(folders: dict[str, FolderEntry], ids: Iterable[str | None]) -> tuple[str, ...]:
    """These folders, less any that holds another of them."""
    distinct = tuple(dict.fromkeys(filter(None, ids)))
    if len(distinct) < 2:
        return distinct
    above = {each for id_ in distinct for each in trail(folders, id_)[:-1]}
    return tuple(id_ for id_ in distinct if id_ not in above)


def one_line(text: object, what: str) -> str:
    """A name or a label as it is stored: composed, with single spaces, and with no controls."""
    if not isinstance(text, str) or not text.strip():
        raise OptionError(f"A {what} must be some text.")
    if len(text) > MAX_LABEL_LENGTH:
        raise LimitError(f"A {what} has at most {MAX_LABEL_LENGTH} characters.")
    line = " ".join(unicodedata.normalize("NFC", text).split())
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in line):
        raise OptionError(f"A {what} cannot hold control characters.")
    return line


def _changed(
    old: dict[str, FolderEntry] | dict[str, Member], new: dict[str, FolderEntry] | dict[str, Member]
) -> list[str]:
    return [
        id_ for id_, entry in new.items() if entry is not (was := old.get(id_)) and entry != was
    ]
