"""RIS, as Zotero, EndNote, Mendeley, Scopus and publishers write it."""

from collections.abc import Iterator

from searchclust import Document, hookimpl
from searchclust.reading import Reader, Source, starts_like
from searchclust.reading.catalogue import papers
from searchclust.reading.tagged import TaggedFormat, Tags
from searchclust.reading.values import doi_of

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
        "notes": ["N1", "RN"],
        "doi": ["DO", "DI", "M3", "L3"],
        "type": ["TY"],
        "volume": ["VL"],
        "issue": ["IS"],
        "pages": ["SP"],
        "last_page": ["EP"],
        "publisher": ["PB"],
        "standard_number": ["SN"],
        "language": ["LA"],
    },
)


def read(source: Source) -> Iterator[Document]:
    return papers(source, ((place, _values(tags)) for place, tags in RIS.records(source)))


def _values(tags: Tags) -> dict[str, list[str]]:
    values = RIS.values(tags)
    names = values["authors"]
    # EndNote marks an organisation by a final comma.
    values["group_authors"] = [
        name[:-1] for name in names if name.endswith(",") and " " in name and name.count(",") == 1
    ]
    values["authors"] = [name.rstrip(",") for name in names]
    if values["type"] == ["THES"]:
        values["genre"] = [kind for kind in tags.get("M3", []) if not doi_of(kind)]
    return values


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("ris", read, (".ris",), "RIS", _IS_RIS)]
