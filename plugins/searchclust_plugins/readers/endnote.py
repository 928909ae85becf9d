"""EndNote's tagged text, which Google Scholar, CNKI and Wanfang also write."""

from searchclust import hookimpl
from searchclust.reading import Reader, starts_like
from searchclust.reading.tagged import TaggedFormat

_IS_ENDNOTE = starts_like(r"%0 \w.*\n\s*%\S ")
ENDNOTE = TaggedFormat(
    line=r"%(\S)(?: |$)",
    first="0",
    lists=["K", "A", "U"],
    fields={
        "title": ["T"],
        "text": ["X"],
        "url": ["U"],
        "authors": ["A"],
        "year": ["D", "8"],
        "venue": ["J", "B"],
        "keywords": ["K"],
        "notes": ["Z"],
        "doi": ["R"],
        "type": ["0"],
        "volume": ["V"],
        "issue": ["N"],
        "pages": ["P"],
        "publisher": ["I"],
        "standard_number": ["@"],
        "genre": ["9"],
        "language": ["G"],
        "affiliation": ["+"],
    },
)


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("endnote", ENDNOTE.read, (".enw",), "EndNote tagged text", _IS_ENDNOTE)]
