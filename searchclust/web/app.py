"""Puts the pages and the APIs together as one ASGI application."""

from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from searchclust.errors import SearchclustError
from searchclust.index import Index
from searchclust.registry import Registry, installed
from searchclust.web import api, carrot2
from searchclust.web.errors import Failure
from searchclust.web.guard import Guard
from searchclust.web.openapi import openapi_document
from searchclust.web.pages import document, downloads, handlers
from searchclust.web.saved import api as saved_api
from searchclust.web.saved import pages as saved_pages
from searchclust.web.saved.access import EditAccess
from searchclust.web.served import ServedIndex

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "[::1]")


def create_app(
    open_index: Callable[[], Index] | None = None,
    *,
    plugins: Registry | None = None,
    title: str = "searchclust",
    hosts: Collection[str] = LOOPBACK_HOSTS,
    root_path: str = "",
    labellers: Sequence[str] = (),
    edit_secret: str | None = None,
) -> ASGIApp:
    """`open_index` is called until it finds an index. With no `hosts`, any Host is answered.

    Requests may choose only the named `labellers`, since one may cost money or send text elsewhere.
    Whoever has the `edit_secret` may change saved folders.
    """
    served = ServedIndex(open_index, plugins or installed(), labellers)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        yield
        served.close()

    endpoints = [*api.ENDPOINTS, *saved_api.ENDPOINTS]
    routes = [
        *saved_pages.ROUTES,
        Route("/values", handlers.values),
        Route("/advanced", handlers.advanced),
        Route("/similar", handlers.similar, methods=["GET", "POST"]),
        Route("/download", downloads.download),
        Route("/document", document.document),
        Route("/record", document.record),
        Route("/original", document.original),
        Route("/docs", handlers.docs),
        Route("/openapi.json", _openapi),
        *(Route(each.path, each.handler, methods=[each.method]) for each in endpoints),
        *carrot2.ROUTES,
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
    ]
    failures = (SearchclustError, HTTPException, ClientDisconnect, RecursionError, Exception)
    app = Starlette(
        routes=routes, exception_handlers=dict.fromkeys(failures, _failed), lifespan=lifespan
    )
    app.router.redirect_slashes = False  # a redirect would name a host that a proxy hides
    root = f"/{root_path.strip('/')}".rstrip("/")
    app.state.served, app.state.title, app.state.root = served, title, root
    app.state.edit_access = EditAccess(edit_secret)
    return Guard(app, hosts, root)


async def _openapi(_: Request) -> Response:
    return api.json_reply(openapi_document())


def _failed(request: Request, error: Exception) -> Response:
    """A failure in the form that its client reads."""
    failure = Failure.of(error)
    path = request.scope["path"].removeprefix(request.app.state.root)
    if path.startswith("/api/"):
        response = api.json_reply({"error": failure.message}, failure.status)
    elif path.startswith("/service/"):
        response = carrot2.error_reply(*failure)
    else:
        response = handlers.error_page(request, error, failure)
    response.headers.update(getattr(error, "headers", None) or {})
    return response
