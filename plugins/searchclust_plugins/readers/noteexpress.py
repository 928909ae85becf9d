"""NoteExpress' tagged text, which CNKI, Wanfang and VIP also write."""

from searchclust import hookimpl
from searchclust.reading import Reader, starts_like
from searchclust.reading.tagged import TaggedFormat

_IS_NOTEEXPRESS = starts_like(r"\{Reference Type\}")
NOTEEXPRESS = TaggedFormat(
    line=r"\{([\w /]{2,40})\} ?[:：]",
    first="Reference Type",
    lists=["Author", "Keywords"],
    fields={
        "title": ["Title"],
        "text": ["Abstract"],
        "url": ["URL"],
        "authors": ["Author"],
        "year": ["Year", "Date"],
        "venue": ["Journal", "Secondary Title", "Tertiary Title", "Source"],
        "keywords": ["Keywords"],
        "notes": ["Notes"],
        "doi": ["DOI"],
        "type": ["Reference Type"],
        "volume": ["Volume"],
        "issue": ["Issue"],
        "pages": ["Pages"],
        "publisher": ["Publisher"],
        "standard_number": ["ISBN/ISSN", "ISBN", "ISSN"],
        "genre": ["Type of Work"],
        "language": ["Language"],
        "affiliation": ["Author Address"],
    },
)


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [
        Reader(
            "noteexpress", NOTEEXPRESS.read, (".net",), "NoteExpress tagged text", _IS_NOTEEXPRESS
        )
    ]
