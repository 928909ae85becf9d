"""PubMed's MEDLINE format."""

from collections.abc import Iterator

from searchclust import Document, hookimpl
from searchclust.reading import Reader, Source, starts_like
from searchclust.reading.catalogue import papers
from searchclust.reading.tagged import TaggedFormat, Tags

_IS_MEDLINE = starts_like(r"(.{0,200}\n){0,5}PMID- ?\d")
MEDLINE = TaggedFormat(
    line=r"(?=.{4}[-–])([A-Z]{2,4}) *[-–]",
    first="PMID",
    fields={
        "id": ["PMID"],
        "title": ["TI", "BTI", "TT"],
        "text": ["AB", "OAB"],
        "authors": ["FAU", "AU"],
        "group_authors": ["CN"],
        "year": ["DP"],
        "venue": ["JT", "TA", "BTI"],
        "keywords": ["OT", "MH"],
        "type": ["PT"],
        "volume": ["VI"],
        "issue": ["IP"],
        "pages": ["PG"],
        "standard_number": ["ISBN", "IS"],
        "language": ["LA"],
    },
)


def read(source: Source) -> Iterator[Document]:
    return papers(source, ((place, _values(tags)) for place, tags in MEDLINE.records(source)))


def _values(tags: Tags) -> dict[str, list[str]]:
    values = MEDLINE.values(tags)
    # A heading comes with qualifiers, and a star on the main ones: "*Neoplasms/therapy".
    headings = [heading.partition("/")[0].lstrip("*") for heading in tags.get("MH", [])]
    return values | {
        "keywords": [word.lstrip("*") for word in tags.get("OT", [])] + headings,
        "doi": [id_ for id_ in tags.get("LID", []) + tags.get("AID", []) if id_.endswith("[doi]")],
        "url": [f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/" for pmid in values["id"]],
    }


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("medline", read, (".nbib", ".medline"), "PubMed (MEDLINE)", _IS_MEDLINE)]
