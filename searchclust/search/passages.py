"""A passage as a reader sees it: its text, where it is, and a link that goes there."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import TYPE_CHECKING
from urllib.parse import quote

import numpy as np

from searchclust.document import Document
from searchclust.lazy import cached_property
from searchclust.text import Corpus, Kind, fold, is_unspaced
from searchclust.text.normalize import UNSPACED, simplify
from searchclust.text.passages import Span

if TYPE_CHECKING:
    from searchclust.formats.shapes import PassageData

Marks = list[tuple[int, int]]
_SPACED_LETTER = rf"[^\W_{UNSPACED}]"


class Marker:
    """Finds a query's words in raw text. The `corpora` tell how the texts write them."""

    def __init__(self, corpora: Iterable[Corpus], words: Sequence[str]) -> None:
        self._corpora, self._words = corpora, words

    def __getstate__(self) -> dict[str, object]:
        """A pickle holds the pattern, and not the corpora that it is made from."""
        return {"_words": list(self._words), "_spaced": self._spaced}

    def marks(self, text: str) -> Marks:
        found = [match.span() for match in self._spaced.finditer(text)] if self._spaced else []
        return sorted(found + unspaced_marks(text, self._words))

    @cached_property
    def _spaced(self) -> re.Pattern[str] | None:
        written: set[str] = set()
        for corpus in self._corpora if self._words else ():
            forms = np.flatnonzero(corpus.asked(np.arange(len(corpus.forms)), self._words))
            written.update(
                corpus.surfaces.take(forms[corpus.forms["kind"][forms] < Kind.UNSPACED]).tolist()
            )
        either = "|".join(map(re.escape, sorted(written, key=lambda word: (-len(word), word))))
        return (
            re.compile(f"(?<!{_SPACED_LETTER})(?:{either})(?!{_SPACED_LETTER})") if either else None
        )


def unspaced_marks(text: str, words: Sequence[str]) -> Marks:
    """Where those of the words stand that are in a script without spaces. Neighbours join up."""
    unspaced = sorted({fold(w) for w in words if is_unspaced(w)}, key=lambda w: (-len(w), w))
    marks: Marks = []
    if unspaced:
        # A look-ahead finds matches that overlap, as the runs of a Thai word do.
        for found in re.finditer(f"(?=({'|'.join(map(re.escape, unspaced))}))", simplify(text)):
            start, end = found.span(1)
            if marks and start <= marks[-1][1]:
                start, earlier_end = marks.pop()
                end = max(end, earlier_end)
            marks.append((start, end))
    return marks


@dataclass(eq=False)
class Passage:
    """The characters from `start` up to `end` of a document's text. `page` counts from 1."""

    document_id: str
    text: str
    start: int
    end: int
    page: int | None
    heading: str | None
    url: str | None
    _marker: Marker = field(repr=False)

    @classmethod
    def of(cls, document: Document, span: Span, marker: Marker) -> "Passage":
        raw, anchor = document.text[span.start : span.end], span.anchor
        text = raw.strip()
        start = span.start + (len(raw) - len(raw.lstrip())) * bool(text)
        url = link_to(document, anchor.fragment or (anchor.page and f"page={anchor.page}") or None)
        return cls(
            document.id, text, start, start + len(text), anchor.page, anchor.heading, url, marker
        )

    @cached_property
    def marks(self) -> Marks:
        """Where the query's words start and end in `text`, in characters."""
        return self.marks_in(self.text)

    def marks_in(self, text: str) -> Marks:
        """The same for another text of its document, such as the title."""
        return self._marker.marks(text)

    def to_dict(self) -> "PassageData":
        return {
            "document_id": self.document_id,
            "text": self.text,
            "start": self.start,
            "end": self.end,
            "page": self.page,
            "heading": self.heading,
            "url": self.url,
        }


def link_to(document: Document, fragment: str | None = None) -> str | None:
    """The file that a document was read from if it is all of that file, or else its own address."""
    url = document.url
    if document.source:
        path = PurePath(document.source)
        if path.is_absolute() and document.fields.get("file") == path.name:
            url = path.as_uri()
    if url and fragment:
        return f"{url.partition('#')[0]}#{quote(fragment, safe='=&/:')}"
    return url
