"""A document as a citation to copy, and as the tags that reference managers read."""

from searchclust.document import Document
from searchclust.web.rendering import heading, link

# Our fields, and the Highwire Press tags that Zotero, Mendeley and Google Scholar read.
_TAGS = {
    "authors": "citation_author",
    "volume": "citation_volume",
    "issue": "citation_issue",
    "publisher": "citation_publisher",
    "doi": "citation_doi",
    "isbn": "citation_isbn",
    "issn": "citation_issn",
    "keywords": "citation_keywords",
    "language": "citation_language",
}
# The tag of the venue, by the document's type in RIS.
_VENUE_TAGS = {
    "CONF": "citation_conference_title",
    "CHAP": "citation_inbook_title",
    "THES": "citation_dissertation_institution",
    "RPRT": "citation_technical_report_institution",
}


def citation(document: Document) -> str:
    """Authors (year). Title. Venue, volume(issue), pages. Publisher. Address"""

    def first(field: str) -> str:
        return next(iter(document.values(field)), "")

    authors, year = ", ".join(document.values("authors")), first("year")
    volume = first("volume") + (f"({first('issue')})" if first("issue") else "")
    source = ", ".join(filter(None, [first("venue"), volume, first("pages")]))
    lead, title = (authors, heading(document)) if authors else (heading(document), "")
    parts = [f"{lead} ({year})" if year else lead, title, source, first("publisher")]
    sentences = [part if part.endswith((*".?!。？！",)) else f"{part}." for part in parts if part]
    return " ".join([*sentences, link(document) or ""]).strip()


def meta_tags(document: Document, ris_type: str) -> list[tuple[str, str]]:
    """Names and contents."""
    pages = "".join(document.values("pages")[:1]).replace("–", "-").partition("-")
    tags = [
        ("citation_title", heading(document)),
        *((tag, value) for field, tag in _TAGS.items() for value in document.values(field)),
        *(
            ("citation_publication_date", date.replace("-", "/"))
            for date in (document.values("date") or document.values("year"))[:1]
        ),
        *(
            (_VENUE_TAGS.get(ris_type, "citation_journal_title"), venue)
            for venue in document.values("venue")[:1]
        ),
        ("citation_firstpage", pages[0].strip()),
        ("citation_lastpage", pages[2].strip("- ")),
        ("citation_public_url", link(document) or ""),
        ("citation_abstract", document.text),
    ]
    return [(name, content) for name, content in tags if content]
