"""What a page lists, as a file: the same hits, in the same order."""

from dataclasses import replace
from functools import partial
from itertools import compress

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from searchclust.errors import OptionError
from searchclust.formats import to_bibtex, to_csv, to_ris
from searchclust.result import Folder, Result
from searchclust.search.hits import Hit
from searchclust.search.passages import Passage
from searchclust.web import tree
from searchclust.web.attachments import attachment
from searchclust.web.lanes import Lane
from searchclust.web.pages import grouping
from searchclust.web.pages.frame import language_of, state_of
from searchclust.web.pages.handlers import answer, lane_of
from searchclust.web.pages.listing import listing_of
from searchclust.web.pages.screens import fingerprint
from searchclust.web.pages.state import VERSUS, PageState
from searchclust.web.rendering import document_href
from searchclust.web.report import to_html
from searchclust.web.served import ServedSnapshot

FORMATS = ("csv", "ris", "bibtex", "html")


async def download(request: Request) -> Response:
    format_, asked = request.query_params.get("format", ""), state_of(request)
    if format_ not in FORMATS:
        raise OptionError(f"The format must be one of {', '.join(FORMATS)}.")

    def file(served: ServedSnapshot, state: PageState, fates: set[str]) -> Response:
        if fates or request.query_params.get("seen", fingerprint(served)) != fingerprint(served):
            return RedirectResponse(f"./?{asked.query_string}&changed=1", 303)
        result, name = _listed(served, state, grouped_only=format_ == "html")
        if format_ == "html":
            content = to_html(result, language_of(request))
        elif format_ == "csv":
            content = to_csv(result, once=True, link=partial(_passage_link, request, state["q"]))
        else:
            content = (to_ris if format_ == "ris" else to_bibtex)(h.document for h in result.hits)
        return attachment(content, name, format_)

    # A folder is no larger than its page's result, but all the matches or a topic may be.
    held = asked.condition_name == "only"
    return await answer(request, asked, file, lane_of(asked) if held else Lane("files", 2, True))


def _passage_link(request: Request, query: str, hit: Hit, passage: Passage) -> str:
    """The library's link may be the path of a file, which is not for the server's clients."""
    return f"{request.base_url}{document_href(passage.document_id, query, passage.start)}"


def _listed(served: ServedSnapshot, state: PageState, *, grouped_only: bool) -> tuple[Result, str]:
    """The page's result with only the hits that it lists and its open folder, and their name."""
    side = VERSUS if state["folder"].startswith(VERSUS) else ""
    if state.is_browsing:
        result = served.index.browse(filters=state.filters)
    else:
        result = grouping.result_of(served, state, side)
    listing = listing_of(served, state)
    hits = listing.hits(0, listing.reachable)
    if grouped_only:
        grouped = {hit.id: hit for hit in result.hits}
        hits = [grouped[hit.id] for hit in hits if hit.id in grouped]
    folders, name = result.folders, state["q"]
    if state["folder"] and hits:
        folders = [result.folder(tree.id_in(state["folder"]).removeprefix(side))]
        name = folders[0].label
    return replace(result, hits=hits, folders=_holding(folders, {hit.id for hit in hits})), name


def _holding(folders: list[Folder], ids: set[str]) -> list[Folder]:
    """The folders with only these hits."""

    def narrowed(folder: Folder) -> Folder:
        kept = [hit.id in ids for hit in folder.hits]
        return Folder(
            folder.id,
            folder.label,
            list(compress(folder.hits, kept)),
            lambda: list(compress(folder.strengths, kept)),
            lambda: list(compress(folder.words, kept)),
            lambda: _holding(folder.folders, ids),
            summary=folder.summary,
        )

    return [folder for folder in map(narrowed, folders) if folder.hits]
