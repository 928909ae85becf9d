"""What the size and position of a line say: the body's style, the title, and running heads."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

from searchclust.reading.wrapping import unwrap
from searchclust_plugins.readers.pdf.extract import Line, Page

_TITLE_SIZE = 1.15
"""Times the size of the body, from which text is a title or a heading."""
_MARGIN = 0.18
"""The share of a page's height, at the top and at the bottom, where running heads may be."""
_MOST_HEAD_LINES = 3
_RECURRING_SHARE = 0.6
"""Of the lines at one height in the margin, how many must recur for it to hold running heads."""
# A page number opens its line, or else is not in the middle or at the end of a sentence.
_NUMBER = re.compile(r"^\d{1,5}(?![.\d])|(?<![\d.])\d{1,5}(?![.\d]|[,:]? (?!of \d)[a-z])")
_ROMAN_PAGE_NUMBER = re.compile(r"^[ivxl]+\b|\b[ivxl]+$")


@dataclass(frozen=True)
class BodyStyle:
    """The usual font size, and the usual distance between baselines as a multiple of the size."""

    size: float
    spacing: float


def body_style(pages: list[Page]) -> BodyStyle:
    sizes: Counter[float] = Counter()
    spacings: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            sizes[round(line.size, 1)] += len(line.text)
        for above, below in pairwise(page.lines):
            if 0.8 * above.size < (gap := above.baseline - below.baseline) < 2.6 * above.size:
                spacings[round(gap / above.size, 2)] += len(above.text)
    return BodyStyle(
        sizes.most_common(1)[0][0], max(spacings, key=spacings.__getitem__, default=1.2)
    )


def printed_title(pages: list[Page], body: BodyStyle) -> str:
    """The highest run of the largest lines on the first page with text, if they stand out."""
    first = next(page for page in pages if page.lines)
    upright = [line for line in first.lines if line.is_upright]
    # A drop capital or a chapter's number may be larger than the title.
    worded = [line for line in upright if sum(map(str.isalpha, line.text)) > 1]
    largest = max((line.size for line in worded), default=0)
    if largest < _TITLE_SIZE * body.size:
        return ""
    lines = [line for line in worded if line.size > 0.95 * largest]
    lines.sort(key=lambda line: -line.baseline)
    close = takewhile(lambda two: two[0].baseline - two[1].baseline < 2 * largest, pairwise(lines))
    text = "\n".join(line.text for line in [lines[0], *(below for _, below in close)])
    title = unwrap(text.replace("-\n", "-")).rstrip("*∗†‡ ")
    return title if len(title) < 300 else ""


def remove_running_heads(pages: list[Page], body: BodyStyle) -> None:
    """Remove the lines in the margins that repeat from page to page, or count the pages."""
    by_height: dict[int, list[tuple[int, Line]]] = defaultdict(list)
    for number, page in enumerate(pages):
        for line in _lines_in_margins(page, body):
            by_height[round(line.baseline)].append((number, line))
    heads: set[int] = set()
    heights = set()
    for height, lines in by_height.items():
        seen = {(number, sign) for number, line in lines for sign in _signs(line, number)}
        # Left and right pages may have different heads.
        recurring = [
            line
            for number, line in lines
            if any(
                (number + step, s) in seen for s in _signs(line, number) for step in (-2, -1, 1, 2)
            )
        ]
        if len(recurring) >= _RECURRING_SHARE * len(lines):
            heights.add(height)
            heads.update(map(id, recurring))
            heads.update(id(line) for _, line in lines if _ROMAN_PAGE_NUMBER.search(line.text))
    for page in pages:
        if all(round(line.baseline) in heights for line in page.lines):  # a page left blank
            heads.update(id(line) for line in page.lines if _NUMBER.search(line.text))
        page.lines = [line for line in page.lines if id(line) not in heads]


def _signs(line: Line, page_number: int) -> list[str | int]:
    """What stays the same in a running head: its text, or a number less that of the page."""
    return [line.text, *(int(number) - page_number for number in _NUMBER.findall(line.text))]


def _lines_in_margins(page: Page, body: BodyStyle) -> Iterator[Line]:
    """The few small lines at the top and at the bottom that a gap sets apart from the rest."""
    lines = sorted((line for line in page.lines if line.is_upright), key=lambda line: line.baseline)
    margin = _MARGIN * (page.top - page.bottom)
    for edge, inwards in (page.bottom, lines), (page.top, lines[::-1]):
        outer: list[Line] = []
        for line, following in pairwise(inwards[: _MOST_HEAD_LINES + 1]):
            if abs(line.baseline - edge) > margin or line.size >= _TITLE_SIZE * body.size:
                break
            outer.append(line)
            if abs(following.baseline - line.baseline) > 1.4 * body.spacing * body.size:
                yield from outer
                break
