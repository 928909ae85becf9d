import json
import pickle
import shutil

import pandas as pd
import pytest

import searchclust
from searchclust import Encoder, Registry, hookimpl
from searchclust.encoders.searching import EncoderWarning
from searchclust.errors import OptionError
from searchclust.testing import planted_topics
from tests.command import error_of, run, run_json
from tests.tiny_model import write_model

# The engine ignores the stop word "those", and only the model takes it to mean a blick.
MEANINGS = [["those", "blick"], ["quax"]]
DOCUMENTS = [
    {"id": "a", "text": "Garden notes on the quax"},
    {"id": "b", "text": "Garden notes on the old blick"},
    {"id": "c", "text": "Garden notes on a quax"},
]
QUERY = "those garden notes"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Call it to become another user, who has allowed no encoder."""

    def move_to(name):
        for variable in "HOME", "XDG_STATE_HOME":
            monkeypatch.setenv(variable, str(tmp_path / name))

    move_to("first")
    return move_to


@pytest.fixture
def encoder(tmp_path):
    return write_model(tmp_path / "model", MEANINGS)


class Counting:
    def __init__(self):
        self.texts, self.loads = [], []
        self.plugins = Registry()
        self.plugins.register(self)

    def load(self, model, download):
        self.loads.append(download)
        return self.encode

    def encode(self, texts, is_query):
        self.texts += [text for text in texts if "Garden" in text]
        return [[1, len(text)] for text in texts]

    @hookimpl
    def searchclust_encoders(self):
        return [Encoder("counting", self.load)]


def best(result):
    return result.hits[0].id


def test_an_encoder_can_be_added_to_an_index_and_removed(open_index, encoder):
    index, done = open_index(), []
    index.add(DOCUMENTS)
    assert best(index.find(QUERY)) != "b"
    index.configure(encoder=encoder, progress=done.append)
    assert done == [3]
    assert best(open_index().find(QUERY)) == best(index.search(QUERY)) == "b"
    assert best(index.similar(text="Garden notes on those old")) == "b"
    assert "embedding" not in json.dumps([index.search(QUERY).to_dict(), index.get("a").to_dict()])
    index.configure(encoder=None)
    assert best(index.find(QUERY)) != "b"
    assert [document.embedding for document in index] == [None] * 3


def test_a_document_that_the_model_finds_close_is_a_near_match(open_index, tmp_path):
    index, query = open_index(), "garden zorp " + " ".join(f"zxq{n}" for n in range(20))
    index.add(DOCUMENTS)
    assert not index.find(query).hits
    meanings = [["zorp", "blick"], ["quax"], ["herons"]]  # the last is in the model's fixed text
    index.configure(encoder=write_model(tmp_path / "model", meanings))
    assert [(hit.id, hit.exact) for hit in index.find(query).hits] == [("b", False)]


def test_each_text_is_encoded_once(location, tmp_path):
    plugin = Counting()
    (tmp_path / "note.txt").write_text("Garden diary")
    with searchclust.open(location, create=True, plugins=plugin.plugins, encoder="counting") as ix:
        ix.add(DOCUMENTS)
        ix.add([DOCUMENTS[0] | {"year": 2020}, {"id": "b", "text": "Garden changed"}])
        ix.add_files(tmp_path / "note.txt")
        ix.reindex(language="en")
        ix.search(QUERY), ix.similar("a"), ix.browse()
        assert all(document.embedding for document in ix)
    expected = [*(document["text"] for document in DOCUMENTS), "Garden changed"]
    assert plugin.texts == [*expected, "note\nGarden diary"]


def test_a_changed_model_is_reported_until_the_index_is_rebuilt(open_index, encoder, tmp_path):
    open_index(encoder=encoder).add(DOCUMENTS)
    write_model(tmp_path / "model", MEANINGS, seed=1)
    index = open_index()
    with pytest.warns(EncoderWarning, match="has changed"):
        assert "reindex" in index.search(QUERY).notes[0].message
    with pytest.raises(OptionError, match="has changed"):
        index.add(["More"])
    index.reindex()
    result = index.find(QUERY)
    assert (best(result), result.notes) == ("b", [])


def test_a_missing_model_is_reported_and_nothing_is_lost(open_index, encoder, tmp_path):
    open_index(encoder=encoder).add(DOCUMENTS)
    shutil.move(tmp_path / "model", tmp_path / "moved")
    index = open_index()
    with pytest.warns(EncoderWarning, match="is missing"):
        result = index.find(QUERY)
    assert len(result.hits) == 3
    assert str(tmp_path) not in result.notes[0].message
    index.reindex()
    assert all(document.embedding for document in index)
    index.configure(encoder=f"onnx:{tmp_path / 'moved'}", progress=pytest.fail)
    assert best(index.find(QUERY)) == "b"


def test_someone_else_s_index_loads_no_model_until_it_is_named(location, home):
    theirs, mine = Counting(), Counting()
    with searchclust.open(location, create=True, plugins=theirs.plugins, encoder="counting") as ix:
        ix.add(DOCUMENTS)
    home("second")
    with searchclust.open(location, plugins=mine.plugins) as index:
        with pytest.warns(EncoderWarning, match="not chosen"):
            assert index.search(QUERY).hits and index.similar(text="garden").hits
        with pytest.raises(OptionError, match="--encoder"):
            index.add(["More"])
        index.configure(stop_words=["more"]), index.reindex(), index.browse(), index.info()
        assert not mine.loads
        index.configure(encoder="counting")
        assert not index.find(QUERY).notes
    assert not mine.texts


def test_an_index_s_own_name_for_a_model_never_downloads_it(location):
    first, later = Counting(), Counting()
    searchclust.open(location, create=True, plugins=first.plugins, encoder="counting").close()
    with searchclust.open(location, plugins=later.plugins) as index:
        index.add(DOCUMENTS)
    assert (first.loads, later.loads) == ([True], [False])


def test_the_commands(location, encoder, tmp_path, home):
    pd.DataFrame(DOCUMENTS).to_parquet(file := tmp_path / "notes.parquet")
    assert "no model at" in error_of("index", file, "-i", location, "--encoder", f"{encoder}2")
    run("index", file, "-i", location, "--encoder", encoder)
    assert run_json("search", QUERY, "-i", location)["hits"][0]["id"] == "b"
    assert "embedding" not in run("export", "-i", location).stdout
    assert len(run_json("cluster", file, "--encoder", encoder)["hits"]) == 3
    home("second")
    assert "without the encoder" in run("search", QUERY, "-i", location).stdout
    run("settings", "--encoder", encoder, "-i", location)
    assert not run_json("search", QUERY, "-i", location)["notes"]


def test_embeddings_join_the_folders_and_the_topics(open_index, tmp_path):
    documents = planted_topics()
    words = sorted({word.lower() for d in documents for word in d["text"].split()})
    index = open_index(encoder=write_model(tmp_path / "model", [[word] for word in words]))
    index.add(pd.DataFrame(documents))
    plain = searchclust.cluster(documents).vectors.shape[1]
    assert index.search("*").vectors.shape[1] > plain
    for result in index.search("*"), index.browse():
        assert len(result.folders) == 4
        assert all(len({hit.fields["label"] for hit in f.hits}) == 1 for f in result.folders)


def test_results_can_be_pickled_and_outlive_their_index(open_index):
    index = open_index()
    index.add(planted_topics())
    results = [
        index.search("bank OR bread"),
        index.search("bread loans"),
        index.search("bank", passages=True),
        index.find("nothingatall"),
        index.browse(),
        searchclust.cluster(pd.DataFrame(planted_topics()).iloc[::-1], "bank"),
    ]
    pickles = [pickle.dumps(result) for result in results]
    expected = [(result.to_dict(), result.to_frame()) for result in results]
    index.close()
    for stored, (data, frame) in zip(pickles, expected, strict=True):
        result = pickle.loads(pickle.dumps(pickle.loads(stored)))
        assert result.to_dict() == data
        assert result.to_frame().equals(frame)
    passage = pickle.loads(pickles[2]).hits[0].passages[0]
    assert passage.marks == results[2].hits[0].passages[0].marks != []
