"""What every page has around its content: its language, the search form and its options."""

from typing import Any
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from searchclust.web.pages.controls import GENERAL, pickers
from searchclust.web.pages.state import PageState
from searchclust.web.rendering import render
from searchclust.web.saved.access import EditAccess
from searchclust.web.served import ServedIndex
from searchclust.web.translation import LANGUAGES, language_of_browser

_COOKIE, _COOKIE_SECONDS = "searchclust-language", 365 * 24 * 3600


def page(
    request: Request, template: str, state: PageState, status: int = 200, **own: Any
) -> Response:
    """Links are relative to `base`, so that they hold behind a proxy at any path."""
    root, language = request.app.state.root, language_of(request)
    here = [pair for pair in request.query_params.multi_items() if pair[0] != "lang"]
    shared = {
        "base": f"{root}/" if root else "../" * (request.scope["path"].count("/") - 1),
        "state": state,
        "title": request.app.state.title,
        "pickers": pickers(
            state, ServedIndex.of(request).plugins, ServedIndex.of(request).labellers
        ),
        "general": GENERAL,
        "bad_control": None,
        "edit_token": EditAccess.of(request).form_token(request),
        "in_language": lambda code: f"?{urlencode([*here, ('lang', code)], safe=',')}",
    }
    html = render(template, language, **shared | own)
    response = HTMLResponse(html, status, {"vary": "Accept-Language, Cookie"})
    if request.query_params.get("lang") == language:
        response.set_cookie(_COOKIE, language, _COOKIE_SECONDS, path=f"{root}/", httponly=True)
    return response


def language_of(request: Request) -> str:
    """The one that the reader switched to, now or earlier; else the browser's."""
    for chosen in (request.query_params.get("lang"), request.cookies.get(_COOKIE)):
        if chosen in LANGUAGES:
            return chosen
    return language_of_browser(request.headers.get("accept-language", ""))


def state_of(request: Request) -> PageState:
    return PageState.of(request.query_params.multi_items())
