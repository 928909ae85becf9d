"""CNKI's own tagged text: E-Study, and the custom export."""

from searchclust import hookimpl
from searchclust.reading import Reader, starts_like
from searchclust.reading.tagged import TaggedFormat

_IS_CNKI = starts_like(r"DataType[:：] ?\d|(SrcDatabase|Title|Author)-[\u3400-\u9fff]+[:：]")
CNKI = TaggedFormat(
    line=r"([A-Za-z]+)(?:-[^\s:：]{1,12}|(?<=DataType)|(?<=DOI))[:：]",
    first=None,
    fields={
        "title": ["Title"],
        "text": ["Summary"],
        "url": ["Link", "URL"],
        "authors": ["Author"],
        "year": ["Year", "PubTime"],
        "venue": ["Source"],
        "keywords": ["Keyword"],
        "doi": ["DOI", "Doi"],
        "type": ["SrcDatabase"],
        "volume": ["Roll", "Volume"],
        "issue": ["Period"],
        "pages": ["Page"],
        "standard_number": ["ISBN", "ISSN"],
        "genre": ["Degree"],
        "affiliation": ["Organ"],
    },
)


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("cnki", CNKI.read, (".eln",), "CNKI E-Study and custom text", _IS_CNKI)]
