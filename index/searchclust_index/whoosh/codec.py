"""Whoosh's view of our segments. The table of contents names these classes: do not move them."""

from collections.abc import Iterator

from whoosh.codec import base

INDEX_NAME = "MAIN"


class ArraySegment(base.Segment):  # type: ignore[misc]
    """A segment's entry in the table of contents: its name, size and deleted rows."""

    def __init__(self, segid: str, size: int, deleted: list[int]) -> None:
        self.indexname, self.segid, self.size, self.deleted = INDEX_NAME, segid, size, deleted

    def doc_count_all(self) -> int:
        return self.size

    def deleted_count(self) -> int:
        return len(self.deleted)

    def deleted_docs(self) -> Iterator[int]:
        return iter(self.deleted)
