"""Rich Text Format."""

import re
from collections.abc import Iterator

from searchclust import Document, hookimpl
from searchclust.errors import InputError
from searchclust.reading import Reader, Source, starts_like
from searchclust.reading.anchored import AnchoredText
from searchclust.reading.encoding import decode

_IS_RTF = starts_like(r"\{\\rtf")
# striprtf gives plain text alone, so these characters are put in to mark what is more than that.
_HEADING, _TITLE = "\x01", "\x02"
_REWRITES = (
    (r"(?<!\\)\\outlinelevel[0-8] ?", _HEADING),
    (r"(?<!\\)\\(?:cell|nestcell)(?![a-z]) ?", r"\\tab "),
    # It leaves out footnotes and all of \info, and looks for links' addresses in quadratic time.
    (r"\{(?:\\\*)?\\footnote(?![a-z]) ?", r"{\\tab "),
    (r"\\fldinst(?![a-z])", r"\\fldtype"),
)
_STATED_TITLE = re.compile(r"\{\\title ([^{}]*)\}")
_PICTURE = re.compile(r"(?<=[\da-f\s])(?:[\da-f]{64,}+\s*+)++")


def read(source: Source) -> Iterator[Document]:
    from striprtf.striprtf import rtf_to_text

    data = source.data()
    # Binary pictures must keep their length. Text beyond ASCII is usually written as escapes.
    rtf = data.decode("latin-1") if b"\\bin" in data else decode(data)
    if not _IS_RTF(rtf):
        raise InputError("it is damaged, or no RTF")
    rtf = _PICTURE.sub("", rtf)  # most of a file's size, and slow to skip a character at a time
    for pattern, replacement in _REWRITES:
        rtf = re.sub(pattern, replacement, rtf)
    if stated := _STATED_TITLE.search(rtf):
        rtf = f"{rtf.rstrip().rstrip(chr(0)).removesuffix('}')}{_TITLE}{stated[1]}}}"
    plain: str = rtf_to_text(rtf, errors="replace")  # type: ignore[no-untyped-call]
    # RTF writes a character beyond U+FFFF as two halves.
    plain = plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    body, _, title = plain.partition(_TITLE)
    text = AnchoredText()
    for line in body.split("\n"):
        (text.add_heading if _HEADING in line else text.add)(line.replace(_HEADING, ""))
    if not text:
        raise InputError("it has no text; if it holds scanned pages, run OCR on it first")
    headings = (anchor.heading for anchor in text.anchors if anchor.heading)
    yield source.document(title.strip() or next(headings, ""), text)


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("rtf", read, (".rtf",), "Rich Text Format", _IS_RTF)]
