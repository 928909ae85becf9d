"""Web pages: their main content, without the navigation."""

from collections.abc import Iterator

from searchclust import Document, hookimpl
from searchclust.reading import Reader, Source, starts_like
from searchclust.reading.markup import Page
from searchclust.reading.values import doi_of, keywords_of, line_of, year_of

_IS_PAGE = starts_like(r"(?i)(<\?xml[^>]*>\s*)?(<!doctype html|<html)")


def read(source: Source) -> Iterator[Document]:
    page = Page(source.text())

    def meta(*names: str) -> list[str]:
        return next((page.meta[name] for name in names if name in page.meta), [])

    title = page.title.strip() or line_of(meta("og:title")) or page.heading
    text = page.main_content()
    if text or title:
        yield source.document(
            title,
            text or line_of(meta("description")),
            url=line_of(meta("og:url")),
            authors=[name for name in meta("citation_author", "author") if name],
            year=year_of(meta("citation_publication_date", "article:published_time")),
            keywords=keywords_of(line_of(meta("keywords"))),
            doi=doi_of(meta("citation_doi")),
        )


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("html", read, (".html", ".htm", ".xhtml"), "HTML pages", _IS_PAGE)]
