"""An index on several shards, beside a folder with the same documents."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import searchclust
from searchclust.errors import LimitError, QueryError
from searchclust.testing import planted_topics
from tests.opensearch_nodes import call, new_locations

WORDS = "sea otter otters river Häuser haus die und der 北京 天安门 熊猫 C++ café 2019".split()  # noqa: SIM905
PIECES = [
    *WORDS,
    "猫",
    "京天",
    "cafe",
    "ott*",
    "*er",
    "r?ver",
    "otetr~",
    "rivvar~2",
    "*",
    "[h TO p]",
]
PHRASES = st.builds(
    '"{}"~{}'.format,
    st.lists(st.sampled_from(WORDS[:4]), max_size=4).map(" ".join),
    st.integers(1, 4),
)
FIELDS = st.sampled_from(["", "", "", "title:", "text:", "keywords:", "tags:", "-"])
LEAVES = st.builds("{}{}".format, FIELDS, st.sampled_from(PIECES) | PHRASES) | st.builds(
    "size:{}{}".format, st.sampled_from(["", ">", ">=", "<", "<="]), st.integers(-6, 6)
)
OPERATORS = st.sampled_from(["", "OR", "AND NOT", "OR NOT", "ANDMAYBE", "REQUIRE"])
QUERIES = st.recursive(
    LEAVES, lambda inner: st.builds("({} {} {})".format, inner, OPERATORS, inner), max_leaves=4
)


def documents():
    chance = random.Random(0)

    def words(most):
        return " ".join(chance.choices(WORDS, [6] * 4 + [1] * 11, k=chance.randrange(most)))

    for number in range(150):
        fields = {"tags": [words(4), words(4)], "size": chance.randrange(-10, 10) / 2}
        yield {
            "id": str(number),
            "title": words(4),
            "text": words(20),
            "keywords": words(3),
        } | fields
    yield {"id": "long", "text": " ".join(f"w{number}" for number in range(70_000)) + " needle"}
    yield from planted_topics(each=15)
    yield from ({**document, "id": f"zh{document['id']}"} for document in planted_topics("zh"))


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    with (
        new_locations() as named,
        searchclust.open(tmp_path_factory.mktemp("index"), create=True) as folder,
        searchclust.open(named(), create=True, backend_options={"shards": 3}) as server,
    ):
        for index in folder, server:
            index.add(documents())
        assert {"en", "de", "zh"} <= server.info()["languages"].keys()
        yield folder, server


def outcome(index, query):
    try:
        return {hit.id for hit in index.find(f"{query} -id:long", hits=500, match="all").hits}
    except QueryError as error:
        return str(error)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(QUERIES)
def test_any_query_matches_the_same_documents(both, query):
    folder, server = both
    assert outcome(server, query) == outcome(folder, query)


@pytest.mark.parametrize("query", ["label:*", "面包", "needle", "otter"])
def test_the_same_hits_get_the_same_folders_snippets_and_facets(both, query):
    def seen(index):
        result = index.search(query, hits="all")
        folders = {folder.label: {hit.id for hit in folder.hits} for folder in result.folders}
        return folders, {hit.id: (hit.snippet, hit.marks) for hit in result.hits}

    folder, server = both
    assert seen(server) == seen(folder) != ({}, {})
    for field in "size", "label":
        assert folder.find(query).facet(field, most=5) == server.find(query).facet(field, most=5)


def test_the_same_model_is_learned(both):
    ours, theirs = (vars(index.store.snapshot().collection) for index in both)
    assert ours.keys() == theirs.keys()
    for name in ours:
        np.testing.assert_allclose(ours[name], theirs[name], atol=1e-4, err_msg=name)


def test_a_name_is_mended_in_its_own_field(both):
    assert [index.find("tags:rivr").suggestion for index in both] == ["tags:river"] * 2


def test_the_limits_of_the_server_are_named(both):
    with pytest.raises(LimitError, match="at most 2 edits"):
        both[1].find("otter~3")
    with pytest.raises(LimitError, match=r"over a limit.*1024"):
        both[1].find(" OR ".join(f"w{number}" for number in range(290)))


def test_a_pasted_paragraph_stays_within_those_limits(both):
    paragraph = " ".join(f"w{number}" for number in range(390))
    for index in both:
        assert [(hit.id, hit.exact) for hit in index.find(paragraph).hits] == [("long", True)]
        assert [(hit.id, hit.exact) for hit in index.find(f"{paragraph} w").hits] == [
            ("long", False)
        ]


def test_hits_go_past_the_result_window(named):
    with searchclust.open(named(), create=True) as index:
        index.add({"id": str(n), "text": "otter" + " river" * (n % 3)} for n in range(10_300))
        hits = index.find("otter", hits="all").hits
        assert len({hit.id for hit in hits}) == 10_300 == len(list(index))
        assert [h.id for h in index.find("otter", hits=2500).hits] == [h.id for h in hits[:2500]]
    assert call("GET", f"{named()}/_stats")["_all"]["total"]["search"]["open_contexts"] == 0
