"""A document's text as its page shows it: one part of a long text, with the query marked."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from searchclust.document import Document
from searchclust.lazy import cached_property
from searchclust.web.rendering import marked

_PART = 30_000  # characters on one page of the site, about
_NEAR = (
    3000  # characters. A match that is further from where the page opens is not the current one.
)
_LINE_END = re.compile(r"\n")
_CURRENT = Markup('<mark id="match" class="current">{}</mark>')


class Section(NamedTuple):
    """A run of the text. `page` is the number of the original's page, if one starts here."""

    page: int | None
    text: Markup


@dataclass(frozen=True)
class Reading:
    """A document opened at the character `at`. `matches` are spans of its text, in order."""

    document: Document
    matches: Sequence[tuple[int, int]]
    at: int

    @cached_property
    def current(self) -> int | None:
        """The number, from 0, of the match that the page opens at."""
        number = self._matches_before(self.at)
        near = number < len(self.matches) and self.matches[number][0] < self.at + _NEAR
        return number if near else None

    @property
    def place(self) -> int:
        return self.at if self.current is None else self.matches[self.current][0]

    @property
    def previous(self) -> int | None:
        """Where the match before starts."""
        before = self._matches_before(self.place)
        return self.matches[before - 1][0] if before else None

    @property
    def next(self) -> int | None:
        after = self._matches_before(self.place + 1)
        return self.matches[after][0] if after < len(self.matches) else None

    @property
    def page(self) -> int | None:
        """The original's page at this place."""
        anchors = self.document.anchors
        before = bisect_right(anchors, self.place, key=lambda anchor: anchor.start)
        return anchors[before - 1].page if before else None

    @cached_property
    def part_starts(self) -> list[int]:
        """A part ends with a line, if one ends soon."""
        text, starts = self.document.text, [0]
        while (end := starts[-1] + _PART) < len(text) - _PART // 2:
            line_end = _LINE_END.search(text, end, end + _PART // 4)
            starts.append(line_end.end() if line_end else end)
        return starts

    @property
    def part(self) -> int:
        """The number, from 0, of the part that is shown."""
        return bisect_right(self.part_starts, self.place) - 1

    def sections(self) -> list[Section]:
        """The part that is shown, cut where the original's pages start."""
        start, end = [*self.part_starts, len(self.document.text)][self.part : self.part + 2]
        pages: dict[int, int | None] = {start: None}
        last = None
        for anchor in self.document.anchors:
            if anchor.page != last and anchor.start < end:
                pages[max(anchor.start, start)] = last = anchor.page
        return [Section(pages[low], self._text(low, high)) for low, high in pairwise([*pages, end])]

    def _text(self, low: int, high: int) -> Markup:
        """The text from `low` to `high`. The place that the page opens at has the id "match"."""
        if not low <= self.place < high:
            return self._marked(low, high)
        if self.current is None:
            here, end = Markup('<span id="match"></span>'), self.place
        else:
            end = min(self.matches[self.current][1], high)
            here = _CURRENT.format(self.document.text[self.place : end])
        return self._marked(low, self.place) + here + self._marked(end, high)

    def _marked(self, low: int, high: int) -> Markup:
        near = self.matches[max(self._matches_before(low) - 1, 0) : self._matches_before(high)]
        spans = [(max(start - low, 0), end - low) for start, end in near if end > low]
        return marked(self.document.text[low:high], spans)

    def _matches_before(self, place: int) -> int:
        return bisect_left(self.matches, place, key=lambda span: span[0])


def joined(text: str, spans: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Marked words that only a space or a hyphen divides, as one match each."""
    matches: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if matches and start - matches[-1][1] <= 1 and text[matches[-1][1] : start] in " -\n":
            matches[-1] = matches[-1][0], max(end, matches[-1][1])
        else:
            matches.append((start, end))
    return matches
