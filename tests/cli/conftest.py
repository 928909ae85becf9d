import shutil

import pytest

import searchclust
from searchclust.testing import planted_topics


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SEARCHCLUST_INDEX", raising=False)


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    path = tmp_path_factory.mktemp("built")
    with searchclust.open(path, create=True) as index:
        index.add(
            {**d, "text": d["text"] + " Survey.", "year": 2010 + int(d["id"].split("-")[1])}
            for d in planted_topics()
        )
    return path


@pytest.fixture
def library(built, tmp_path):
    """The default index: twelve documents on each of four topics, all matching "survey"."""
    return shutil.copytree(built, tmp_path / "searchclust-index")
