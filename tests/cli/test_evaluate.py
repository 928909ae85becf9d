from pathlib import Path

import pytest

from searchclust.testing import planted_topics
from tests.command import error_of, run, run_json, write_jsonl
from tests.plugin_files import RAISING, write_plugin

PEEKING = """
def cluster(features, options):
    labels = [document.fields.get("label") for document in features.documents]
    return [Group([n for n, l in enumerate(labels) if l == label]) for label in set(labels)]

@hookimpl
def searchclust_clusterers():
    return [Clusterer("peeking", cluster)]
"""


@pytest.fixture
def topics():
    def topic(documents):
        labels = sorted({d["label"] for d in documents})
        ids = [[d["id"] for d in documents if d["label"] == label] for label in labels]
        return {"query": "", "documents": documents, "subtopics": [{"documents": i} for i in ids]}

    lists = planted_topics("en"), planted_topics("zh")
    return write_jsonl(Path("topics.jsonl"), map(topic, lists))


@pytest.fixture
def collection():
    return write_jsonl(Path("collection.jsonl"), planted_topics())


def scores(*arguments):
    return {row["name"]: row for row in run_json("evaluate", *arguments)["algorithms"]}


def test_algorithms_are_shown_side_by_side(topics):
    lines = run("evaluate", topics, "-a", "kmeans,stc", "-o", "k=4").stdout.splitlines()
    assert lines[0] == "Means over 2 lists of hits"
    assert lines[1].split()[:6] == ["algorithm", "precision", "recall", "F", "ARI", "coverage"]
    assert lines[2].split()[:7] == ["kmeans", *["1.000"] * 5, "4.0"]
    assert lines[3].startswith("stc")


def test_an_option_goes_to_all_that_have_it_or_to_one(topics):
    rows = scores(topics, "-a", "kmeans,ahc", "-o", "ahc.k=3", "-o", "k=2")
    assert (rows["kmeans"]["folders"], rows["ahc"]["folders"]) == (2, 3)
    assert rows["kmeans"]["recall"] == 1 > rows["kmeans"]["precision"]
    assert "'nope'" in error_of("evaluate", topics, "-a", "kmeans", "-o", "nope=1")


def test_a_collection_is_scored_whole_in_samples_or_by_queries(collection):
    def run_with(*arguments):
        return run_json("evaluate", collection, "-a", "kmeans", *arguments)

    assert run_with("-o", "k=4")["algorithms"][0]["ari"] == 1
    assert run_with("--hits", 20)["lists"] == 10
    by_query = run_with("-o", "k=2", "-q", "bread OR loan", "-q", "space OR football")
    assert (by_query["lists"], by_query["algorithms"][0]["ari"]) == (2, 1)
    assert list(Path().iterdir()) == [collection]


def test_no_algorithm_sees_a_collection_s_labels(collection, tmp_path):
    plugin = write_plugin(tmp_path, "peeking", PEEKING)
    assert scores(collection, "--plugin", plugin, "-a", "peeking")["peeking"]["ari"] == 0


def test_a_failing_algorithm_leaves_the_others_their_scores(topics, tmp_path):
    plugin = write_plugin(tmp_path, "mine", RAISING)
    outcome = run("evaluate", topics, "--plugin", plugin, "-a", "raising,kmeans", status=1)
    assert "kmeans" in outcome.stdout
    assert "Plugin raising raised ZeroDivisionError" in outcome.stderr


def test_bad_input_is_named(topics, collection):
    assert "The fields are label" in error_of("evaluate", collection, "--label", "class")
    assert "finds no labelled" in error_of("evaluate", collection, "-q", "zebra")
    assert "cannot be mixed" in error_of("evaluate", topics, collection)
    with topics.open("a") as file:
        file.write('\n{"documents": [{"id": "a"}], "subtopics": [{"documents": ["b"]}]}\n')
    assert "line 4: a subtopic lists 'b'" in error_of("evaluate", topics)
