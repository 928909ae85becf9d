"""The JSON API. Each handler's docstring describes it in the OpenAPI document."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple
from urllib.parse import urlencode

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from searchclust.errors import InputError
from searchclust.folders import pipeline
from searchclust.folders.browse import Topic
from searchclust.formats.shapes import ResultData
from searchclust.result import Result
from searchclust.search.hits import Ranking
from searchclust.web import schemas
from searchclust.web.guard import read_body
from searchclust.web.library import Library
from searchclust.web.limits import HEAVY_BYTES
from searchclust.web.originals import original_file, require_document
from searchclust.web.parsing import from_body, from_query, is_heavy, keywords


class Endpoint(NamedTuple):
    method: str
    path: str
    handler: Callable[[Request], Awaitable[Response]]
    request: Any
    reply: Any


def json_reply(content: Any, status: int = 200) -> Response:
    body = msgspec.json.encode(content, enc_hook=str)
    return Response(body, status, media_type="application/json")


async def search(request: Request) -> Response:
    """Search the index, and group the best hits into folders."""
    library = Library.of(request)
    if request.method == "POST":
        asked = from_body(schemas.Search, await read_body(request))
    else:
        asked = from_query(schemas.Search, request.query_params.multi_items())

    def work() -> Response:
        index, choices = library.edition().index, keywords(asked, library.plugins)
        result = index.search(asked.q, hits=asked.hits, filters=asked.filters, **choices)
        return _result_reply(result, asked)

    return await library.run(work, heavy=is_heavy(asked.hits, asked.options))


async def cluster(request: Request) -> Response:
    """Group posted documents, which needs no index, or regroup indexed ones by their ids."""
    library, body = Library.of(request), await read_body(request)
    large = len(body) > HEAVY_BYTES
    asked = await library.run(lambda: from_body(schemas.Cluster, body), heavy=large)
    if (asked.documents is None) == (asked.ids is None):
        raise InputError('The request needs either "documents" or "ids".')

    def work() -> Response:
        choices = keywords(asked, library.plugins)
        if asked.documents is None:
            result = library.edition().index.cluster(asked.ids or [], asked.query or "", **choices)
        else:
            choices |= {"language": asked.language, "user_words": asked.user_words}
            choices |= {"plugins": library.plugins}
            result = pipeline.cluster(asked.documents, asked.query, **choices)
        return _result_reply(result, asked)

    count = len(asked.documents or asked.ids or ())
    return await library.run(work, heavy=large or is_heavy(count, asked.options))


async def browse(request: Request) -> Response:
    """A topic of the whole collection, with its sub-topics and a page of its documents."""
    library = Library.of(request)
    asked = from_query(schemas.Browse, request.query_params.multi_items())
    edition, tree = await library.topics()

    def describe(topic: Topic, depth: int) -> dict[str, Any]:
        below = [describe(each, depth - 1) for each in topic.topics] if depth else []
        return {"id": topic.id, "label": topic.label, "total": topic.size, "folders": below}

    def work() -> Response:
        topic = tree.trail(asked.folder)[-1]
        ids = tree.ids_in(topic)[asked.offset : asked.offset + asked.limit]
        hits = [hit.to_dict() for hit in Ranking(edition.snapshot().fetch(ids)).hits()]
        return json_reply(describe(topic, asked.depth) | {"hits": hits})

    return await library.run(work, heavy=is_heavy(asked.limit))


async def document(request: Request) -> Response:
    """One document, whole, and those that are most like it."""
    library = Library.of(request)
    asked = from_query(schemas.Lookup, request.query_params.multi_items())

    def work() -> Response:
        edition = library.edition()
        found = require_document(edition, asked.id)
        similar = edition.index.similar(asked.id, asked.similar).hits if asked.similar else []
        address = f"../original?{urlencode({'id': asked.id})}"
        described = {
            name: getattr(found, name) for name in ("id", "title", "text", "url", "fields")
        }
        described["original"] = address if original_file(edition, found) else None
        return json_reply(described | {"similar": [hit.to_dict() for hit in similar]})

    return await library.run(work)


async def plugins(request: Request) -> Response:
    """The installed clusterers, refiners, readers and backends, with their options."""
    library = Library.of(request)
    described = await library.run(library.plugins.describe)
    failures = [{"name": failure["name"]} for failure in described["failures"]]  # causes hold paths
    return json_reply(described | {"failures": failures})


def _result_reply(result: Result, asked: schemas.Clustering) -> Response:
    end = None if asked.limit is None else asked.offset + asked.limit
    return json_reply(result.to_dict(slice(asked.offset, end)))


ENDPOINTS = [
    Endpoint("GET", "/api/search", search, schemas.Search, ResultData),
    Endpoint("POST", "/api/search", search, schemas.Search, ResultData),
    Endpoint("POST", "/api/cluster", cluster, schemas.Cluster, ResultData),
    Endpoint("GET", "/api/browse", browse, schemas.Browse, schemas.TopicPage),
    Endpoint("GET", "/api/document", document, schemas.Lookup, schemas.Document),
    Endpoint("GET", "/api/plugins", plugins, None, schemas.Plugins),
]
