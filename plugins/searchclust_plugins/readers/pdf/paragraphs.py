"""Joins a PDF's lines into paragraphs, across columns and pages, and marks pages and headings."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from searchclust.reading.anchored import PARAGRAPH_BREAK, AnchoredText
from searchclust.reading.values import squeeze
from searchclust.reading.wrapping import UNSPACED
from searchclust_plugins.readers.pdf.extract import Line, Page, Pdf
from searchclust_plugins.readers.pdf.layout import BodyStyle
from searchclust_plugins.readers.pdf.spelling import Hyphens

_PARAGRAPH_GAP = 1.15
"""Times the usual distance between lines, from which a gap separates paragraphs."""
_SIZE_CHANGE = 1.15
"""The ratio of font sizes from which two lines are of different kinds."""
_FULL_WIDTH = 0.8
"""The share of its block's width from which a line was broken to fit, and not by its author."""
_SENTENCE_END = re.compile(r"[.!?:。！？：][)\"”’）]*$")
_BULLET = re.compile(r"[•◦▪■●‣]")
_UNSPACED = re.compile(f"[{UNSPACED}]")


def flowing_text(pdf: Pdf, body: BodyStyle) -> AnchoredText:
    text = AnchoredText()
    hyphens = Hyphens("\n".join(line.text for page in pdf.pages for line in page.lines))
    above, was_full = None, False
    for number, page in enumerate(pdf.pages, 1):
        if above and page.lines and _is_broken(above) and page.lines[0].text[0].islower():
            above, was_full = _finish_word(text, above, page.lines[0], hyphens), True
        text.start_page(number, f"page={number}")
        headings = _headings_by_line(page)
        for at, (line, starts_block, is_full) in enumerate(_measured(page.lines, body)):
            separator = PARAGRAPH_BREAK
            if at in headings:
                text.start_section(headings[at])
            elif above and not _starts_paragraph(above, line, was_full, starts_block, at == 0):
                separator = _separator(above, line, was_full, hyphens)
            # A final hyphen is held back, since the next line decides whether it stays.
            held = "-" if above and _is_broken(above) and separator == PARAGRAPH_BREAK else ""
            text.add(line.text[:-1] if _is_broken(line) else line.text, held + separator)
            above, was_full = line, is_full
        if len(page.lines) in headings:
            text.start_section(headings[len(page.lines)])
    return text


def _finish_word(text: AnchoredText, above: Line, line: Line, hyphens: Hyphens) -> Line:
    """Move the rest of a broken word to the page where it starts. Gives the new last line there."""
    rest, _, others = line.text.partition(" ")
    if not others:
        return above
    text.add(rest, _separator(above, line, True, hyphens))
    line.text = others.lstrip()
    return replace(above, text=rest)


def _measured(lines: list[Line], body: BodyStyle) -> Iterator[tuple[Line, bool, bool]]:
    """Each line, whether it starts a block of evenly spaced lines, and whether it fills it."""
    starts = [at for at in range(len(lines)) if not at or _is_apart(lines[at - 1], lines[at], body)]
    for start, end in pairwise([*starts, len(lines)]):
        block = lines[start:end]
        left, right = min(line.left for line in block), max(line.right for line in block)
        for line in block:
            yield line, line is block[0], line.right - left >= _FULL_WIDTH * (right - left)


def _is_apart(above: Line, line: Line, body: BodyStyle) -> bool:
    size = max(above.size, line.size)
    is_next = -size < above.baseline - line.baseline < _PARAGRAPH_GAP * body.spacing * size
    return not is_next or _differ_in_size(above, line)


def _differ_in_size(above: Line, line: Line) -> bool:
    return max(above.size, line.size) > _SIZE_CHANGE * min(above.size, line.size)


def _starts_paragraph(
    above: Line, line: Line, was_full: bool, starts_block: bool, starts_page: bool
) -> bool:
    if _is_broken(above) and line.text[0].islower():
        return False
    if _BULLET.match(line.text):
        return True
    ends_sentence = bool(_SENTENCE_END.search(above.text[-4:]))
    if not starts_block:
        is_indented = 0.5 * line.size < line.left - above.left < 4 * line.size
        return ends_sentence and (is_indented or not was_full)
    if ends_sentence or _differ_in_size(above, line):
        return True
    # A sentence may go on in the next column, or on the next page.
    starts_column = starts_page or line.baseline > above.baseline
    return not (starts_column and (was_full or line.text[0].islower()))


def _separator(above: Line, line: Line, was_full: bool, hyphens: Hyphens) -> str:
    """What goes between two lines of one paragraph."""
    if _is_broken(above):
        return "-" if hyphens.is_compound(above.text[:-1], line.text) else ""
    if not was_full:
        return "\n"
    return "" if _UNSPACED.match(above.text[-1]) and _UNSPACED.match(line.text) else " "


def _is_broken(line: Line) -> bool:
    return line.text.endswith("-") and line.text[-2:-1].isalnum()


def _headings_by_line(page: Page) -> dict[int, str]:
    """The outline's headings, by the number of the line at which each starts."""
    found = {}
    texts = [squeeze(line.text) for line in page.lines] if page.headings else []
    for heading, height in page.headings:
        below = [
            at
            for at, line in enumerate(page.lines)
            if height is None or line.baseline < height + line.size / 2
        ]
        # The height alone does not tell the column. A section's number may come before its name.
        name = squeeze(heading)[:20].lstrip("0123456789")
        near = (at for at in below if height is None or height - page.lines[at].baseline < 72)
        named = (at for at in near if texts[at].lstrip("0123456789").startswith(name))
        found[next(named, below[0] if below else len(page.lines))] = heading
    return found
