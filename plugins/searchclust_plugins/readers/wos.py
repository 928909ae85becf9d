"""Web of Science, as tagged text or as a table headed by the same tags."""

import re
from collections.abc import Iterator

from searchclust import Document, hookimpl
from searchclust.reading import Reader, Source, starts_like
from searchclust.reading.catalogue import papers
from searchclust.reading.tables import delimited_rows
from searchclust.reading.tagged import TaggedFormat, Tags

_TABLE = r'"?PT"?(?:[\t,;]"?[A-Z][A-Z0-9]"?){2}'
_IS_WOS = starts_like(rf"FN .*\n\s*VR \d|PT [A-Z]\s*\n\s*[A-Z][A-Z0-9] |{_TABLE}")
WOS = TaggedFormat(
    line=r"([A-Z][A-Z0-9])(?: |$)",
    first="PT",
    last="ER",
    lists=["AU", "AF", "CA"],
    fields={
        "id": ["UT"],
        "title": ["TI"],
        "text": ["AB"],
        "authors": ["AF", "AU"],
        "group_authors": ["CA"],
        "year": ["PY", "EA", "PD"],
        "venue": ["SO", "CT"],
        "keywords": ["DE", "ID"],
        "doi": ["DI"],
        "type": ["DT"],
        "volume": ["VL"],
        "issue": ["IS"],
        "pages": ["BP"],
        "last_page": ["EP"],
        "publisher": ["PU"],
        "standard_number": ["BN", "SN", "EI"],
        "language": ["LA"],
        "cited_by": ["TC"],
    },
)


def read(source: Source) -> Iterator[Document]:
    records = _rows(source) if re.match(_TABLE, source.head.lstrip()) else WOS.records(source)
    return papers(source, ((place, WOS.values(tags)) for place, tags in records))


def _rows(source: Source) -> Iterator[tuple[str, Tags]]:
    rows = (([cell.strip() for cell in row], number) for number, row in delimited_rows(source))
    header = next(cells for cells, _ in rows if any(cells))
    for cells, number in rows:
        if any(cells) and cells != header:
            yield f"row {number}", {tag: [c] for tag, c in zip(header, cells, strict=False) if c}


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("wos", read, (".ciw",), "Web of Science, tagged or tab-delimited", _IS_WOS)]
