"""The pages of saved folders. Each edit is a form, so none needs a script."""

from collections.abc import Callable
from dataclasses import replace
from urllib.parse import parse_qsl

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from searchclust.errors import (
    EditConflictError,
    InputError,
    LimitError,
    NotFoundError,
    OptionError,
)
from searchclust.folders.browse import topic_tree
from searchclust.folders.saved import SavedFolders
from searchclust.web.bodies import answer_body
from searchclust.web.errors import Failure
from searchclust.web.pages import grouping, handlers
from searchclust.web.pages.frame import page, state_of
from searchclust.web.pages.state import PageState
from searchclust.web.parsing import from_query
from searchclust.web.saved import actions
from searchclust.web.saved.access import EditAccess
from searchclust.web.saved.opening import EDITING, READING, listed, published, readable
from searchclust.web.saved.schemas import Edit
from searchclust.web.saved.screen import Address, screen
from searchclust.web.served import ServedIndex

_MISTAKES = (EditConflictError, InputError, LimitError, NotFoundError, OptionError)
_BLANK = QueryParams()


async def home(request: Request) -> Response:
    """The published folders, if there are any and nothing else is asked for."""
    served = ServedIndex.of(request)

    def work() -> Response | None:
        saved = published(served)
        return (
            _folders_page(request, saved, Address(saved.name), is_editing=False) if saved else None
        )

    is_bare = not state_of(request).pairs and "changed" not in request.query_params
    response = await served.run(request, work, READING) if is_bare else None
    return response or await handlers.home(request)


async def enter(request: Request) -> Response:
    """The secret link. It leads on at once, so that the secret is in no page's address."""
    response = RedirectResponse("saved", 303, {"cache-control": "no-store"})
    EditAccess.of(request).admit(request.query_params.get("key", ""), request, response)
    return response


async def show(request: Request) -> Response:
    """The list of saved folders, or with a name those folders."""
    address = Address.of(request)
    return await ServedIndex.of(request).run(request, lambda: _page_at(request, address), READING)


async def submit(request: Request) -> Response:
    """Any form of an editor's. A mistake is shown on the page that the form was on."""
    access, address = EditAccess.of(request), Address.of(request)
    access.require_editor(request)

    def read(body: bytes) -> QueryParams:
        form = QueryParams(parse_qsl(body.decode(errors="replace")))
        access.require_own_form(request, form.get("token", ""))
        return form

    def answer(form: QueryParams) -> Response:
        do: Callable[[Request, Address, QueryParams], str]
        do = {"save": _save, "import": _import}.get(form.get("action", ""), _edit)
        try:
            return RedirectResponse(do(request, address, form), 303)
        except _MISTAKES as error:
            return _page_at(request, _nearest(request, address), Failure.of(error), form)

    return await answer_body(request, read, lambda _: EDITING, answer)


def _save(request: Request, _: Address, form: QueryParams) -> str:
    served, state = ServedIndex.of(request), PageState.parse(form.get("was", ""))
    latest = served.latest()
    if state.needs_topics:
        latest.topics = latest.topics or topic_tree(latest.snapshot(), served.plugins)
    if state.is_browsing:
        result = latest.index.browse(state.filters)
    else:
        result = grouping.result_of(latest, state)
    if state["gather"]:  # regrouped hits do not know the filters of the search that found them
        result = replace(result, origin=grouping.scope(state))
    return f"{Address(served.index().save(form.get('name', ''), result).name)}&done=save"


def _import(request: Request, _: Address, form: QueryParams) -> str:
    index = ServedIndex.of(request).index()
    saved = index.import_saved(form.get("file", "").encode(), form.get("name") or None)
    return f"{Address(saved.name)}&done=save"


def _edit(request: Request, address: Address, form: QueryParams) -> str:
    """Gives the address to show next."""
    own = (pair for pair in form.multi_items() if pair[0] != "token")
    edit = from_query(Edit, [("name", address.name), *own])
    edited = actions.apply(ServedIndex.of(request).index(), edit)
    if edit.action == "remove":
        return "saved"
    if edit.action == "split":
        address = Address(address.name)
    elif edited.folders:
        address = Address(address.name, edited.folders[0])
    elif edited.new:
        address = Address(address.name, show="new")
    done = "nothing-new" if edit.action == "refresh" and not edited.new else edit.action
    return f"{_nearest(request, address)}&done={done}"


def _nearest(request: Request, address: Address) -> Address:
    """The address, less a folder or a name that an edit has deleted."""
    for each in address, Address(address.name):
        try:
            readable(request, each.name).folder(each.folder or "other")
        except (NotFoundError, OptionError):
            continue
        return each
    return Address()


def _page_at(
    request: Request, address: Address, failure: Failure | None = None, form: QueryParams = _BLANK
) -> Response:
    """After a `failure`, the page has what was typed and ticked in the `form`."""
    if not address.name:
        every, status = (
            [each.describe() for each in listed(request)],
            failure.status if failure else 200,
        )
        return page(
            request, "saved_list.html", PageState(), status, every=every, failure=failure, form=form
        )
    is_editing = EditAccess.of(request).is_editor(request)
    return _folders_page(
        request, readable(request, address.name), address, failure, form, is_editing=is_editing
    )


def _folders_page(
    request: Request,
    saved: SavedFolders,
    address: Address,
    failure: Failure | None = None,
    form: QueryParams = _BLANK,
    *,
    is_editing: bool,
) -> Response:
    shown = screen(saved, address, is_editing=is_editing)
    shown |= {"failure": failure, "form": form, "done": request.query_params.get("done")}
    return page(request, "saved.html", PageState(), failure.status if failure else 200, **shown)


ROUTES = [
    Route("/", home),
    Route("/edit", enter),
    Route("/saved", show),
    Route("/saved", submit, methods=["POST"]),
]
