"""What holds for the folders of any algorithm."""

import json
import random
import subprocess
import sys
import weakref

import numpy as np
import pytest

import searchclust
from searchclust import Clusterer, Group, cluster
from searchclust.errors import InputError, LimitError, OptionError
from searchclust.registry import installed
from searchclust.result import walk
from searchclust.testing import planted_topics
from tests.samples import APPLES, CARS, CATS, JAGUARS, TEAMS, labels, outline, texts

every_algorithm = pytest.mark.parametrize("algorithm", installed().all("clusterers"))


def reachable(result):
    return sorted(
        {hit.rank for folder in result.folders for hit in folder.hits}.union(
            hit.rank for hit in result.other
        )
    )


@every_algorithm
@pytest.mark.parametrize(
    "documents",
    [*(JAGUARS[:size] for size in (0, 1, 2, 5, 10)), [""] * 6, CATS[:1] * 8, ["?", "the", "1"] * 2],
)
def test_every_hit_of_an_awkward_list_is_reachable(algorithm, documents):
    result = cluster(documents, "jaguar", algorithm=algorithm)
    assert reachable(result) == list(range(len(documents)))
    assert len(json.loads(json.dumps(result.to_dict()))["hits"]) == len(documents)


def test_three_clear_topics_give_three_folders():
    found = {frozenset(members): label for label, members in outline(cluster(JAGUARS, "jaguar"))}
    assert found.keys() == {frozenset(CATS), frozenset(CARS), frozenset(TEAMS)}
    assert "Big Cat" in found[frozenset(CATS)]
    assert "Luxury Cars" in found[frozenset(CARS)]
    assert "Football Team" in found[frozenset(TEAMS)]


@pytest.mark.parametrize("topic", [CATS, CARS, TEAMS])
def test_one_topic_gives_few_folders(topic):
    assert len(cluster(topic, "jaguar").folders) <= 2


@every_algorithm
def test_max_folders_and_placing_every_hit(algorithm):
    result = cluster(planted_topics(), algorithm=algorithm, max_folders=2, place_all=True)
    assert 1 <= len(result.folders) <= 2
    assert all(len(folder.folders) <= 2 for folder in result.folders)
    assert result.other == []


def test_max_folders_does_not_stuff_a_folder_with_strangers():
    result = cluster(JAGUARS, "jaguar", max_folders=2)
    assert [len(folder.hits) for folder in result.folders] == [4, 4]
    assert len(result.other) == 4


@every_algorithm
@pytest.mark.parametrize("documents", [JAGUARS, APPLES])
def test_shuffled_hits_give_the_same_folders(algorithm, documents):
    shuffled = random.Random(1).sample(documents, len(documents))
    one, other = (cluster(d, "jaguar 苹果", algorithm=algorithm) for d in (documents, shuffled))
    assert outline(one) == outline(other)


def test_another_process_gives_the_same_folders():
    script = (
        "import json, searchclust; from searchclust.testing import planted_topics;"
        "print(json.dumps(searchclust.cluster(planted_topics()).to_dict()))"
    )
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert json.loads(output) == cluster(planted_topics()).to_dict()


@every_algorithm
def test_each_hit_says_how_strongly_and_why_it_belongs(algorithm):
    folders = cluster(JAGUARS, "jaguar", algorithm=algorithm).folders
    assert folders
    for folder in folders:
        for hit, strength, words in zip(folder.hits, folder.strengths, folder.words, strict=True):
            assert 0 < strength <= 1
            assert words and all(word in hit.document.text for word in words)


def test_a_large_folder_is_divided_and_holds_its_sub_folders_hits():
    def lump(features, _):
        if features.size == len(documents):
            return [Group(range(24), label="Mixed"), Group(range(24, features.size))]
        return installed().get("clusterers", "kmeans").cluster(features, options)

    documents, options = planted_topics(), installed().get("clusterers", "kmeans").options()
    mixed = cluster(documents, algorithm=Clusterer("lump", lump)).folder("mixed")
    assert len(mixed.folders) > 1
    assert all(set(inner.hits) < set(mixed.hits) for inner in mixed.folders)
    assert mixed.folders[0].id == f"{mixed.id}.1"
    flat = cluster(documents, algorithm=Clusterer("lump", lump), sub_folders=False)
    assert list(walk(flat.folders)) == flat.folders


def test_hits_beyond_an_algorithms_sample_are_filed_too():
    blend = installed().get("clusterers", "blend")
    sizes = []

    def watched(features, options):
        sizes.append(features.size)
        return blend.cluster(features, options)

    result = cluster(
        planted_topics(), algorithm=Clusterer("few", watched, blend.options, max_hits=30)
    )
    assert sizes == [30]
    assert len(result.other) <= 3
    assert all(len({hit.fields["label"] for hit in f.hits}) == 1 for f in result.folders)


def test_copies_of_a_text_stay_together():
    result = cluster([*JAGUARS, CATS[0], CATS[0].upper()], "jaguar")
    assert [hit.id for hit in result.folders[0].hits] == ["0", "1", "2", "3", "12", "13"]


