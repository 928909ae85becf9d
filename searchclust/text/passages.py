"""Cuts a long text into passages: at its anchors, and between them at paragraphs or sentences.

An index stores the result, so a change here needs a new index format.
"""

import re
from typing import NamedTuple

from searchclust.document import Anchor, Document

PASSAGE_BYTES = 1200  # about 200 words of English, or of Chinese
_LONGEST_UNCUT = 2 * PASSAGE_BYTES  # so that an abstract stays in one piece
_SAMPLE = 2000  # characters from which a text's bytes per character are estimated
# Places to cut, from the best to the worst.
_BREAKS = [re.compile(p) for p in (r"\n\s*\n", r"[.!?]\s+|[。！？]", r"\s+|[，、；]")]
# Scripts from Thai on mostly have no spaces. This is compiled on first use, as that is slow.
_REST_OF_WORD = r"(?<=[^\W\u0e00-\U000323af])[^\W\u0e00-\U000323af]+"
_NO_ANCHOR = Anchor(0)
_LETTER = re.compile(r"[^\W_]")


class Span(NamedTuple):
    """A passage is `text[start:end]`. `anchor` gives its page and heading."""

    start: int
    end: int
    anchor: Anchor
    opens_heading: bool = False


def is_one_passage(document: Document) -> bool:
    text = document.text
    if document.anchors or len(text) > _LONGEST_UNCUT:
        return False
    return text.isascii() or len(text.encode(errors="replace")) <= _LONGEST_UNCUT


def passage_spans(document: Document) -> list[Span]:
    """The document's passages in order. Together they are its whole text."""
    text = document.text
    if is_one_passage(document):
        return [Span(0, len(text), _NO_ANCHOR)]
    sample = text[:: len(text) // _SAMPLE + 1]
    size = PASSAGE_BYTES * len(sample) // max(len(sample.encode(errors="replace")), 1)
    anchors, rest_of_word = {0: _NO_ANCHOR}, re.compile(_REST_OF_WORD).match
    for anchor in document.anchors:
        # An anchor may fall inside a word that runs on from the page before.
        rest = rest_of_word(text, anchor.start)
        if (start := rest.end() if rest else anchor.start) < len(text):
            anchors[start] = anchor
    spans: list[Span] = []
    starts, heading = sorted(anchors), None
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        anchor = anchors[start]
        opens_heading, heading = anchor.heading not in (None, heading), anchor.heading
        for cut in _cuts(text, start, end, max(size, 1)):
            if spans and not _LETTER.search(text, start, cut):  # such as a blank page
                spans[-1] = spans[-1]._replace(end=cut)
            else:
                spans.append(Span(start, cut, anchor, opens_heading))
            start, opens_heading = cut, False
    return spans


def _cuts(text: str, start: int, end: int, size: int) -> list[int]:
    """Where the passages of `text[start:end]` end, each about `size` characters long."""
    count = (end - start) // size if end - start > 2 * size else 1
    cuts = []
    for number in range(1, count):
        even = start + (end - start) * number // count
        low, high = even - size // 3, even + size // 3
        for pattern in _BREAKS:
            if found := pattern.search(text, low, high):
                cuts.append(found.end())
                break
    return [*cuts, end]
