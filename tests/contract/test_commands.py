"""The commands, from indexing to serving."""

import re
import subprocess

import httpx
import pytest

from searchclust.testing import planted_topics
from tests.command import PROGRAM, error_of, run, run_json, write_jsonl


@pytest.fixture
def library(location, tmp_path, monkeypatch):
    """The file that was indexed: twelve documents on each of four topics."""
    monkeypatch.setenv("SEARCHCLUST_INDEX", location)
    documents = [{**d, "text": d["text"] + " Survey."} for d in planted_topics()]
    path = write_jsonl(tmp_path / "library.jsonl", documents)
    assert "48 documents added" in run("index", path).stderr
    return path


def topics(result):
    return [{id_.split("-")[0] for id_ in folder["hits"]} for folder in result["folders"]]


def test_a_missing_index_is_reported(location):
    assert "no index" in error_of("search", "survey", "--index", location)


def test_index_follows_its_file_and_remove_deletes(library):
    assert "1 file unchanged" in run("index", library).stderr
    write_jsonl(library, [{"id": "baking-0", "text": "sourdough"}, {"id": "new", "text": "otter"}])
    run("index", library)
    assert run_json("search", "sourdough OR otter OR survey")["total"] == 2
    run("remove", "new")
    assert [hit["id"] for hit in run_json("search", "*")["hits"]] == ["baking-0"]


def test_search_and_browse_give_a_folder_for_each_topic(library):
    for command in ["search", "survey"], ["browse"]:
        found = topics(run_json(*command))
        assert len(set().union(*found)) == 4 and all(len(topic) == 1 for topic in found)


def test_an_export_moves_the_documents_to_this_backend(location, tmp_path):
    folder, exported = tmp_path / "old", tmp_path / "all.jsonl"
    run("index", write_jsonl(tmp_path / "a.jsonl", planted_topics("zh")), "--index", folder)
    run("export", exported, "--index", folder)
    run("index", exported, "--index", location)
    moved = run("export", "--index", location).stdout.splitlines()
    assert sorted(moved) == sorted(exported.read_text(encoding="utf-8").splitlines())


def test_serve_answers_as_search_does_and_sees_changes(library):
    with subprocess.Popen([*PROGRAM, "serve", "--port", "0"], stderr=subprocess.PIPE) as server:
        try:
            url = re.search(r"http://\S+", server.stderr.readline().decode())[0]
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as site:
                answer = site.get("api/search?q=survey").json()
                expected = run_json("search", "survey")
                assert {name: answer[name] for name in expected} == expected
                assert expected["folders"][0]["label"] in site.get("?q=survey").text
                run("remove", "baking-0")
                assert site.get("api/search?q=survey").json()["total"] == 47
        finally:
            server.terminate()
