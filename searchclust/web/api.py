"""The JSON API. Each handler's docstring describes it in the OpenAPI document."""

from collections.abc import Awaitable, Callable
from functools import partial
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
from searchclust.web.bodies import answer_body
from searchclust.web.lanes import Lane, lane_for
from searchclust.web.originals import original_file, require_document
from searchclust.web.parsing import from_body, from_query, keywords
from searchclust.web.served import ServedIndex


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
    served = ServedIndex.of(request)

    def lane_of(asked: schemas.Search) -> Lane:
        return lane_for(asked.hits, [asked.algorithm, asked.refine], asked.options, asked.q)

    def answer(asked: schemas.Search) -> Response:
        index, choices = served.latest().index, keywords(asked, served.plugins)
        result = index.search(asked.q, hits=asked.hits, filters=asked.filters, **choices)
        return _result_reply(result, asked)

    if request.method == "POST":
        return await answer_body(request, partial(from_body, schemas.Search), lane_of, answer)
    asked = from_query(schemas.Search, request.query_params.multi_items())
    return await served.run(request, partial(answer, asked), lane_of(asked))


async def cluster(request: Request) -> Response:
    """Group posted documents, which needs no index, or regroup indexed ones by their ids."""
    served = ServedIndex.of(request)

    def lane_of(asked: schemas.Cluster) -> Lane:
        count = len(asked.documents or asked.ids or ())
        return lane_for(count, [asked.algorithm, asked.refine], asked.options)

    def answer(asked: schemas.Cluster) -> Response:
        if (asked.documents is None) == (asked.ids is None):
            raise InputError('The request needs either "documents" or "ids".')
        choices = keywords(asked, served.plugins)
        if asked.documents is None:
            result = served.latest().index.cluster(asked.ids or [], asked.query or "", **choices)
        else:
            choices |= {"language": asked.language, "user_words": asked.user_words}
            choices |= {"plugins": served.plugins}
            result = pipeline.cluster(asked.documents, asked.query, **choices)
        return _result_reply(result, asked)

    return await answer_body(request, partial(from_body, schemas.Cluster), lane_of, answer)


async def browse(request: Request) -> Response:
    """A topic of the whole collection, with its sub-topics and a page of its documents."""
    served = ServedIndex.of(request)
    asked = from_query(schemas.Browse, request.query_params.multi_items())
    latest = await served.with_topics(request)
    tree = latest.topics
    assert tree

    def describe(topic: Topic, depth: int) -> dict[str, Any]:
        below = [describe(each, depth - 1) for each in topic.topics] if depth else []
        return {"id": topic.id, "label": topic.label, "total": topic.size, "folders": below}

    def work() -> Response:
        topic = tree.trail(asked.folder)[-1]
        ids = tree.ids_in(topic)[asked.offset : asked.offset + asked.limit]
        hits = [hit.to_dict() for hit in Ranking(latest.snapshot().fetch(ids)).hits()]
        return json_reply(describe(topic, asked.depth) | {"hits": hits})

    return await served.run(request, work, lane_for(asked.limit))


async def document(request: Request) -> Response:
    """One document, whole, and those that are most like it."""
    served = ServedIndex.of(request)
    asked = from_query(schemas.Lookup, request.query_params.multi_items())

    def work() -> Response:
        latest = served.latest()
        found = require_document(latest, asked.id)
        similar = latest.index.similar(asked.id, asked.similar).hits if asked.similar else []
        address = f"../original?{urlencode({'id': asked.id})}"
        described = {
            name: getattr(found, name) for name in ("id", "title", "text", "url", "fields")
        }
        described["original"] = address if original_file(latest, found) else None
        return json_reply(described | {"similar": [hit.to_dict() for hit in similar]})

    return await served.run(request, work)


async def plugins(request: Request) -> Response:
    """The installed clusterers, refiners, readers and backends, with their options."""
    served = ServedIndex.of(request)
    described = await served.run(request, served.plugins.describe)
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
