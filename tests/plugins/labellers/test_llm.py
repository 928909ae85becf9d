import json
import threading

import pytest

import searchclust
from searchclust.testing import planted_topics
from searchclust_plugins.labellers.llm import cache
from searchclust_plugins.labellers.llm.prompt import read_reply
from tests.chat_server import KEY, chat_server, good_answer, key_phrase

DOCUMENTS = planted_topics()


@pytest.fixture
def server(monkeypatch, tmp_path):
    with chat_server(monkeypatch, tmp_path) as running:
        yield running


def grouped(**choices):
    return searchclust.cluster(DOCUMENTS, sub_folders=False, **choices)


def names(result):
    return [folder.label for folder in result.folders]


def test_it_runs_only_when_chosen_and_changes_no_folder_s_hits(server):
    ordinary = grouped()
    assert not server.requests
    result = grouped(labeller="llm")
    assert names(result) == [f"About {name}" for name in names(ordinary)]
    assert [f.summary for f in result.folders] == [f"Hits on {n}." for n in names(ordinary)]
    assert [f.to_dict()["hits"] for f in result.folders] == [
        f.to_dict()["hits"] for f in ordinary.folders
    ]
    assert not result.notes
    assert {(path, key) for path, key, _ in server.requests} == {
        ("/v1/chat/completions", f"Bearer {KEY}")
    }


def test_replies_are_cached_for_each_model_without_the_key(server, tmp_path, monkeypatch):
    first = names(grouped(labeller="llm"))
    assert names(grouped(labeller="llm")) == first
    assert len(server.requests) == len(first)
    (file,) = tmp_path.rglob("*.sqlite")
    assert KEY.encode() not in file.read_bytes()
    monkeypatch.setenv("SEARCHCLUST_LLM_MODEL", "another")
    grouped(labeller="llm")
    assert [body["model"] for *_, body in server.requests].count("another") == len(first)


def test_the_cache_is_bounded_and_a_damaged_one_is_passed_over(server, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_REPLIES", 2)
    for question in "abc":
        cache.put(question, question.upper())
    assert [cache.get(question) for question in "abc"] == [None, "B", "C"]
    next(tmp_path.rglob("*.sqlite")).write_bytes(b"no database" * 100)
    assert names(grouped(labeller="llm"))[0].startswith("About")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((401, f"Incorrect key: {KEY}"), "HTTP 401"),
        ((302, ""), "HTTP 302"),
        ((200, "<html>"), "not a chat completion"),
        ((200, '{"choices": [{"message": {"content": null}}]}'), "not a chat completion"),
        ("Name: " + "long " * 30_000, "over the limit"),
        (f"Name: Keys\nSummary: Yours is {KEY}", "holds the key"),
    ],
    ids=["refusal", "redirect", "page", "no content", "huge", "echo"],
)
def test_on_a_failure_the_ordinary_labels_stand(server, answer, cause):
    server.answer = lambda _: answer
    result = grouped(labeller="llm")
    assert names(result) == names(grouped())
    (note,) = result.notes
    assert note.kind == "labeller_failed"
    assert cause in note.message
    assert KEY not in json.dumps(result.to_dict())
    assert {path for path, *_ in server.requests} == {"/v1/chat/completions"}


def test_a_silent_or_stopped_server(server):
    finished = threading.Event()
    server.answer = lambda _: finished.wait() and "late"
    result = grouped(labeller="llm", options={"llm.timeout": 0.2})
    finished.set()
    assert "no reply in 0.2 seconds" in result.notes[0].message
    server.shutdown()
    server.server_close()
    assert "cannot be reached" in grouped(labeller="llm").notes[0].message


def test_there_is_no_default_address_and_a_key_stays_with_its_own(server, monkeypatch):
    monkeypatch.delenv("SEARCHCLUST_LLM_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    grouped(labeller="llm")
    assert {key for _, key, _ in server.requests} == {None}
    monkeypatch.delenv("SEARCHCLUST_LLM_URL")
    assert "set SEARCHCLUST_LLM_URL" in grouped(labeller="llm").notes[0].message
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/other/")
    grouped(labeller="llm")
    assert server.requests[-1][:2] == ("/v1/other/chat/completions", f"Bearer {KEY}")


def test_a_model_that_refuses_the_usual_settings_is_asked_without_them(server):
    server.answer = lambda body: (400, "{}") if "max_tokens" in body else good_answer(body)
    assert not grouped(labeller="llm").notes


def test_replies_are_cleaned_and_bounded(server):
    server.answer = lambda body: f"Name: \x1b\u202e<b>{key_phrase(body)}\nSummary: {'so ' * 500}"
    folder = grouped(labeller="llm").folders[0]
    assert folder.label == f"<b>{names(grouped())[0]}"
    assert len(folder.summary) == 300
    assert "<b><b>" not in folder._repr_html_()


def test_a_name_that_is_taken_or_too_long_is_refused(server, monkeypatch):
    ordinary = names(grouped())
    server.answer = lambda _: "Name: Everything"
    result = grouped(labeller="llm")
    assert names(result) == ["Everything", *ordinary[1:]]
    assert result.notes[0].values["count"] == len(ordinary) - 1
    monkeypatch.setenv("SEARCHCLUST_LLM_MODEL", "wordy")
    server.answer = lambda _: "I am sorry, " * 10
    assert names(grouped(labeller="llm")) == ordinary


@pytest.mark.parametrize(
    "reply",
    [
        "Name: Barn Owls\nSummary: How they hunt.",
        'Sure!\n\n**Name:** "Barn Owls"\n**Summary**: How they hunt.',
        '```json\n{\n"label": "Barn Owls",\n"summary": "How they hunt."\n}\n```',
        '<think>Name: Birds</think>{"name": "Barn Owls", "summary": "How they hunt."}',
        "Barn Owls.\nHow they hunt.",
        "名称：Barn Owls\n摘要：How they hunt.",
    ],
)
def test_the_ways_in_which_models_answer(reply):
    assert read_reply(reply) == ("Barn Owls", "How they hunt.")


@pytest.mark.parametrize(
    "reply", ["", '{"name": 7}', '{"name": "Cut sho', "<think>Hm", "I am sorry, but I cannot help."]
)
def test_replies_without_a_name(reply):
    assert not read_reply(reply).text
