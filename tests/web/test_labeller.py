"""A labeller runs over HTTP only if the server's owner allows it."""

import pytest

from tests.chat_server import KEY, chat_server, key_phrase
from tests.command import error_of, run, run_json

POSTED = {"documents": ["Owls hunt mice", "Owls hunt voles", "Bread dough", "Bread ovens"]}


@pytest.fixture
def server(monkeypatch, tmp_path):
    with chat_server(monkeypatch, tmp_path) as running:
        yield running


def test_it_is_refused_everywhere_by_default(client, server):
    replies = [
        client.get("/api/search?q=survey&labeller=llm"),
        client.post("/api/cluster", json=POSTED | {"labeller": "llm"}),
        client.get("/?q=survey&labeller=llm"),
        client.get("/?q=survey&vs.algorithm=stc&vs.labeller=llm"),
        client.get("/download?q=survey&labeller=llm&format=csv"),
    ]
    assert [(r.status_code, "--allow-labeller" in r.text) for r in replies] == [(400, True)] * 5
    assert 'name="labeller"' not in client.get("/?q=survey").text
    assert client.get("/api/search?q=survey&labeller=phrases").status_code == 200
    assert not server.requests


def test_once_allowed_it_runs_when_chosen_and_its_words_stay_text(connect, location, server):
    client = connect(location, labellers=["llm"])
    assert 'name="labeller"' in client.get("/?q=survey").text
    assert not server.requests
    server.answer = lambda body: f"Name: <img src=x> {key_phrase(body)}\nSummary: <b>So</b>"
    data = client.get("/api/search?q=survey&labeller=llm&option=llm.examples=2").json()
    assert data["folders"][0]["label"].startswith("<img src=x> ")
    assert data["folders"][0]["summary"] == "<b>So</b>"
    page = client.get("/?q=survey&labeller=llm&folder=1").text
    assert "&lt;img src=x&gt;" in page
    assert "&lt;b&gt;So" in page
    assert not any(text in page for text in ("<img src=x", KEY, server.url))
    assert client.get("/api/search?q=survey&labeller=llm&option=llm.url=x").status_code == 400


def test_the_commands(location, server):
    search = "search", "survey", "-i", location, "--labeller", "llm"
    assert run_json(*search)["folders"][0]["summary"].startswith("Hits on")
    server.answer = lambda _: (500, KEY)
    output = run(*search, "-o", "llm.examples=1").output
    assert "HTTP 500" in output
    assert KEY not in output
    assert "no labeller 'lmm'" in error_of("serve", "-i", location, "--allow-labeller", "lmm")
