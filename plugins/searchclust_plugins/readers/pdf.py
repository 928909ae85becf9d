"""PDF files that have a text layer."""

import re
from collections.abc import Iterator
from statistics import median
from typing import Any

from searchclust import Document, hookimpl
from searchclust.document import MAX_DOCUMENT_CHARACTERS
from searchclust.errors import InputError, LimitError
from searchclust.reading import Reader, Source, starts_like
from searchclust.reading.values import names_of

# What programs put in the title when the author gave none.
_NO_TITLE = re.compile(
    r"(?i)^(untitled|unknown|microsoft (word|powerpoint) - |\W*$)"
    r"|\.(pdf|docx?|dvi|tex|indd|odt|pptx?|qxd|rtf)$"
)
_NO_AUTHOR = re.compile(r"(?i)anonymous|unknown|admin(istrator)?|user|")
_HAN_BREAK = re.compile(r"(?<=[\u3400-\u9fff])\n(?=[\u3400-\u9fff])")
_HYPHEN_AT_BREAK = dict.fromkeys([0x02, 0xFFFE])  # PDFium's marks for one


def read(source: Source) -> Iterator[Document]:
    import pypdfium2 as pdfium

    with source.open() as stream:
        try:
            pdf = pdfium.PdfDocument(stream)
        except pdfium.PdfiumError as error:
            locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
            raise InputError("it is encrypted" if locked else "it is damaged, or no PDF") from None
        with pdf:
            text = _HAN_BREAK.sub("", "\n".join(_pages(pdf)))
            if not text.strip():
                raise InputError("it has no text layer; if it is scanned, run OCR on it first")
            title, author = (pdf.get_metadata_value(key).strip() for key in ("Title", "Author"))
            title = _largest_words(pdf[0].get_textpage()) if _NO_TITLE.search(title) else title
    yield source.document(
        title, text, authors=not _NO_AUTHOR.fullmatch(author) and names_of(author)
    )


def _pages(pdf: Any) -> Iterator[str]:
    characters = 0
    for page in pdf:
        text = page.get_textpage().get_text_range()
        page.close()
        characters += len(text)
        if characters > MAX_DOCUMENT_CHARACTERS:
            raise LimitError(f"it is over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters")
        yield text.translate(_HYPHEN_AT_BREAK).replace("\r\n", "\n")


def _largest_words(page: Any) -> str:
    """The first run of upright text that is set clearly larger than the rest of a page."""
    from pypdfium2 import raw

    characters = [
        chr(raw.FPDFText_GetUnicode(page, at)) for at in range(min(page.count_chars(), 3000))
    ]
    heights = {}
    for at, character in enumerate(characters):
        if character.isalnum() and not raw.FPDFText_GetCharAngle(page, at):
            _, bottom, _, top = page.get_charbox(at, loose=True)
            heights[at] = top - bottom
    if not heights or (largest := max(heights.values())) < 1.2 * median(heights.values()):
        return ""
    start = next(at for at, height in heights.items() if height > 0.9 * largest)
    smaller = (at for at, height in heights.items() if at > start and height < 0.75 * largest)
    title = "".join(characters[start : next(smaller, None)]).translate(_HYPHEN_AT_BREAK).strip()
    return title if 3 < len(title) < 300 else ""


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("pdf", read, (".pdf",), "PDF with a text layer", starts_like("%PDF-"))]
