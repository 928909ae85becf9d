"""A document's page, its record as a file, and the file that it came from."""

from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import FileResponse, Response

from searchclust.document import Document
from searchclust.errors import NotFoundError, OptionError, PluginError
from searchclust.formats import to_bibtex, to_ris
from searchclust.search.hits import Hit
from searchclust.search.passages import Passage
from searchclust.sync import original_file
from searchclust.web import tree
from searchclust.web.attachments import attachment
from searchclust.web.cards import cards
from searchclust.web.pages.citing import citation, meta_tags
from searchclust.web.pages.frame import page
from searchclust.web.pages.grouping import size_of, topics_of
from searchclust.web.pages.reading import Reading, joined
from searchclust.web.pages.state import PageState
from searchclust.web.rendering import heading, marked
from searchclust.web.served import ServedIndex, ServedSnapshot

_SIMILAR = 8
_PATIENCE = 3  # seconds for building the topics; after that, the page does without its own
_MATCH_BYTES = 130
_LONGEST_ABSTRACT = 5000


async def document(request: Request) -> Response:
    served, sent = ServedIndex.of(request), request.query_params
    id_, query = sent.get("id", ""), sent.get("q", "").strip()
    if not sent.get("at", "0")[:12].isdecimal():
        raise OptionError(f"A place in a text is a whole number, not {sent['at']!r}.")
    try:
        latest = await served.with_topics(request, _PATIENCE)
    except PluginError:  # the document can be read without its topic
        latest = await served.run(request, served.latest)

    def work() -> Response:
        found = latest.document(id_)
        found_at = _found_at(latest, found, query)
        at = int(sent["at"][:12]) if "at" in sent else found_at.best
        original, record = original_file(latest.snapshot(), found), _record(found)
        return page(
            request,
            "document.html",
            PageState.of([("q", query)]),
            document=found,
            headline=marked(heading(found), found_at.heading),
            reading=Reading(found, found_at.text, min(at, max(len(found.text) - 1, 0))),
            original=original,
            is_pdf=bool(original and _is_pdf(original)),
            topics=_topics_holding(latest, id_),
            citation=citation(found),
            bibtex=to_bibtex([record]),
            tags=meta_tags(record, to_ris([record]).split()[2]),
            cards=cards(_similar(latest, id_)),
        )

    return await served.run(request, work)


async def record(request: Request) -> Response:
    """One document for a reference manager."""
    served, sent = ServedIndex.of(request), request.query_params
    found = await served.run(request, lambda: served.latest().document(sent.get("id", "")))
    format_ = "bibtex" if sent.get("format") == "bibtex" else "ris"
    content = (to_bibtex if format_ == "bibtex" else to_ris)([_record(found)])
    return attachment(content, heading(found), format_)


async def original(request: Request) -> Response:
    """A PDF is shown by the browser's viewer, which gives its scripts no access to the site.

    Any other file is a download, and sandboxed besides: HTML must not run as one of our pages.
    """
    served, id_ = ServedIndex.of(request), request.query_params.get("id", "")

    def work() -> Response:
        latest = served.latest()
        if not (path := original_file(latest.snapshot(), latest.document(id_))):
            raise NotFoundError(f"Document {id_!r} has no file to download.")
        headers = {"content-security-policy": "sandbox; default-src 'none'; frame-ancestors 'self'"}
        kind, how = ("pdf", "inline") if _is_pdf(path) else ("octet-stream", "attachment")
        return FileResponse(
            path, 200, headers, f"application/{kind}", None, path.name, content_disposition_type=how
        )

    return await served.run(request, work)


class _Found(NamedTuple):
    """Where a query's words are in a document's heading and text, and where they are densest."""

    heading: list[tuple[int, int]]
    text: list[tuple[int, int]]
    best: int


def _found_at(served: ServedSnapshot, document: Document, query: str) -> _Found:
    def find() -> _Found:
        passages = served.index.passages(document.id, query)
        spans = [(p.start + start, p.start + end) for p in passages for start, end in p.marks]
        best = max(passages, key=_words_marked)
        return _Found(best.marks_in(heading(document)), joined(document.text, spans), best.start)

    if not query:
        return _Found([], [], 0)
    key = "matches", document.id, query
    return served.remember(key, find, lambda found: _MATCH_BYTES * (len(found.text) + 1))


def _words_marked(passage: Passage) -> tuple[int, int]:
    """How many different words, and how many in all."""
    words = [passage.text[start:end].casefold() for start, end in passage.marks]
    return len(set(words)), len(words)


def _similar(served: ServedSnapshot, id: str) -> list[Hit]:
    """Kept, since each step to another match loads the page again."""
    return served.remember(
        ("similar", id), lambda: served.index.similar(id, _SIMILAR).hits, size_of
    )


def _topics_holding(served: ServedSnapshot, id: str) -> list[tree.Node]:
    """From the widest to the narrowest."""
    trail, level = [], topics_of(served).children if served.topics else []
    while node := next((node for node in level if id in node.ids), None):
        trail.append(node)
        level = [child for child in node.children if not child.is_other]
    return trail


def _record(document: Document) -> Document:
    """A long text is the work itself, and no abstract."""
    return document if len(document.text) <= _LONGEST_ABSTRACT else replace(document, text="")


def _is_pdf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(5) == b"%PDF-"
