"""The library's view of some saved folders."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, TypeVar

from searchclust.backend import Snapshot
from searchclust.errors import EditConflictError, NotFoundError, OptionError
from searchclust.folders.saved import edits, exports
from searchclust.folders.saved.draft import Draft
from searchclust.folders.saved.following import with_current_ids
from searchclust.folders.saved.proposals import Proposal, proposals
from searchclust.folders.saved.record import Record
from searchclust.folders.saved.storage import Records
from searchclust.folders.saved.summary import SummaryRow, summary
from searchclust.folders.saved.view import SavedHit, View
from searchclust.result import OTHER, Folder, walk
from searchclust.search.hits import Hit
from searchclust.text import fold

if TYPE_CHECKING:
    from searchclust.index import Index

Outcome = TypeVar("Outcome")
FolderName = str | int | Folder
Hits = Iterable[str | Hit] | str | Hit


class SavedFolders:
    """Folders that a person keeps. Each edit is on disk when its method returns.

    It shows them as they were at its `revision`: when it was opened, reloaded or last edited
    them. Edits that others have made since are kept, and one that would overwrite theirs raises
    `EditConflictError`. A folder is given by its id or its label.
    """

    def __init__(self, index: Index, record: Record) -> None:
        self._index, self._records = index, Records(index.store.shelf)
        self._view: View | None = None
        self._show(record)

    def __repr__(self) -> str:
        return f"SavedFolders({self.name!r}, revision={self.revision})"

    @property
    def name(self) -> str:
        return self._record.name

    @property
    def query(self) -> str:
        return self._record.search.query

    @property
    def view(self) -> View:
        """The record with the index as it is now, for front ends."""
        snapshot = self._index.store.snapshot()
        if not self._view or self._view.snapshot.version != snapshot.version:
            self._view = View(with_current_ids(self._record, snapshot), snapshot)
        return self._view

    @property
    def folders(self) -> list[Folder]:
        return self.view.result.folders

    @property
    def other(self) -> list[Hit]:
        """The hits that are in no folder."""
        return self.view.result.other

    @property
    def hits(self) -> list[Hit]:
        """All but the excluded, each a `SavedHit`. Those of each refresh follow the earlier."""
        return self.view.result.hits

    @property
    def new(self) -> list[SavedHit]:
        """The hits of the latest refresh that found any."""
        return self.view.hits(self.view.new)

    @property
    def excluded(self) -> list[SavedHit]:
        return self.view.hits(self.view.excluded)

    @property
    def missing(self) -> list[SavedHit]:
        """The hits whose documents have left the index. They stay in their folders."""
        view = self.view
        return view.hits([id_ for id_ in view.outline.hits[None] if id_ in view.missing])

    @property
    def proposals(self) -> list[Proposal]:
        """Folders for the subjects that have gathered in Other. `accept` makes one."""
        view = self.view
        return view.memo.get(Proposal, lambda: proposals(self._index, view))

    @property
    def published(self) -> bool:
        return self._records.is_published(self._record)

    @property
    def history(self) -> list[tuple[str, str]]:
        """The action and the subject of each edit that can be undone, the latest last."""
        return [(step.action, step.subject) for step in self._record.history]

    def folder(self, name: FolderName) -> Folder:
        """Also "other", or "2.other" for the hits of folder 2 that are in no sub-folder."""
        view, given = self.view, str(name.id if isinstance(name, Folder) else name)
        if (id_ := view.folder_id(given.removesuffix(f".{OTHER}"))) is None:
            return view.result.other_folder
        folder = next(folder for folder in walk(view.result.folders) if folder.id == id_)
        return folder.other_folder if given.endswith(f".{OTHER}") else folder

    def to_dict(self, hits: slice = slice(None)) -> dict[str, Any]:
        """As a `Result`'s, with the name, the revision, and the ids of the special hits."""
        view = self.view
        return view.result.to_dict(hits) | {
            "name": self.name,
            "revision": self.revision,
            "published": self.published,
            "new": view.new,
            "missing": [id_ for id_ in view.outline.hits[None] if id_ in view.missing],
            "excluded": view.excluded,
            "proposals": list(map(asdict, self.proposals)),
        }

    def describe(self) -> dict[str, Any]:
        """The few facts that a list of saved folders gives of each."""
        outline = self.view.outline
        return {
            "name": self.name,
            "query": self.query,
            "revision": self.revision,
            "published": self.published,
            "hits": len(outline.hits[None]),
            "folders": len(outline.children[None]),
        }

    def summary(self) -> list[SummaryRow]:
        """A row for each folder: its count, years, distinctive words and most typical papers."""
        view = self.view
        return view.memo.get(SummaryRow, lambda: summary(view))

    def export(self, format: str = "json", folder: FolderName | None = None) -> str:
        """A file's content: "json" for `Index.import_saved`; "summary", which is CSV; "html"; or
        "csv", "ris" or "bibtex", in which each record has its folder as a keyword. With `folder`,
        it has only that one's hits.
        """
        only = None if folder is None else {hit.id for hit in self.folder(folder).hits}
        return exports.export(self.view, format, only)

    def rename(self, folder: FolderName, label: str) -> None:
        def change(draft: Draft, _: Snapshot) -> tuple[str, None]:
            id_ = draft.folder(self._id(folder))
            draft.rename(id_, label)
            return draft.folders[id_].label, None

        self._edit("rename", change)

    def move(self, hits: Hits, folder: FolderName | None) -> None:
        """Put hits, or any indexed documents, in this folder alone. None or "other" is Other."""
        given = _listed(hits)

        def change(draft: Draft, snapshot: Snapshot) -> tuple[str, None]:
            place, ids = draft.place(self._id(folder)), edits.member_ids(draft, snapshot, given)
            for id_ in ids:
                draft.file(id_, [place], "person")
            return str(len(ids)), None

        self._edit("move", change)

    def exclude(self, hits: Hits) -> None:
        """Take hits out for good: no refresh brings them back, though `move` does."""
        given = _listed(hits)

        def change(draft: Draft, snapshot: Snapshot) -> tuple[str, None]:
            ids = edits.member_ids(draft, snapshot, given)
            for id_ in ids:
                draft.exclude(id_)
            return str(len(ids)), None

        self._edit("exclude", change)

    def merge(self, folders: Iterable[FolderName], label: str | None = None) -> Folder:
        """The first folder takes the hits and sub-folders of the others, and keeps its id."""
        given = _listed(folders)

        def change(draft: Draft, _: Snapshot) -> tuple[str, str]:
            ids = list(dict.fromkeys(draft.folder(self._id(each)) for each in given))
            if len(ids) < 2:
                raise OptionError("Merging takes two different folders or more.")
            draft.merge(ids[0], ids[1:])
            if label is not None:
                draft.rename(ids[0], label)
            return draft.folders[ids[0]].label, ids[0]

        return self.folder(self._edit("merge", change))

    def split(self, folder: FolderName, parts: int | None = None) -> list[Folder]:
        """Replace a folder by its sub-folders, or by `parts` groups of its hits; give those."""

        def change(draft: Draft, _: Snapshot) -> tuple[str, list[str]]:
            id_ = draft.folder(self._id(folder))
            return draft.folders[id_].label, edits.split(draft, self._index, id_, parts)

        return list(map(self.folder, self._edit("split", change)))

    def add_folder(
        self,
        label: str,
        examples: Hits = (),
        *,
        parent: FolderName | None = None,
        gather: bool = True,
    ) -> Folder:
        """A folder with the `examples` and, with `gather`, the hits like them or like its label."""
        given = _listed(examples)

        def change(draft: Draft, snapshot: Snapshot) -> tuple[str, str]:
            id_ = draft.add_folder(label, draft.place(self._id(parent)), named_by_person=True)
            for example in edits.member_ids(draft, snapshot, given):
                draft.file(example, [id_], "person")
            if gather:
                edits.gather(draft, snapshot, id_)
            return draft.folders[id_].label, id_

        return self.folder(self._edit(edits.ADD, change))

    def accept(self, proposed: Proposal | str) -> Folder:
        """Make a proposed folder, given by its label too, of its hits that are still in Other."""
        if isinstance(proposed, str):
            same = [each for each in self.proposals if fold(each.label) == fold(proposed)]
            if not same:
                raise NotFoundError(f"No folder {proposed!r} is proposed.")
            return self.accept(same[0])
        proposal = proposed

        def change(draft: Draft, snapshot: Snapshot) -> tuple[str, str]:
            id_ = draft.add_folder(proposal.label, None, named_by_person=False)
            free = set(draft.outline().own[None]).intersection(proposal.ids)
            if not free:
                raise EditConflictError("The hits of this proposal are no longer in Other.")
            for hit in free:
                draft.file(hit, [id_], "search")
            return draft.folders[id_].label, id_

        return self.folder(self._edit("accept", change))

    def nest(self, folder: FolderName, parent: FolderName | None) -> None:
        """Put a folder inside another, or with None on the top level."""

        def change(draft: Draft, _: Snapshot) -> tuple[str, None]:
            id_ = draft.folder(self._id(folder))
            draft.nest(id_, draft.place(self._id(parent)))
            return draft.folders[id_].label, None

        self._edit("nest", change)

    def delete_folder(self, folder: FolderName) -> None:
        """Its hits, and those of its sub-folders, fall to its parent or to Other."""

        def change(draft: Draft, _: Snapshot) -> tuple[str, None]:
            id_ = draft.folder(self._id(folder))
            draft.delete(id_)
            return draft.folders[id_].label, None

        self._edit("delete", change)

    def refresh(self) -> list[SavedHit]:
        """Run the search again, file the matches that are new, and give them."""
        new: list[str] = []

        def change(record: Record, snapshot: Snapshot) -> Record:
            refreshed, new[:] = edits.with_new_matches(self._index, record, snapshot)
            return refreshed

        self._update(change)
        return self.view.hits(new)

    def undo(self) -> None:
        """Take back the latest edit or refresh, whoever made it."""
        self._update(lambda record, _: Draft(record, self.revision).undone())

    def publish(self) -> None:
        """Make these folders the home page of `searchclust serve`, in place of any others."""
        self._records.publish(self._same(self._records.get(self.name)))

    def unpublish(self) -> None:
        self._records.unpublish(self._record)

    def reload(self) -> None:
        """Show what others have changed."""
        self._show(self._records.get(self.name))

    def remove(self) -> None:
        """Delete these saved folders. That cannot be undone."""
        self._records.remove(self.name, self._record.identity, self.revision)

    def _show(self, record: Record) -> None:
        self._record, self.revision = record, record.revision
        self._view = None

    def _id(self, name: FolderName | None) -> str | None:
        """A label is looked up as this handle shows it. An id is left for the draft to check."""
        if name is None or isinstance(name, Folder):
            return None if name is None else name.id
        is_id = str(name).removesuffix(f".{OTHER}") in self._record.folders
        return str(name) if is_id else self.view.folder_id(name) or OTHER

    def _edit(
        self, action: str, change: Callable[[Draft, Snapshot], tuple[str, Outcome]]
    ) -> Outcome:
        """`change` edits a draft, and gives the step's subject and the method's outcome."""
        outcomes = []

        def changed(record: Record, snapshot: Snapshot) -> Record:
            draft = Draft(record, self.revision)
            subject, outcome = change(draft, snapshot)
            outcomes.append(outcome)
            return draft.finished(action, subject)

        self._update(changed)
        return outcomes[-1]

    def _update(self, change: Callable[[Record, Snapshot], Record]) -> None:
        def changed(stored: Record) -> Record:
            snapshot = self._index.store.snapshot()
            return change(with_current_ids(self._same(stored), snapshot), snapshot)

        self._show(self._records.update(self.name, changed))

    def _same(self, stored: Record) -> Record:
        if stored.identity != self._record.identity or stored.revision < self.revision:
            raise EditConflictError(f"Other folders have since been saved as {self.name!r}.")
        return stored


def _listed(given: Any) -> list[Any]:
    """An edit may be tried several times, so an iterator is read once."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
