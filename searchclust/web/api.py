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
from searchclust.formats.shapes import HitData, ResultData
from searchclust.options import Model
from searchclust.result import Result
from searchclust.search.hits import Ranking
from searchclust.settings import DEFAULT_HITS
from searchclust.sync import original_file
from searchclust.web import schemas
from searchclust.web.bodies import answer_body
from searchclust.web.lanes import LOOKUPS, Lane, lane_for
from searchclust.web.parsing import from_body, from_query, keywords
from searchclust.web.rendering import document_href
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
        # The first search within a topic builds the topics.
        slow = [*asked.options, *(name for name in ("passages", "within") if getattr(asked, name))]
        return lane_for(asked.hits, [asked.algorithm, asked.refine, asked.labeller], slow, asked.q)

    def answer(asked: schemas.Search) -> Response:
        index, choices = served.latest().index, keywords(asked, served.plugins, served.labellers)
        wanted: dict[str, Any] = _scope(asked) | {"hits": asked.hits, "sort": asked.sort}
        if asked.folders:
            return _result_reply(index.search(asked.q, **wanted, **choices), asked)
        return _result_reply(index.find(asked.q, **wanted), asked)

    return await _answer(request, schemas.Search, lane_of, answer)


async def cluster(request: Request) -> Response:
    """Group posted documents, which needs no index, or regroup indexed ones by their ids."""
    served = ServedIndex.of(request)

    def lane_of(asked: schemas.Cluster) -> Lane:
        count = len(asked.documents or asked.ids or ())
        return lane_for(count, [asked.algorithm, asked.refine, asked.labeller], asked.options)

    def answer(asked: schemas.Cluster) -> Response:
        if (asked.documents is None) == (asked.ids is None):
            raise InputError('The request needs either "documents" or "ids".')
        choices = keywords(asked, served.plugins, served.labellers)
        if asked.documents is None:
            index = served.latest().index
            return _result_reply(
                index.cluster(asked.ids or [], asked.query or "", **choices), asked
            )
        choices |= {"language": asked.language, "user_words": asked.user_words}
        result = pipeline.cluster(asked.documents, asked.query, plugins=served.plugins, **choices)
        return json_reply(result.to_dict(_described(asked)))

    return await _answer(request, schemas.Cluster, lane_of, answer)


async def similar(request: Request) -> Response:
    """The documents that are most like an indexed one, or like any text."""
    served = ServedIndex.of(request)

    def answer(asked: schemas.Similar) -> Response:
        data = served.latest().index.similar(asked.id, asked.hits, text=asked.text).to_dict()
        return json_reply(data | {"hits": _with_site_links(data["hits"])})

    return await _answer(request, schemas.Similar, lambda asked: lane_for(asked.hits), answer)


async def values(request: Request) -> Response:
    """All the values of one field among a query's matches, with their counts."""
    served = ServedIndex.of(request)

    def answer(asked: schemas.Values) -> Response:
        result = served.latest().index.find(asked.q, hits=1, **_scope(asked))
        counts = result.facet(asked.field, asked.containing)
        shown = counts[asked.offset : asked.offset + asked.limit]
        listed = [{"value": value, "count": count} for value, count in shown]
        return json_reply({"total": len(counts), "values": listed})

    return await _answer(request, schemas.Values, lambda asked: lane_for(1, query=asked.q), answer)


async def complete(request: Request) -> Response:
    """Labels, authors and titles that hold what a reader has typed."""
    served = ServedIndex.of(request)
    asked = from_query(schemas.Complete, request.query_params.multi_items())
    latest = await served.with_topics(request)

    def work() -> Response:
        found = latest.index.complete(asked.q, asked.limit)
        latest.has_completions = True
        return json_reply({"completions": [each._asdict() for each in found]})

    # The first call for a state of the index reads every document.
    return await served.run(request, work, LOOKUPS if latest.has_completions else Lane("complete"))


