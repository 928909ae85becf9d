"""The home page with its searches and topics, and the pages that lead back to it."""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from searchclust.errors import NotFoundError
from searchclust.web.bodies import answer_body
from searchclust.web.cards import cards
from searchclust.web.errors import Failure, NoIndexError
from searchclust.web.lanes import LARGE, SEARCHES, Lane, lane_for
from searchclust.web.limits import MANY_HITS
from searchclust.web.openapi import openapi_document
from searchclust.web.pages import forms
from searchclust.web.pages.controls import ControlError
from searchclust.web.pages.frame import page, state_of
from searchclust.web.pages.listing import listing_of
from searchclust.web.pages.references import brought_up_to_date
from searchclust.web.pages.screens import HITS_PER_PAGE, results_screen, topics_screen
from searchclust.web.pages.state import VERSUS, PageState
from searchclust.web.served import ServedIndex, ServedSnapshot

_PATIENCE = 10  # seconds that a page waits for the topics, before it offers search alone
_VALUES_AT_ONCE = 100

# The set says what became of the address's folders, as `brought_up_to_date` gives it.
Screen = Callable[[ServedSnapshot, PageState, set[str]], Response]


async def home(request: Request) -> Response:
    if asked := forms.submitted(request.query_params):
        return RedirectResponse(str(asked), 303)

    def screen(served: ServedSnapshot, state: PageState, fates: set[str]) -> Response:
        if "changed" in request.query_params:
            fates.add("download")
        if state.is_browsing:
            return page(request, "topics.html", state, fates=fates, **topics_screen(served, state))
        return page(request, "results.html", state, fates=fates, **results_screen(served, state))

    return await answer(request, state_of(request), screen)


async def values(request: Request) -> Response:
    """All the values of one field among a page's hits, to find some and choose several."""
    sent = request.query_params
    field, find, ticked = sent.get("field", ""), sent.get("find", ""), sent.getlist("value")
    was = PageState.parse(sent.get("was", ""))
    if "apply" in sent:
        return RedirectResponse(str(was.replacing(field, ticked)), 303)
    number = re.fullmatch("[0-9]{1,9}", sent.get("most", ""))
    most = int(number[0]) if number else _VALUES_AT_ONCE

    def screen(served: ServedSnapshot, state: PageState, fates: set[str]) -> Response:
        chosen = ticked if "find" in sent else state.values_of(field)
        listing = listing_of(served, state, without=field)
        found = listing.values(field, find.strip())
        rows = dict(found[:most])
        if chosen:  # these stay in view, so that their ticks are sent again
            counts = dict(listing.values(field))
            rows = {value: counts.get(value, 0) for value in chosen} | rows
        shown: dict[str, Any] = {"rows": rows, "found": len(found), "most": most, "ticked": chosen}
        return page(request, "values.html", state, field=field, find=find, fates=fates, **shown)

    return await answer(request, was, screen)


async def advanced(request: Request) -> Response:
    """A form that writes a query."""
    served, sent = ServedIndex.of(request), request.query_params
    if "all" in sent:
        return RedirectResponse(str(forms.advanced_search(sent)), 303)

    def form() -> Response:
        state, fields = PageState.parse(sent.get("was", "")), served.latest().snapshot().fields
        plain = state["q"] if re.fullmatch(r"[\w ]*", state["q"]) else ""
        return page(request, "advanced.html", state, fields=fields, plain_query=plain)

    return await served.run(request, form)


async def similar(request: Request) -> Response:
    """The documents that are most like a pasted text. It is posted, since it may be long."""
    served = ServedIndex.of(request)

    def decode(body: bytes) -> str:
        return dict(parse_qsl(body.decode(errors="replace"))).get("text", "").strip()

    def listed(text: str) -> Response:
        hits = served.latest().index.similar(text=text, hits=HITS_PER_PAGE).hits if text else []
        return page(request, "similar.html", PageState(), text=text, cards=cards(hits))

    return await answer_body(request, decode, lambda _: SEARCHES, listed)


async def docs(request: Request) -> Response:
    return await ServedIndex.of(request).run(
        request, lambda: page(request, "docs.html", PageState(), api=openapi_document())
    )


async def answer(
    request: Request, state: PageState, screen: Screen, lane: Lane | None = None
) -> Response:
    """Calls `screen` in the state's lane, with its references brought up to date."""
    served = ServedIndex.of(request)
    latest = await served.with_topics(request, _PATIENCE) if state.needs_topics else None
    if latest and not latest.topics:
        return await served.run(request, lambda: page(request, "waiting.html", state))

    def work() -> Response:
        snapshot = latest or served.latest()
        return screen(snapshot, *brought_up_to_date(snapshot, state))

    return await served.run(request, work, lane or lane_of(state))


def error_page(request: Request, error: Exception, failure: Failure) -> Response:
    """The search form keeps what was asked. With no index, the home page is a welcome."""
    sent = request.query_params
    state = PageState.parse(sent["was"]) if "was" in sent else state_of(request)
    state = state.but(id=None, at=None)
    if isinstance(error, NotFoundError):  # so that searching again does not fail again
        state = state.but(folder=None, gather=None, within=None)
    welcome = isinstance(error, NoIndexError) and not sent
    return page(
        request,
        "error.html",
        state,
        200 if welcome else failure.status,
        failure=failure,
        bad_control=error.control if isinstance(error, ControlError) else None,
    )


def lane_of(state: PageState) -> Lane:
    """A page may redo each earlier grouping that it was made from, so their choices count too."""
    states = [state, *(before for before, _ in state.regroupings)]
    if state.page * HITS_PER_PAGE > MANY_HITS and (state["q"] or state["sort"]):
        return Lane("far pages", bulky=True)
    if state["gather"] and not state["q"]:
        return Lane("regrouped topics", bulky=True)
    if state.is_browsing:
        return lane_for(HITS_PER_PAGE)
    sizes = [each["hits"] for each in states]
    if "all" in sizes:
        return LARGE
    names = [side + name for side in ("", VERSUS) for name in ("algorithm", "refine", "labeller")]
    return lane_for(
        max(sizes, key=lambda size: (len(size), size)),
        [each[name] for each in states for name in names],
        [name for each in states for name, _ in each.pairs if "." in name or name == "passages"],
        state["q"],
    )
