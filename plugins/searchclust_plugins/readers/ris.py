"""RIS, as Zotero, EndNote, Mendeley, Scopus and publishers write it."""

from searchclust import hookimpl
from searchclust.reading import Reader, starts_like
from searchclust.reading.tagged import TaggedFormat

_IS_RIS = starts_like(r"(.{0,200}\n){0,12}TY\s{1,3}- ?[A-Za-z]+.*\n\s*[A-Z][A-Z0-9]\s{1,3}-")
RIS = TaggedFormat(
    line=r"([A-Z][A-Z0-9])(?: {2,3}[-–]| - | -$|\t-)",
    first="TY",
    last="ER",
    lists=["KW", "AU", "A1", "UR"],
    fields={
        "id": ["ID"],
        "title": ["TI", "T1", "CT", "BT", "ST"],
        "text": ["AB", "N2"],
        "url": ["UR", "LK"],
        "authors": ["AU", "A1"],
        "year": ["PY", "Y1", "DA"],
        "venue": ["JF", "T2", "JO", "JA", "J2", "BT"],
        "keywords": ["KW"],
        "doi": ["DO", "DI", "L3"],
        "type": ["TY"],
        "volume": ["VL"],
        "issue": ["IS"],
        "pages": ["SP"],
        "last_page": ["EP"],
        "publisher": ["PB"],
        "language": ["LA"],
    },
)


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("ris", RIS.read, (".ris",), "RIS", _IS_RIS)]
