"""What every kind of index records about itself at each commit."""

import secrets
from collections.abc import Callable
from typing import Any, Self

import msgspec

from searchclust.features import Collection
from searchclust.settings import Settings
from searchclust.text import Analyzer, Corpus

FORMAT = 2


def new_name() -> str:
    return secrets.token_hex(8)


class Manifest(msgspec.Struct, kw_only=True):
    """`learned` and the values of `notes` name files or blobs that the backend keeps."""

    version: str
    settings: Settings
    analyzer: str  # its fingerprint
    format: int = 1  # which did not always say so
    notes: dict[str, str] = {}
    learned: str | None = None
    learned_at: int = 0  # documents in the index then
    changes: int = 0  # documents added or deleted since

    @classmethod
    def first(cls) -> Self:
        """That of a new, empty index."""
        analyzer = Analyzer().fingerprint
        return cls(version=new_name(), settings=Settings(), analyzer=analyzer, format=FORMAT)

    def mark_rebuilt(self, analyzer: Analyzer) -> None:
        """Note that every document was analysed again, which outdates what was learned."""
        self.analyzer, self.format, self.learned = analyzer.fingerprint, FORMAT, None

    def relearn(
        self, size: int, sample: Callable[[int], Corpus], save: Callable[[Collection], str]
    ) -> None:
        """Learn from an index of `size` documents, if that is due. `save` names what it stores."""
        if size < Collection.LEAST:
            self.learned = None
        elif not self.learned or Collection.is_stale(self.learned_at, self.changes):
            self.learned = save(Collection.learn(sample(Collection.SAMPLE)))
            self.learned_at, self.changes = size, 0

    def info(self, analyzer: Analyzer, learned: Collection | None) -> dict[str, Any]:
        return {
            "format": self.format,
            "learned_from": learned.size if learned else 0,
            "needs_reindex": self.analyzer != analyzer.fingerprint,
        }
