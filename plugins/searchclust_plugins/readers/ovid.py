"""Ovid's exports of MEDLINE, Embase, PsycINFO and others, with long labels or with short tags."""

import re
from collections.abc import Iterator

from searchclust import Document, hookimpl
from searchclust.reading import Reader, Source, starts_like
from searchclust.reading.catalogue import papers
from searchclust.reading.tagged import TaggedFormat, Tags

# The search strategy may come before the first record's number.
_IS_OVID = starts_like(r"(?>(.*\n)*?<\d+\.? ?>\s*\n)(.*\n){0,80}?(TI +[-–] |Title *\n +\S)")
_AUTHORS = ["FA", "Authors Full Name", "AU", "Authors", "Author"]
_SUBJECTS = [
    *("KW", "Keyword", "Keywords", "Author Keywords", "Keyword Heading", "ID", "Key Concepts"),
    *("MH", "SH", "MeSH Subject Headings", "Subject Headings", "Subject Heading"),
]
OVID = TaggedFormat(
    line=(
        r"(<(?=\d+\.? ?>)"  # a record's number, "<12>"
        r"|[A-Z][A-Z\d](?= +[-–] )"  # a short tag, "TI  - "
        r"|[A-Z][\w /()'&.-]{1,60}?(?= *\n))"  # a label on a line of its own
        r"(?:\d+\.? ?>| +[-–] )?"
    ),
    first="<",
    lists=[*_AUTHORS, *_SUBJECTS[7:]],
    fields={
        "id": ["UI", "Unique Identifier", "AN", "Accession Number"],
        "title": ["TI", "Title"],
        "text": ["AB", "Abstract"],
        "url": ["UR", "URL", "XL", "Link to the Ovid Full Text or citation"],
        "authors": _AUTHORS,
        "group_authors": ["CA", "Corporate Author"],
        "year": ["YR", "Year of Publication", "Publication Year", "DP", "Date of Publication"],
        "venue": ["JN", "Journal Name"],
        "source": ["SO", "Source"],
        "keywords": _SUBJECTS,
        "doi": ["DO", "DOI", "DOI Number", "Digital Object Identifier"],
        "type": ["PT", "Publication Type", "Document Type"],
        "language": ["LG", "Language"],
        "standard_number": ["IB", "ISBN", "IS", "ISSN"],
    },
)
_REMARK = re.compile(r" ?\[[^][]*\]\.?$")  # such as "[Review]" or "[Author, Reprint Author]"
_DATE = re.compile(r"[,(] ?(?:[A-Za-z.]+ ){0,2}(?:\d\d?, )?([12]\d{3})\b")


def read(source: Source) -> Iterator[Document]:
    return papers(source, ((place, _values(tags)) for place, tags in OVID.records(source)))


def _values(tags: Tags) -> dict[str, list[str]]:
    values = OVID.values(tags)
    citation = " ".join(values.pop("source"))  # "Journal. 3(1):1-2, 2021 May."
    names = (
        name
        for line in values["authors"]
        for name in re.split(r";\s+(?![^[]{0,200}\])|(?<=\w)\.  ", line)
    )
    return values | {
        "id": [id_.rstrip(".") for id_ in values["id"]],
        "title": [_REMARK.sub("", title) or title for title in values["title"]],
        "authors": [_REMARK.sub("", name) for name in names],
        "year": values["year"] or _DATE.findall(citation)[-1:],
        "venue": values["venue"] or [citation.partition(". ")[0].rstrip(".")],
        "keywords": [word.partition("/")[0].strip("*. ") for word in values["keywords"]],
    }


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("ovid", read, (".ovd",), "Ovid's text exports", _IS_OVID)]
