"""The pages and their downloads."""

import asyncio
from dataclasses import replace
from typing import Any

from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, RedirectResponse, Response

from searchclust.errors import NotFoundError, OptionError
from searchclust.formats import to_bibtex, to_csv, to_ris
from searchclust.result import Result, walk
from searchclust.web import views
from searchclust.web.api import json_reply
from searchclust.web.controls import GENERAL, pickers
from searchclust.web.library import Edition, Library
from searchclust.web.openapi import openapi_document
from searchclust.web.originals import original_file, require_document
from searchclust.web.parsing import is_heavy
from searchclust.web.rendering import render
from searchclust.web.screens import results_screen, topics_screen
from searchclust.web.searching import hits_in, result_of
from searchclust.web.state import VERSUS, State

_PATIENCE = 10  # seconds that the home page waits for its topics, before it offers search alone
_SIMILAR = 8
_LONGEST_TEXT = 200_000
_DOWNLOADS = {
    "csv": ("results.csv", "text/csv"),
    "ris": ("results.ris", "application/x-research-info-systems; charset=utf-8"),
    "bibtex": ("results.bib", "application/x-bibtex; charset=utf-8"),
}


def page(request: Request, template: str, state: State, status: int = 200, **own: Any) -> Response:
    """Links are relative to `base`, so that they hold behind a proxy at any path."""
    root = request.app.state.root
    base = f"{root}/" if root else "../" * (request.scope["path"].count("/") - 1)
    shared = {"base": base, "state": state, "title": request.app.state.title}
    controls = pickers(state, Library.of(request).plugins)
    return HTMLResponse(
        render(template, pickers=controls, general=GENERAL, **shared, **own), status
    )


async def home(request: Request) -> Response:
    library, state = Library.of(request), _state(request)
    if (settled := state.settled()) != state:
        return RedirectResponse(str(settled), 303)
    if state.query or state["gather"]:
        edition = await _edition(library, state)
        return await library.run(
            lambda: page(request, "results.html", state, **results_screen(edition, state)),
            heavy=_is_heavy(state),
        )
    try:
        edition, tree = await asyncio.wait_for(library.topics(), _PATIENCE)
    except TimeoutError:
        return await library.run(lambda: page(request, "waiting.html", state))
    return await library.run(
        lambda: page(request, "topics.html", state, **topics_screen(edition, tree, state))
    )


async def download(request: Request) -> Response:
    """The hits of the open folder, or all of them."""
    library, state = Library.of(request), _state(request)
    if state["format"] not in _DOWNLOADS:
        raise OptionError(f"The format must be one of {', '.join(_DOWNLOADS)}.")
    edition = await _edition(library, state)

    def work() -> Response:
        result, (name, kind) = _open_part(edition, state), _DOWNLOADS[state["format"]]
        documents = (hit.document for hit in result.hits)
        cite = to_ris if state["format"] == "ris" else to_bibtex
        content = to_csv(result) if state["format"] == "csv" else cite(documents)
        return Response(content, 200, {"content-disposition": f"attachment; filename={name}"}, kind)

    return await library.run(work, heavy=_is_heavy(state))


async def document(request: Request) -> Response:
    library, id_ = Library.of(request), request.query_params.get("id", "")

    def work() -> Response:
        edition = library.edition()
        found = require_document(edition, id_)
        return page(
            request,
            "document.html",
            State(),
            document=found,
            text=found.text[:_LONGEST_TEXT],
            original=original_file(edition, found),
            cards=views.cards(edition.index.similar(id_, _SIMILAR).hits, []),
        )

    return await library.run(work)


async def original(request: Request) -> Response:
    """Always a download, and sandboxed besides: an HTML file must not run as one of our pages."""
    library, id_ = Library.of(request), request.query_params.get("id", "")
    edition = await library.run(library.edition)
    path = await library.run(lambda: original_file(edition, require_document(edition, id_)))
    if not path:
        raise NotFoundError(f"Document {id_!r} has no file to download.")
    headers = {"content-security-policy": "sandbox; default-src 'none'"}
    return FileResponse(path, 200, headers, "application/octet-stream", filename=path.name)


async def docs(request: Request) -> Response:
    return await Library.of(request).run(
        lambda: page(request, "docs.html", State(), api=openapi_document())
    )


async def openapi(_: Request) -> Response:
    return json_reply(openapi_document())


def _state(request: Request) -> State:
    return State.of(request.query_params.multi_items())


def _is_heavy(state: State) -> bool:
    options = [name for name, _ in state.pairs if "." in name.removeprefix(VERSUS)]
    return is_heavy(state["hits"], options) or not state.query


async def _edition(library: Library, state: State) -> Edition:
    """With no query, the documents come from the tree of topics."""
    return await library.run(library.edition) if state.query else (await library.topics())[0]


def _open_part(edition: Edition, state: State) -> Result:
    if not (state.query or state["gather"]):
        result = edition.index.browse()
    else:
        result = result_of(edition, state, versus=state["folder"].startswith(VERSUS))
    if not (id_ := state["folder"].removeprefix(VERSUS)):
        return result
    folders = [folder for folder in walk(result.folders) if folder.id == id_]
    return replace(result, hits=hits_in(result, id_), folders=folders)
