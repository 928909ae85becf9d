"""The JSON API for saved folders. Each handler's docstring describes it in the OpenAPI document."""

from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from searchclust.options import Model
from searchclust.web.api import Endpoint, json_reply
from searchclust.web.bodies import answer_body
from searchclust.web.parsing import from_body, from_query, keywords
from searchclust.web.saved import actions, schemas
from searchclust.web.saved.access import EditAccess
from searchclust.web.saved.opening import EDITING, READING, listed, readable
from searchclust.web.served import ServedIndex


async def saved_list(request: Request) -> Response:
    """The saved folders that you may see."""

    def work() -> Response:
        return json_reply({"saved": [each.describe() for each in listed(request)]})

    return await ServedIndex.of(request).run(request, work, READING)


async def saved_folders(request: Request) -> Response:
    """Saved folders, in the shape of a search's."""

    def work(asked: schemas.SavedLookup) -> Response:
        described = slice(asked.offset, asked.offset + asked.limit)
        return json_reply(readable(request, asked.name).to_dict(described))

    return await _read(request, schemas.SavedLookup, work)


async def saved_summary(request: Request) -> Response:
    """A row of facts for each saved folder."""

    def work(asked: schemas.SavedName) -> Response:
        return json_reply({"rows": readable(request, asked.name).summary()})

    return await _read(request, schemas.SavedName, work)


async def saved_export(request: Request) -> Response:
    """Saved folders as a file. In CSV, RIS and BibTeX each record has its folder as a keyword."""
    return await _read(request, schemas.SavedExport, partial(actions.exported, request))


async def save(request: Request) -> Response:
    """Save a search's folders, or the tree of topics. Needs the editors' secret."""
    served = ServedIndex.of(request)

    def work(asked: schemas.Save) -> Any:
        index, names = served.index(), ("hits", "filters", "match", "sort", "within", "passages")
        scope = {name: getattr(asked, name) for name in names}
        if not asked.q.strip():
            result = index.browse(asked.filters)
        elif asked.folders:
            result = index.search(
                asked.q, **scope, **keywords(asked, served.plugins, served.labellers)
            )
        else:
            result = index.find(asked.q, **scope)
        return index.save(asked.name, result).describe()

    return await _write(request, schemas.Save, work)


async def saved_edit(request: Request) -> Response:
    """Change saved folders. Needs the editors' secret. A clash with another's edit gives 409."""
    served = ServedIndex.of(request)
    return await _write(request, schemas.Edit, lambda asked: actions.apply(served.index(), asked))


async def saved_import(request: Request) -> Response:
    """Save the folders of an export. Needs the editors' secret."""

    def work(asked: schemas.Import) -> Any:
        index = ServedIndex.of(request).index()
        return index.import_saved(msgspec.json.encode(asked.file), asked.name).describe()

    return await _write(request, schemas.Import, work)


async def _read(
    request: Request, model: type[Model], work: Callable[[Model], Response]
) -> Response:
    asked = from_query(model, request.query_params.multi_items())
    return await ServedIndex.of(request).run(request, partial(work, asked), READING)


async def _write(request: Request, model: type[Model], work: Callable[[Model], Any]) -> Response:
    EditAccess.of(request).require_program(request)
    return await answer_body(
        request, partial(from_body, model), lambda _: EDITING, lambda asked: json_reply(work(asked))
    )


ENDPOINTS = [
    Endpoint("GET", "/api/saved", saved_list, None, schemas.SavedList),
    Endpoint("POST", "/api/saved", save, schemas.Save, schemas.SavedInfo),
    Endpoint("GET", "/api/saved/folders", saved_folders, schemas.SavedLookup, schemas.SavedData),
    Endpoint("GET", "/api/saved/summary", saved_summary, schemas.SavedName, schemas.SavedSummary),
    Endpoint("GET", "/api/saved/export", saved_export, schemas.SavedExport, None),
    Endpoint("POST", "/api/saved/edit", saved_edit, schemas.Edit, schemas.Edited),
    Endpoint("POST", "/api/saved/import", saved_import, schemas.Import, schemas.SavedInfo),
]