async def browse(request: Request) -> Response:
    """A topic of the whole collection, with its sub-topics and a page of its documents."""
    served = ServedIndex.of(request)
    asked = from_query(schemas.Browse, request.query_params.multi_items())
    latest, end = await served.with_topics(request), asked.offset + asked.limit

    def describe(topic: Topic, depth: int) -> dict[str, Any]:
        below = [describe(each, depth - 1) for each in topic.topics] if depth else []
        sizes = {"total": topic.size, "other": topic.other.size}
        return {"id": topic.id, "label": topic.label, **sizes, "folders": below}

    def work() -> Response:
        assert latest.topics
        index, tree = latest.index, latest.topics
        topic = tree.trail(asked.folder)[-1]
        # This search gives the facets, and the order too unless that is the tree's.
        depth = DEFAULT_HITS if asked.sort == "best" else max(end, DEFAULT_HITS)
        found = index.find(
            "*", hits=depth, filters=asked.filters, within=asked.folder, sort=asked.sort
        )
        if asked.filters:
            tree = tree.only({hit.id for hit in index.browse(asked.filters).hits})
            topic = (
                tree.trail(topic.id)[-1] if found.total else Topic(topic.id, topic.label, 0, 0, [])
            )
        hits = found.hits[asked.offset : end]
        if asked.sort == "best":
            hits = Ranking(latest.snapshot().fetch(tree.ids_in(topic)[asked.offset : end])).hits()
        listed = _with_site_links([hit.to_dict() for hit in hits])
        facets = found.to_dict(slice(0))["facets"]
        return json_reply(describe(topic, asked.depth) | {"hits": listed, "facets": facets})

    return await served.run(request, work, lane_for(asked.limit if asked.sort == "best" else end))


async def document(request: Request) -> Response:
    """One document, whole, and those that are most like it."""
    served = ServedIndex.of(request)
    asked = from_query(schemas.Lookup, request.query_params.multi_items())

    def work() -> Response:
        latest = served.latest()
        found = latest.document(asked.id)
        like_it = latest.index.similar(asked.id, asked.similar).hits if asked.similar else []
        has_file = original_file(latest.snapshot(), found)
        address = f"../original?{urlencode({'id': found.id})}" if has_file else None
        hits = _with_site_links([hit.to_dict() for hit in like_it])
        own = found.id, found.title, found.text, found.url, found.fields
        return json_reply(schemas.Document(*own, address, hits))

    return await served.run(request, work)


async def plugins(request: Request) -> Response:
    """The installed clusterers, refiners, readers and backends, with their options."""
    served = ServedIndex.of(request)
    described = await served.run(request, served.plugins.describe)
    failures = [{"name": failure["name"]} for failure in described["failures"]]  # causes hold paths
    return json_reply(described | {"failures": failures})


async def _answer(
    request: Request,
    model: type[Model],
    lane_of: Callable[[Model], Lane],
    answer: Callable[[Model], Response],
) -> Response:
    """`answer` to the request's body or, if it is a GET, to its parameters."""
    if request.method == "POST":
        return await answer_body(request, partial(from_body, model), lane_of, answer)
    asked = from_query(model, request.query_params.multi_items())
    return await ServedIndex.of(request).run(request, partial(answer, asked), lane_of(asked))


def _scope(asked: schemas.Search | schemas.Values) -> dict[str, Any]:
    return {name: getattr(asked, name) for name in ("filters", "match", "within", "passages")}


def _described(asked: schemas.Clustering) -> slice:
    return slice(asked.offset, None if asked.limit is None else asked.offset + asked.limit)


def _result_reply(result: Result, asked: schemas.Clustering) -> Response:
    data = result.to_dict(_described(asked))
    return json_reply(data | {"hits": _with_site_links(data["hits"], result.query)})


def _with_site_links(hits: list[HitData], query: str = "") -> list[HitData]:
    """A passage's link to a file would show the server's paths, so it leads to our page instead."""
    for passage in (passage for hit in hits for passage in hit["passages"]):
        if (passage["url"] or "").startswith("file:"):
            passage["url"] = f"../{document_href(passage['document_id'], query, passage['start'])}"
    return hits


ENDPOINTS = [
    Endpoint("GET", "/api/search", search, schemas.Search, ResultData),
    Endpoint("POST", "/api/search", search, schemas.Search, ResultData),
    Endpoint("POST", "/api/cluster", cluster, schemas.Cluster, ResultData),
    Endpoint("GET", "/api/similar", similar, schemas.Similar, ResultData),
    Endpoint("POST", "/api/similar", similar, schemas.Similar, ResultData),
    Endpoint("GET", "/api/values", values, schemas.Values, schemas.ValueList),
    Endpoint("GET", "/api/complete", complete, schemas.Complete, schemas.Completions),
    Endpoint("GET", "/api/browse", browse, schemas.Browse, schemas.TopicPage),
    Endpoint("GET", "/api/document", document, schemas.Lookup, schemas.Document),
    Endpoint("GET", "/api/plugins", plugins, None, schemas.Plugins),
]
