"""Answers a request that has a body. A large body waits for its turn on disk, not in memory."""

from collections.abc import Callable
from tempfile import SpooledTemporaryFile
from typing import TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from searchclust.web.lanes import LARGE, Lane
from searchclust.web.limits import LARGE_BODY_BYTES, MAX_BODY_BYTES
from searchclust.web.served import ServedIndex

Asked = TypeVar("Asked")


async def answer_body(
    request: Request,
    decode: Callable[[bytes], Asked],
    lane_of: Callable[[Asked], Lane],
    answer: Callable[[Asked], Response],
) -> Response:
    """`answer(decode(body))`, in the lane that the decoded body calls for."""
    served = ServedIndex.of(request)
    with SpooledTemporaryFile(LARGE_BODY_BYTES) as body:
        _check_size(int(request.headers.get("content-length", 0)))
        async for chunk in request.stream():
            body.write(chunk)
            _check_size(body.tell())
        size = body.tell()
        body.seek(0)
        if size > LARGE_BODY_BYTES:
            return await served.run(request, lambda: answer(decode(body.read())), LARGE)
        asked = await served.run(request, lambda: decode(body.read()))
    return await served.run(request, lambda: answer(asked), lane_of(asked))


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise HTTPException(413, f"The body is over the limit of {MAX_BODY_BYTES >> 20} MB.")
