"""Saves new folders, from a result or from an exported file."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

from msgspec.structs import replace

from searchclust.errors import InputError
from searchclust.folders.saved.draft import narrowest, one_line
from searchclust.folders.saved.following import absent, found_by_title, renamed, with_current_ids
from searchclust.folders.saved.handle import SavedFolders
from searchclust.folders.saved.record import (
    MAX_BYTES,
    FolderEntry,
    Member,
    Record,
    check_links,
    decode,
    title_of,
)
from searchclust.folders.saved.searching import saved_search
from searchclust.folders.saved.storage import Records
from searchclust.result import Folder, Result

if TYPE_CHECKING:
    from searchclust.index import Index

_PASSAGE = re.compile(r"#passage-\d+\Z")


def save(index: Index, name: str, result: Result) -> SavedFolders:
    """The folders keep their ids. Passages are saved as the documents that they are from."""
    name = one_line(name, "name")
    if not isinstance(result, Result):
        raise InputError(
            f"Only a search's or browse's result can be saved, not {type(result).__name__}."
        )
    snapshot, ids = index.store.snapshot(), {hit.id: hit.id for hit in result.hits}
    documents = {hit.id: hit.document for hit in result.hits}
    if passages := absent(snapshot, list(filter(_PASSAGE.search, ids))):
        ids |= {id_: _PASSAGE.sub("", id_) for id_ in passages}
        whole = snapshot.fetch(list(dict.fromkeys(ids.values())))
        documents = dict(zip(whole.ids, whole.documents, strict=True))
    folders: dict[str, FolderEntry] = {}
    places: dict[str, dict[str, float]] = {id_: {} for id_ in ids.values()}

    def keep(folder: Folder, parent: str | None) -> None:
        folders[folder.id] = FolderEntry(folder.label, parent, summary=folder.summary)
        for hit, strength in zip(folder.hits, folder.strengths, strict=True):
            if hit.id in ids:
                places[ids[hit.id]][folder.id] = strength
        for inner in folder.folders:
            keep(inner, folder.id)

    for folder in result.folders:
        if folder.id[-1].isdecimal():  # and not an Other that was opened as a folder
            keep(folder, None)
    members = {}
    for id_, document in documents.items():
        own = narrowest(folders, places[id_])
        strength = max((places[id_][folder] for folder in own), default=0)
        members[id_] = Member.of(document, folders=own, strength=float(strength))
    record = Record(
        name=name,
        identity=uuid4().hex,
        algorithm=result.algorithm,
        search=saved_search(index, result, members),
        folders=folders,
        members=members,
    )
    return _stored(index, record)


def import_file(
    index: Index, file: str | os.PathLike[str] | bytes, name: str | None
) -> SavedFolders:
    """Another index may have the same papers under other ids, so they are also sought by title."""
    record = decode(file if isinstance(file, bytes) else _read(Path(file)))
    check_links(record)
    snapshot = index.store.snapshot()
    record = with_current_ids(record, snapshot)
    titles = {document.id: title_of(document) for document in snapshot.documents()}
    record = renamed(record, found_by_title(record, snapshot, titles))
    name = one_line(record.name if name is None else name, "name")
    return _stored(index, replace(record, name=name, identity=uuid4().hex))


def _stored(index: Index, record: Record) -> SavedFolders:
    Records(index.store.shelf).create(record)
    return SavedFolders(index, record)


def _read(path: Path) -> bytes:
    try:
        with path.expanduser().open("rb") as file:
            return file.read(min(os.fstat(file.fileno()).st_size or MAX_BYTES, MAX_BYTES) + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
