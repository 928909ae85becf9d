"""Who waits for whom, and what the server keeps."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from searchclust import Registry
from searchclust.web import lanes, served
from searchclust.web.lanes import LARGE, SEARCHES, Lane, Lanes, lane_for
from tests.plugin_files import write_plugin

WAITING = """
import threading

@hookimpl
def searchclust_clusterers():
    def cluster(features, options):
        cluster.entered.release()
        cluster.go.wait(60)
        return []

    cluster.entered, cluster.go = threading.Semaphore(0), threading.Event()
    return [Clusterer("waiting", cluster)]
"""


@pytest.mark.parametrize("hits", ["200", "1000", "all"])
def test_slow_requests_hold_up_only_their_own_kind(connect, location, tmp_path, hits):
    plugins = Registry([write_plugin(tmp_path, "own", WAITING)])
    client = connect(location, plugins=plugins)
    waiting = plugins.get("clusterers", "waiting").cluster
    slow = f"/api/search?q=survey&hits={hits}&algorithm=waiting"
    with ThreadPoolExecutor(12) as threads:
        replies = [threads.submit(client.get, slow) for _ in range(12)]
        try:
            assert waiting.entered.acquire(timeout=60)
            for cheap in (
                "/api/document?id=baking-1",
                "/?q=survey",
                "/api/search?q=survey&hits=1000",
                "/api/search?q=survey&algorithm=kmeans&option=k=2",
            ):
                assert client.get(cheap).status_code == 200
            assert not any(reply.done() for reply in replies)
        finally:
            waiting.go.set()
    assert {reply.result().status_code for reply in replies} == {200}


def test_only_the_defaults_share_the_lane_of_ordinary_searches():
    assert lane_for(200, [None, "blend"], {}, "what is BERT?") == SEARCHES
    assert lane_for("all") == lane_for(1001, ["stc"]) == LARGE
    others = [
        lane_for(1000),
        lane_for(200, ["wmd"]),
        lane_for(200, ["wmd"], {"vectors": "word2vec"}),
        lane_for(200, query="*a* OR *b*"),
    ]
    assert len({SEARCHES, LARGE, *others}) == 6


def test_abandoned_requests_leave_the_queue(monkeypatch):
    monkeypatch.setattr(lanes, "MAX_DEAR_REQUESTS", 3)
    queues, lane, go, done = Lanes(), Lane("slow"), threading.Event(), []

    def ask(work):
        messages = asyncio.Queue()
        request = Request({"type": "http"}, messages.get)
        return asyncio.create_task(queues.run(request, lane, work)), messages

    async def clients():
        first, _ = ask(go.wait)
        leavers = [ask(lambda: done.append("abandoned")) for _ in range(2)]
        with pytest.raises(HTTPException, match="429"):
            await ask(list)[0]
        for task, messages in leavers:
            messages.put_nowait({"type": "http.disconnect"})
            with pytest.raises(ClientDisconnect):
                await task
        later, _ = ask(lambda: done.append("later"))
        await asyncio.sleep(0)
        go.set()
        await asyncio.gather(first, later)

    try:
        asyncio.run(clients())
    finally:
        go.set()
        queues.close()
    assert done == ["later"]


def test_what_is_remembered_is_bounded_in_bytes(index, monkeypatch):
    monkeypatch.setattr(served, "REMEMBERED_BYTES", 1000)
    snapshot, computed = served.ServedSnapshot(index.store.snapshot(), index.plugins), []
    sizes = {"a": 400, "b": 400, "c": 400, "huge": 2000}
    for key in ("a", "b", "a", "huge", "huge", "c", "a", "b"):
        snapshot.remember(key, lambda key=key: computed.append(key) or key, sizes.get)
    assert computed == ["a", "b", "huge", "huge", "c", "b"]
