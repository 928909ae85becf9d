"""PDF files that have a text layer."""

import re
from collections.abc import Iterator

from searchclust import Document, hookimpl
from searchclust.errors import InputError
from searchclust.reading import Reader, Source, starts_like
from searchclust.reading.values import names_of

# What programs put in the metadata when the author gave none.
_NO_TITLE = re.compile(
    r"(?i)^(untitled|unknown|microsoft (word|powerpoint) - |powerpoint presentation$|\W*$)"
    r"|\.(pdf|docx?|dvi|tex|indd|odt|pptx?|qxd|rtf)$"
)
_NO_AUTHOR = re.compile(r"(?i)anonymous|unknown|admin(istrator)?|user|")


def read(source: Source) -> Iterator[Document]:
    from searchclust_plugins.readers.pdf import extract, layout, paragraphs

    with source.open() as stream:
        pdf = extract.extract(stream)
    if not any(page.lines for page in pdf.pages):
        raise InputError("it has no text layer; if it is scanned, run OCR on it first")
    body = layout.body_style(pdf.pages)
    title = layout.printed_title(pdf.pages, body) if _NO_TITLE.search(pdf.title) else pdf.title
    layout.remove_running_heads(pdf.pages, body)
    yield source.document(
        title,
        paragraphs.flowing_text(pdf, body),
        authors=not _NO_AUTHOR.fullmatch(pdf.author) and names_of(pdf.author),
    )


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("pdf", read, (".pdf",), "PDF with a text layer", starts_like("%PDF-"))]
