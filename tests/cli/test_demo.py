import os

import pytest

from searchclust.cli import demo_documents
from tests.command import run, run_json


@pytest.mark.skipif(os.name != "posix", reason="the cache folder is moved by a variable")
def test_demo_indexes_once_into_the_cache_and_parts_the_senses_of_tree(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    outcome = run("demo")
    assert "Try next" in outcome.stdout and not outcome.stderr
    assert os.listdir() == ["home"]  # noqa: PTH208

    monkeypatch.delattr(demo_documents, "docstrings")  # a second run must not need them
    result = run_json("demo")
    labels = " ".join(folder["label"] for folder in result["folders"])
    assert result["query"] == "tree"
    assert "Director" in labels and "Syntax" in labels
    assert run_json("demo", "binary", "tree")["query"] == "binary tree"
