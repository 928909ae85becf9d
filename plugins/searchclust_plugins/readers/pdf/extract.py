"""Takes a PDF's lines, outline and metadata out of PDFium. Positions are in points, y upwards."""

import re
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double
from dataclasses import dataclass, field
from math import hypot
from threading import Lock
from typing import IO, Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from searchclust.document import MAX_DOCUMENT_CHARACTERS
from searchclust.errors import InputError, LimitError
from searchclust_plugins.readers.pdf.spelling import mend_characters

# PDFium is not thread-safe, even across documents. Its objects are closed under the lock too.
_PDFIUM = Lock()
# PDFium puts one of these two marks, and no line break, for a hyphen at the end of a line.
_LINE = re.compile(r"([^\s\x02\ufffe](?:[^\r\n\x02\ufffe]*[^\s\x02\ufffe])?)([\x02\ufffe]?)")


@dataclass(slots=True)
class Line:
    """`left` and `right` are where its first and last characters start."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_upright: bool


@dataclass
class Page:
    """`headings` are the outline's entries for this page, each with its height on it, if given."""

    lines: list[Line]
    bottom: float
    top: float
    headings: list[tuple[str, float | None]] = field(default_factory=list)


@dataclass
class Pdf:
    title: str
    author: str
    pages: list[Page]


def extract(stream: IO[bytes]) -> Pdf:
    with _PDFIUM, _open(stream) as pdf:
        pages = list(_pages(pdf))
        for bookmark in pdf.get_toc():
            target = bookmark.get_dest()
            number = target.get_index() if target else None
            if number is not None and number < len(pages):
                pages[number].headings.append((bookmark.get_title(), _height(*target.get_view())))
        title, author = (pdf.get_metadata_value(key).strip() for key in ("Title", "Author"))
    return Pdf(title, author, pages)


def _open(stream: IO[bytes]) -> Any:
    try:
        return pdfium.PdfDocument(stream)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise InputError("it is encrypted" if locked else "it is damaged, or no PDF") from None


def _pages(pdf: Any) -> Iterator[Page]:
    characters = 0
    for page in pdf:
        with closing(page):
            text_page = page.get_textpage()
            text = text_page.get_text_range()
            characters += len(text)
            if characters > MAX_DOCUMENT_CHARACTERS:
                raise LimitError(f"it is over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters")
            _, bottom, _, top = page.get_bbox()
            yield Page(list(_lines(text_page.raw, text)), bottom, top)


def _lines(handle: Any, text: str) -> Iterator[Line]:
    """Asks for three characters of each line, as asking for all would take most of the time."""
    x, y, matrix = c_double(), c_double(), raw.FS_MATRIX()
    is_aligned = raw.FPDFText_CountChars(handle) == len(text)

    def index(at: int) -> int:
        """PDFium's number for a character. It leaves some out of the text, and counts in UTF-16."""
        if is_aligned:
            return at
        units = len(text[:at].encode("utf-16-le")) // 2
        return int(raw.FPDFText_GetCharIndexFromTextIndex(handle, units))

    def position(at: int, cos: float, sin: float) -> tuple[float, float]:
        """Along and across the direction of writing."""
        raw.FPDFText_GetCharOrigin(handle, at, x, y)
        return x.value * cos + y.value * sin, y.value * cos - x.value * sin

    for found in _LINE.finditer(text):
        line, start = found[1], found.start()
        # The middle of the longest word is no drop capital, bullet or footnote mark.
        word = max(line.split(), key=len)
        typical = index(start + line.find(word) + len(word) // 2)
        raw.FPDFText_GetMatrix(handle, typical, matrix)
        scale = hypot(matrix.a, matrix.b) or 1.0
        cos, sin = matrix.a / scale, matrix.b / scale
        yield Line(
            mend_characters(line) + ("-" if found[2] else ""),
            left=position(index(start), cos, sin)[0],
            right=position(index(found.end(1) - 1), cos, sin)[0],
            baseline=position(typical, cos, sin)[1],
            size=abs(raw.FPDFText_GetFontSize(handle, typical)) * hypot(matrix.c, matrix.d),
            is_upright=abs(sin) < 0.1,
        )


def _height(mode: int, numbers: list[float]) -> float | None:
    """How high on its page a destination is."""
    at = {raw.PDFDEST_VIEW_XYZ: 1, raw.PDFDEST_VIEW_FITH: 0, raw.PDFDEST_VIEW_FITBH: 0}.get(mode)
    return numbers[at] or None if at is not None and at < len(numbers) else None
