"""The two endpoints."""

import re
import time
from functools import partial

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from searchclust.errors import InputError, OptionError
from searchclust.web.api import Endpoint
from searchclust.web.bodies import answer_body
from searchclust.web.carrot2.clustering import LANGUAGES, clusters_for
from searchclust.web.carrot2.models import (
    ALGORITHMS,
    ServiceError,
    ServiceList,
    ServiceReply,
    ServiceRequest,
)
from searchclust.web.lanes import Lane, lane_for
from searchclust.web.served import ServedIndex

_TEMPLATES = {
    name: {"language": "English", "algorithm": algorithm}
    for name, algorithm in [
        ("frontend-default", "Lingo"),
        ("lingo", "Lingo"),
        ("stc", "STC"),
        ("bkmeans", "Bisecting K-Means"),
    ]
}
_STRING_OR_COMMENT = re.compile(rb'("(?:[^"\\]++|\\.)*+"?)|/\*.*?(?:\*/|\Z)|//[^\n]*', re.DOTALL)


async def service_list(request: Request) -> Response:
    """Carrot2's list of algorithms, languages and templates."""
    listed = ServiceList(dict.fromkeys(ALGORITHMS, LANGUAGES), _TEMPLATES)
    return _reply(listed, indent=_flag(request, "indent"))


async def service_cluster(request: Request) -> Response:
    """Carrot2's clustering. The URL may carry template=NAME, indent and serviceInfo."""
    if request.method == "OPTIONS":
        return Response(headers={"allow": "POST, OPTIONS"})
    served, received = ServedIndex.of(request), time.perf_counter()
    decode = partial(_decode, template=request.query_params.get("template", ""))

    def lane_of(asked: ServiceRequest) -> Lane:
        return lane_for(len(asked.documents), [asked.algorithm])

    def answer(asked: ServiceRequest) -> Response:
        started = time.perf_counter()
        reply = ServiceReply(clusters_for(asked, served.plugins))
        if _flag(request, "serviceInfo"):
            starts = {"clusteringTimeMillis": started, "requestHandlingTimeMillis": received}
            now = time.perf_counter()
            reply.service_info = {name: round(1000 * (now - at)) for name, at in starts.items()}
        return _reply(reply, indent=_flag(request, "indent"))

    return await answer_body(request, decode, lane_of, answer)


def error_reply(status: int, message: str) -> Response:
    kind = "BAD_REQUEST" if status < 500 else "UNHANDLED_ERROR"
    return _reply(ServiceError(kind, message), status)


def _decode(body: bytes, template: str) -> ServiceRequest:
    if template and template not in _TEMPLATES:
        raise OptionError(f"Template not available: {template}")
    try:
        bare = _STRING_OR_COMMENT.sub(rb"\1", body.removeprefix(b"\xef\xbb\xbf"))
        asked = msgspec.json.decode(bare, type=ServiceRequest)
    except (msgspec.DecodeError, UnicodeError):
        raise InputError("Could not parse request body.") from None
    for name, value in _TEMPLATES.get(template, {}).items():
        setattr(asked, name, getattr(asked, name) or value)
    return asked


def _flag(request: Request, name: str) -> bool:
    return request.query_params.get(name, "false").lower() in ("", "true")


def _reply(content: msgspec.Struct, status: int = 200, *, indent: bool = False) -> Response:
    body = msgspec.json.encode(content)
    body = msgspec.json.format(body) if indent else body
    return Response(body, status, media_type="application/json;charset=UTF-8")


ENDPOINTS = [
    Endpoint("GET", "/service/list", service_list, None, ServiceList),
    Endpoint("POST", "/service/cluster", service_cluster, ServiceRequest, ServiceReply),
]
ROUTES = [
    Route(path + slash, handler, methods=[method, "OPTIONS"])
    for method, path, handler, _, _ in ENDPOINTS
    for slash in ("", "/")
]
