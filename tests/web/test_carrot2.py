import json
from collections import Counter

import pytest

from searchclust.errors import LimitError, OptionError
from searchclust.testing import planted_topics
from searchclust.web.carrot2 import filters
from searchclust.web.carrot2.models import ALGORITHMS, Patterns

PLANTED = planted_topics()
DOCUMENTS = [{"heading": d["title"], "parts": d["text"].split(". ")} for d in PLANTED]
REQUEST = {"algorithm": "Lingo", "language": "English", "documents": DOCUMENTS}


@pytest.fixture
def post(connect):
    client = connect()
    return lambda flags="", **own: client.post(f"/service/cluster{flags}", json=REQUEST | own)


@pytest.fixture
def clusters(post):
    def clusters(algorithm="Lingo", **parameters):
        reply = post(algorithm=algorithm, parameters=parameters)
        return reply.raise_for_status().json()["clusters"]

    return clusters


def words_in(clusters, ends_only=False):
    labels = [label.lower().split() for each in clusters for label in each["labels"]]
    return {word for words in labels for word in ([words[0], words[-1]] if ends_only else words)}


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_clusters_refer_to_documents_by_position(clusters, algorithm):
    found = clusters(algorithm)
    assert all(list(each) == ["labels", "documents", "clusters", "score"] for each in found)
    topics = [Counter(PLANTED[n]["label"] for n in each["documents"]) for each in found]
    assert len({name for each in topics for name, count in each.items() if count >= 10}) == 4
    assert sum(len(each) == 1 for each in topics) >= 3


def test_every_listed_language_and_template_is_accepted(connect):
    client = connect()
    listed, few = client.get("/service/list").json(), {"documents": DOCUMENTS[:5]}
    assert {"English", "Chinese-Simplified", "Turkish"} <= set(listed["algorithms"]["STC"])
    for language in listed["algorithms"]["STC"]:
        body = few | {"algorithm": "STC", "language": language}
        assert client.post("/service/cluster/", json=body).status_code == 200
    for name, template in listed["templates"].items():
        expected = client.post("/service/cluster", json=few | template).raise_for_status().json()
        assert client.post(f"/service/cluster?template={name}", json=few).json() == expected


@pytest.mark.parametrize("documents", [[], DOCUMENTS[:1], [{}, {"body": ""}]])
def test_too_little_gives_no_clusters(post, documents):
    assert post(documents=documents).json() == {"clusters": []}


def test_flags(post):
    assert len(post("?serviceInfo").json()["serviceInfo"]) == 2
    assert "serviceInfo" not in post("?serviceInfo=false").json()
    assert "\n" in post("?indent").text


def test_comments_are_skipped_but_not_inside_strings(connect, post):
    body = json.dumps(REQUEST | {"parameters": {"queryHint": '"// /*'}})
    reply = connect().post("/service/cluster", content=f"/* one */ // two\n{body}")
    assert reply.json() == post().json()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"algorithm": None}, "Algorithm"),
        ({"algorithm": "blend"}, "blend"),
        ({"language": ""}, "language"),
        ({"language": "de"}, "de"),
        ({"documents": [{"year": 1999}]}, "parse"),
        ({"extra": 1}, "parse"),
        ({"parameters": {"maxClusters": 3}}, "maxClusters"),
        ({"parameters": {"scoreWeight": 2}}, "scoreWeight"),
        ({"parameters": {"dictionaries": {"labelFilters": [{"regexp": ["("]}]}}}, "'('"),
    ],
)
def test_errors(post, change, cause):
    reply = post(**change)
    assert (reply.status_code, reply.json()["type"]) == (400, "BAD_REQUEST")
    assert cause in reply.json()["message"]


def test_counts_are_obeyed(clusters):
    assert len(clusters("STC", maxClusters=2)) == 2
    means = clusters("Bisecting K-Means", clusterCount=3, labelCount=4, maxIterations=10**6)
    assert [len(each["labels"]) for each in means] == [4, 4, 4]
    assert len(clusters(desiredClusterCount=2)) < len(clusters(desiredClusterCount=30))
    assert not clusters(preprocessing={"documentAssigner": {"minClusterSize": 40}})
    assert not clusters(preprocessing={"wordDfThreshold": 40})


def test_order_is_by_size_or_by_score(clusters):
    sizes = [len(each["documents"]) for each in clusters(desiredClusterCount=40)]
    scores = [each["score"] for each in clusters(desiredClusterCount=40, scoreWeight=1)]
    assert (sizes, scores) == (sorted(sizes, reverse=True), sorted(scores, reverse=True))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("kind", ["labelFilters", "wordFilters"])
def test_filtered_words_name_no_cluster(clusters, algorithm, kind):
    word = max(words_in(clusters(algorithm)), key=lambda word: (len(word), word))
    remaining = clusters(algorithm, dictionaries={kind: [{"glob": [f"* {word} *"]}]})
    assert remaining
    # A filtered word is a stop word, which may still stand inside a phrase.
    assert word not in words_in(remaining, ends_only=kind == "wordFilters")


@pytest.mark.parametrize(
    ("patterns", "matches", "misses"),
    [
        (Patterns(exact=("Solar Wind",)), ["Solar Wind"], ["solar wind", "Solar Winds"]),
        (Patterns(regexp=(r"\d{4}", r"(?i)^\p{L}x")), ["In 1999", "OX cart"], ["99", "Box"]),
        (Patterns(glob=("solar",)), ["SOLAR"], ["Solar Wind", "Solaris"]),
        (Patterns(glob=("solar *",)), ["Solar", "Solar Wind Speed"], ["The Solar Wind"]),
        (Patterns(glob=("solar +",)), ["Solar Wind", "Solar Wind Speed"], ["Solar"]),
        (Patterns(glob=("? wind",)), ["Solar Wind"], ["Wind", "Fast Solar Wind"]),
        (Patterns(glob=("* 技术",)), ["种植技术"], ["技术人员"]),
        (Patterns(glob=("sol*",)), [], ["Solar"]),
    ],
)
def test_patterns(patterns, matches, misses):
    assert list(filter(filters.Filter([patterns]), matches + misses)) == matches


def test_a_slow_expression_is_stopped(monkeypatch):
    monkeypatch.setattr(filters, "_SECONDS", 0.05)
    with pytest.raises(LimitError, match="seconds"):
        filters.Filter([Patterns(regexp=("(a|aa)+$",))])("a" * 80 + "!")


@pytest.mark.parametrize(
    "expression",
    ["a{99999999}", "(a{999}){999}", "(" * 40 + "a" + ")+" * 40, "(?R)", "(?x)a", "a" * 2000],
)
def test_an_expression_that_would_not_fit_in_memory_is_refused(expression):
    with pytest.raises((LimitError, OptionError)):
        filters.Filter([Patterns(regexp=(expression,))])