def test_grouping_by_a_field_gives_a_folder_for_each_value():
    documents = planted_topics()
    result = cluster(documents, fields=["label"])
    assert {label.lower() for label in labels(result)} == {d["label"].lower() for d in documents}
    with pytest.raises(OptionError, match="colour"):
        cluster(documents, fields=["colour"])


def test_synonyms_share_a_folder():
    photos = [f"photo editing {word}" for word in ("tips", "tutorial", "course")]
    pictures = [f"picture editing {word}" for word in ("apps", "basics", "lessons")]
    videos = [f"video editing {word}" for word in ("rigs", "codecs", "timeline")]
    documents = photos + pictures + videos
    for synonyms, together in ([], False), ([["photo", "picture"]], True):
        folders = cluster(documents, "editing", algorithm="stc", synonyms=synonyms).folders
        assert any(texts(folder) == {*photos, *pictures} for folder in folders) == together
    folders = cluster(documents, "editing", synonyms=[["photo", "picture"]]).folders
    assert texts(folders[0]) == {*photos, *pictures}


def test_a_synonym_may_be_a_phrase():
    documents = ["NLP at work", "natural language processing today", "NLP for all", *CARS]
    synonyms = [["NLP", "natural language processing"]]
    result = cluster(documents, algorithm="stc", synonyms=synonyms)
    assert set(documents[:3]) in map(texts, result.folders)


def test_the_lexicon_of_an_index_adds_to_that_of_a_query(tmp_path):
    with searchclust.open(tmp_path, create=True, banned_labels=["big cat"]) as index:
        index.add(JAGUARS)
    with searchclust.open(tmp_path) as index:
        found = " ".join(labels(index.search("jaguar", banned_labels=["luxury cars"])))
    assert "Football" in found and "Big Cat" not in found and "Luxury Cars" not in found


def test_too_many_hits_are_refused_with_the_limit(tmp_path):
    with pytest.raises(LimitError, match="50,000"):
        cluster("text" for _ in range(100_000))
    with (
        searchclust.open(tmp_path, create=True) as index,
        pytest.raises(LimitError, match="50,000"),
    ):
        index.search("jaguar", hits=100_000)


def test_ids_are_made_unique_and_bad_input_is_named():
    result = cluster([{"id": "1", "text": "a"}, "b", {"id": "1", "text": "c"}])
    assert [hit.id for hit in result.hits] == ["1", "1#2", "1#3"]
    with pytest.raises(InputError, match="list of documents"):
        cluster("one text")
    with pytest.raises(OptionError, match="no option 'max_folder'"):
        cluster(JAGUARS, max_folder=3)


def test_many_copies_of_a_text_get_a_folder_whatever_the_sample():
    blend = installed().get("clusterers", "blend")
    few = Clusterer("few", blend.cluster, blend.options, max_hits=12)
    for text in JAGUARS[::4]:
        result = cluster([*planted_topics(), *[text] * 30], algorithm=few)
        assert text in texts(result.folders[0])


def test_numpy_values_serve_as_fields_options_and_filters(tmp_path):
    years = np.repeat([2019, 2020], 6)
    documents = [
        {"text": text, "year": year, "score": np.float32("nan"), "tags": np.array(["a", "b"])}
        for text, year in zip(JAGUARS, years, strict=True)
    ]
    result = cluster(documents, fields=["year"], max_folders=np.int64(2))
    assert sorted(labels(result)) == ["2019", "2020"]
    fields = json.loads(json.dumps(result.to_dict(), allow_nan=False))["hits"][0]["fields"]
    assert fields == {"year": 2019, "score": None, "tags": ["a", "b"]}
    with searchclust.open(tmp_path, create=True) as index:
        index.add(documents)
        assert index.find("jaguar", filters={"year": np.array([2019, 2021])}).total == 6


def test_a_result_that_was_read_whole_holds_no_features_of_its_sub_folders():
    seen = []

    def halves(features, options):
        seen.append(weakref.ref(features))
        return [Group(rows) for rows in np.array_split(np.argsort(features.ranks), 2)]

    topics = ["barn owls", "snowy owls", "river trout", "lake trout"]
    documents = [f"{topic} note{n}" for topic in topics for n in range(12)]
    result = cluster(documents, algorithm=Clusterer("halves", halves))
    assert all(folder["folders"] for folder in result.to_dict()["folders"])
    assert [features() for features in seen[1:]] == [None, None]


def test_a_large_result_gives_the_vectors_that_its_clusterer_saw():
    seen = []

    def note(features, options):
        seen.append(features.vectors[features.ranks.argsort()])
        return []

    documents = [f"{JAGUARS[n % len(JAGUARS)]} note{n}" for n in range(3000)]
    result = cluster(documents, algorithm=Clusterer("note", note, max_hits=3000))
    assert np.array_equal(result.vectors, seen[0])
