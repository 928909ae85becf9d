"""RefWorks' tagged text, which CNKI, Wanfang and VIP also write."""

from searchclust import hookimpl
from searchclust.reading import Reader, starts_like
from searchclust.reading.tagged import TaggedFormat

_IS_REFWORKS = starts_like(r"(.{0,200}\n){0,5}RT \w.{0,40}\n\s*(SR|ID|[AT][1-3]|JF|YR|AD) ")
REFWORKS = TaggedFormat(
    line=r"([A-Z][A-Z0-9]|vo)(?: |$)",
    first="RT",
    fields={
        "title": ["T1"],
        "text": ["AB"],
        "url": ["UL", "LK"],
        "authors": ["A1"],
        "year": ["YR", "FD"],
        "venue": ["JF", "JO", "T2"],
        "keywords": ["K1"],
        "notes": ["NO"],
        "doi": ["DO"],
        "type": ["RT"],
        "volume": ["VO", "vo"],
        "issue": ["IS"],
        "pages": ["SP", "OP"],
        "last_page": ["OP"],
        "publisher": ["PB"],
        "standard_number": ["SN"],
        "language": ["LA"],
        "affiliation": ["AD"],
    },
)


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("refworks", REFWORKS.read, (), "RefWorks tagged text", _IS_REFWORKS)]
