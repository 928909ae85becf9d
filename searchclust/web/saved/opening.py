"""Opens saved folders as the one who asks may see them."""

from starlette.requests import Request

from searchclust.errors import NotFoundError
from searchclust.folders.saved import Records, SavedFolders
from searchclust.folders.saved.publishing import for_readers
from searchclust.folders.saved.record import Record
from searchclust.web.lanes import Lane
from searchclust.web.saved.access import EditAccess
from searchclust.web.served import ServedIndex

# Filing may take seconds, so edits wait for each other, and searches and readers for neither.
READING, EDITING = Lane("saved folders", 2), Lane("edits", 2)
_MEMBER_BYTES = 1500


def published(served: ServedIndex) -> SavedFolders | None:
    """The published folders, with the documents that were indexed since their last refresh."""
    index = served.index()
    if not (record := Records(index.store.shelf).published()):
        return None

    def make() -> SavedFolders:
        return SavedFolders(index, for_readers(index, record))

    return served.latest().remember(_key("published", record), make, lambda _: _size(record))


def readable(request: Request, name: str) -> SavedFolders:
    """To a reader, folders that are not published are like those that do not exist."""
    served = ServedIndex.of(request)
    if EditAccess.of(request).is_editor(request):
        index = served.index()
        record = Records(index.store.shelf).get(name)
        make = lambda: SavedFolders(index, record)  # noqa: E731
        return served.latest().remember(_key("saved", record), make, lambda _: _size(record))
    if (saved := published(served)) and saved.name == name:
        return saved
    raise NotFoundError(f"No folders are published as {name!r}.")


def listed(request: Request) -> list[SavedFolders]:
    served = ServedIndex.of(request)
    if EditAccess.of(request).is_editor(request):
        return [readable(request, name) for name in served.index().saved_names()]
    return list(filter(None, [published(served)]))


def _key(kind: str, record: Record) -> tuple[str, str, int]:
    return kind, record.identity, record.revision


def _size(record: Record) -> int:
    return _MEMBER_BYTES * len(record.members)
