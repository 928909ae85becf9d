"""Saved folders as they are stored and exported: ids, labels and who filed what, and no text."""

import gzip
import zlib
from collections import defaultdict
from typing import Annotated, Any, Literal

import msgspec

from searchclust.document import Document
from searchclust.errors import InputError, LimitError

FORMAT = 1
KIND = "searchclust saved folders"
MAX_DEPTH = 16  # levels of folders
MAX_BYTES = 1 << 30  # of a record's JSON, which takes about 200 bytes for each hit
_TITLE_LENGTH = 200
_GZIP_BITS = 16 + zlib.MAX_WBITS  # tells zlib to expect the header of gzip
_GZIP_MAGIC = b"\x1f\x8b"

FolderId = Annotated[str, msgspec.Meta(pattern=r"^[1-9][0-9]{0,8}(\.[1-9][0-9]{0,8})*\Z")]
FiledBy = Literal["search", "example", "person"]


class FolderEntry(msgspec.Struct, frozen=True, omit_defaults=True):
    """A folder. A deleted one stays as an entry, so that its id is never given to another."""

    label: str
    parent: FolderId | None = None
    named_by_person: bool = False
    summary: str | None = None  # the labeller's sentence
    deleted: bool = False
    successor: FolderId | None = None  # the folder that a deleted one was merged into
    revision: int = 0  # of its last change


