"""The pages and their downloads."""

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
from searchclust.web.lanes import LARGE, Lane, lane_for
from searchclust.web.openapi import openapi_document
from searchclust.web.originals import original_file, require_document
from searchclust.web.page_state import VERSUS, PageState
from searchclust.web.rendering import render
from searchclust.web.screens import results_screen, topics_screen
from searchclust.web.searching import hits_in, result_of
from searchclust.web.served import ServedIndex, ServedSnapshot

_PATIENCE = 10  # seconds that the home page waits for its topics, before it offers search alone
_SIMILAR = 8
_LONGEST_TEXT = 200_000
_DOWNLOADS = {
    "csv": ("results.csv", "text/csv"),
    "ris": ("results.ris", "application/x-research-info-systems; charset=utf-8"),
    "bibtex": ("results.bib", "application/x-bibtex; charset=utf-8"),
}


def page(
    request: Request, template: str, state: PageState, status: int = 200, **own: Any
) -> Response:
    """Links are relative to `base`, so that they hold behind a proxy at any path."""
    root = request.app.state.root
    base = f"{root}/" if root else "../" * (request.scope["path"].count("/") - 1)
    shared = {"base": base, "state": state, "title": request.app.state.title}
    controls = pickers(state, ServedIndex.of(request).plugins)
    return HTMLResponse(
        render(template, pickers=controls, general=GENERAL, **shared, **own), status
    )


async def home(request: Request) -> Response:
    served, state = ServedIndex.of(request), _state(request)
    if (settled := state.settled()) != state:
        return RedirectResponse(str(settled), 303)
    if state.query or state["gather"]:
        latest = await _snapshot(request, state)
        return await served.run(
            request,
            lambda: page(request, "results.html", state, **results_screen(latest, state)),
            _lane(state),
        )
    latest = await served.with_topics(request, _PATIENCE)
    if not (tree := latest.topics):
        return await served.run(request, lambda: page(request, "waiting.html", state))
    return await served.run(
        request, lambda: page(request, "topics.html", state, **topics_screen(latest, tree, state))
    )


async def download(request: Request) -> Response:
    """The hits of the open folder, or all of them."""
    served, state = ServedIndex.of(request), _state(request)
    if state["format"] not in _DOWNLOADS:
        raise OptionError(f"The format must be one of {', '.join(_DOWNLOADS)}.")
    latest = await _snapshot(request, state)

    def work() -> Response:
        result, (name, kind) = _open_part(latest, state), _DOWNLOADS[state["format"]]
        documents = (hit.document for hit in result.hits)
        cite = to_ris if state["format"] == "ris" else to_bibtex
        content = to_csv(result) if state["format"] == "csv" else cite(documents)
        return Response(content, 200, {"content-disposition": f"attachment; filename={name}"}, kind)

    return await served.run(request, work, _lane(state))


async def document(request: Request) -> Response:
    served, id_ = ServedIndex.of(request), request.query_params.get("id", "")

    def work() -> Response:
        latest = served.latest()
        found = require_document(latest, id_)
        return page(
            request,
            "document.html",
            PageState(),
            document=found,
            text=found.text[:_LONGEST_TEXT],
            original=original_file(latest, found),
            cards=views.cards(latest.index.similar(id_, _SIMILAR).hits, []),
        )

    return await served.run(request, work)


async def original(request: Request) -> Response:
    """Always a download, and sandboxed besides: an HTML file must not run as one of our pages."""
    served, id_ = ServedIndex.of(request), request.query_params.get("id", "")
    latest = await served.run(request, served.latest)
    path = await served.run(request, lambda: original_file(latest, require_document(latest, id_)))
    if not path:
        raise NotFoundError(f"Document {id_!r} has no file to download.")
    headers = {"content-security-policy": "sandbox; default-src 'none'"}
    return FileResponse(path, 200, headers, "application/octet-stream", filename=path.name)


async def docs(request: Request) -> Response:
    return await ServedIndex.of(request).run(
        request, lambda: page(request, "docs.html", PageState(), api=openapi_document())
    )


async def openapi(_: Request) -> Response:
    return json_reply(openapi_document())


def _state(request: Request) -> PageState:
    return PageState.of(request.query_params.multi_items())


def _lane(state: PageState) -> Lane:
    options = [name for name, _ in state.pairs if "." in name.removeprefix(VERSUS)]
    plugins = [state[side + name] for side in ("", VERSUS) for name in ("algorithm", "refine")]
    return lane_for(state["hits"], plugins, options, state.query) if state.query else LARGE


async def _snapshot(request: Request, state: PageState) -> ServedSnapshot:
    """With no query, the documents come from the tree of topics."""
    served = ServedIndex.of(request)
    return await (
        served.run(request, served.latest) if state.query else served.with_topics(request)
    )


def _open_part(latest: ServedSnapshot, state: PageState) -> Result:
    if not (state.query or state["gather"]):
        result = latest.index.browse()
    else:
        result = result_of(latest, state, versus=state["folder"].startswith(VERSUS))
    if not (id_ := state["folder"].removeprefix(VERSUS)):
        return result
    folders = [folder for folder in walk(result.folders) if folder.id == id_]
    return replace(result, hits=hits_in(result, id_), folders=folders)