class Member(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """A saved hit. Its title and address are kept to show it if it leaves the index."""

    title: str = ""
    url: str | None = None
    folders: tuple[FolderId, ...] = ()  # the narrowest that hold it; none for Other
    filed_by: FiledBy = "search"  # "example": for its likeness to a folder's members
    strength: float = 1
    excluded: bool = False
    arrived: int = 0  # the revision in which a refresh brought it
    revision: int = 0  # of its last change

    @classmethod
    def of(cls, document: Document, **placement: Any) -> "Member":
        return cls(title_of(document), document.url, **placement)


class Step(msgspec.Struct, frozen=True):
    """An edit, with the entries that it changed as they were before. None is for a new entry."""

    action: str
    subject: str  # a folder's label, or a number of hits
    folders: dict[FolderId, FolderEntry | None]
    members: dict[str, Member | None]


class TopicSample(msgspec.Struct, frozen=True):
    """A topic of the collection, by some of its documents. Its id changes as the index grows."""

    size: Annotated[int, msgspec.Meta(ge=1)]
    ids: Annotated[list[str], msgspec.Meta(min_length=1)]


class SavedSearch(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a refresh runs again. With no query, every document that passes the filters matches."""

    query: str = ""
    filters: Any = None
    match: Literal["auto", "all", "any"] = "auto"
    sort: Literal["best", "newest", "oldest"] = "best"
    within: list[TopicSample] = []
    depth: Annotated[int, msgspec.Meta(ge=1)] | None = None  # how many of the matches were wanted
    passed_over: list[str] = []  # matches at the time of saving that were not among the hits
    partial: list[str] = []  # documents that came close to matching then


class Record(msgspec.Struct, frozen=True, kw_only=True):
    """`members` are in rank order, and `history` ends with the latest step."""

    kind: str = KIND
    format: int = FORMAT
    name: str
    identity: str  # tells it from an earlier record of the same name
    revision: int = 1
    algorithm: str | None = None
    search: SavedSearch
    folders: dict[FolderId, FolderEntry]
    members: dict[str, Member]
    history: list[Step] = []


class Outline:
    """The tree that some entries describe. The top level's parent, and Other, are None."""

    def __init__(self, folders: dict[str, FolderEntry], members: dict[str, Member]) -> None:
        self.folders = folders
        self.children = defaultdict[str | None, list[str]](list)
        for id_ in sorted(folders, key=lambda id_: [int(part) for part in id_.split(".")]):
            if not folders[id_].deleted:
                self.children[folders[id_].parent].append(id_)
        self.own = defaultdict[str | None, list[str]](list)
        """The hits of each folder that are in none of its sub-folders."""
        self.hits = defaultdict[str | None, list[str]](list)
        """Those of its sub-folders too. For None, all but the excluded."""
        holders: dict[tuple[str, ...], set[str | None]] = {}
        for id_, member in members.items():
            if member.excluded:
                continue
            if member.folders not in holders:
                above = (each for own in member.folders for each in trail(folders, own))
                holders[member.folders] = {None, *above}
            for folder in holders[member.folders]:
                self.hits[folder].append(id_)
            for folder in member.folders or (None,):
                self.own[folder].append(id_)

    def below(self, parent: str | None) -> list[str]:
        """All the folders under one, each before its own sub-folders."""
        return [each for child in self.children[parent] for each in (child, *self.below(child))]

    def path(self, id: str) -> str:
        return " > ".join(self.folders[each].label for each in trail(self.folders, id))


def trail(folders: dict[str, FolderEntry], id: str | None) -> list[str]:
    """The folders from the top level down to this one."""
    ids: list[str] = []
    while id is not None:
        if len(ids) == MAX_DEPTH:
            raise LimitError(f"Folders can be nested at most {MAX_DEPTH} levels deep.")
        ids.insert(0, id)
        id = folders[id].parent
    return ids


def title_of(document: Document) -> str:
    return " ".join((document.title.strip() or document.text)[:_TITLE_LENGTH].split())


def encode(record: Record) -> bytes:
    """Compressed JSON. gzip's checksum also shows damage."""
    return gzip.compress(msgspec.json.encode(record), compresslevel=1, mtime=0)


class _Header(msgspec.Struct):
    kind: str = ""
    format: int = 0


def decode(content: bytes) -> Record:
    """From what `encode` gives, or from the plain JSON."""
    try:
        if content.startswith(_GZIP_MAGIC):
            # Unlike a GzipFile, this does not set aside as much memory as the limit allows.
            unpacker = zlib.decompressobj(wbits=_GZIP_BITS)
            content = unpacker.decompress(content, MAX_BYTES + 1)
            if not unpacker.eof and len(content) <= MAX_BYTES:
                raise ValueError("it is cut short")
        if len(content) > MAX_BYTES:
            raise ValueError(f"it is over the limit of {MAX_BYTES >> 20:,} MB")
        # A shell or an editor may have written it with a byte order mark.
        is_wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))
        text = content.decode("utf-16" if is_wide else "utf-8-sig")
        header = msgspec.json.decode(text, type=_Header)
        if header.kind != KIND:
            raise ValueError("it is some other JSON")
        if header.format > FORMAT:
            raise InputError(
                f"These saved folders have format {header.format}, and this searchclust reads up "
                f"to {FORMAT}. Upgrade searchclust."
            )
        return msgspec.json.decode(text, type=Record)
    except (
        ValueError,
        msgspec.DecodeError,
        zlib.error,
        RecursionError,
    ) as error:
        raise unreadable(str(error).replace("`", "").rstrip(".")) from None


def check_links(record: Record) -> None:
    """Every folder that is named must exist, now and after each undo. For files from elsewhere."""
    folders, changed = dict(record.folders), list(record.members.values())
    members = dict(record.members)
    for step in [None, *reversed(record.history)]:
        if step:
            if strangers := step.members.keys() - members.keys():
                raise unreadable(f"its history names a hit {min(strangers)!r} that it lacks")
            for id_, entry in step.folders.items():
                folders[id_] = entry or FolderEntry("", deleted=True)
            members |= {id_: member or Member() for id_, member in step.members.items()}
            changed = list(members.values()) if step.folders else [members[i] for i in step.members]
        live = {id_ for id_, entry in folders.items() if not entry.deleted}
        named = {folder for member in changed for folder in member.folders}
        named |= {parent for id_ in live if (parent := folders[id_].parent)}
        if unknown := named - live or folders.keys() - record.folders.keys():
            raise unreadable(f"it names a folder {min(unknown)} that it does not have")
        for id_ in live:
            trail(folders, id_)  # refuses a folder that is inside itself


def unreadable(cause: str) -> InputError:
    return InputError(f"This is not a whole file of saved folders: {cause}.")
