"""What holds for every algorithm of the papers, beyond `check_clusterer`."""

import pytest

import searchclust
from searchclust.errors import OptionError
from searchclust.evaluate import best_match
from searchclust.folders.method import Method
from searchclust.options import options_schema
from searchclust.testing import check_clusterer, planted_topics

NAMES = ["ahc", "dbscan", "htbc", "kmeans", "lingo", "lsa-fcm", "lsi", "som", "stc", "tca", "wmd"]
pytestmark = [pytest.mark.parametrize("name", NAMES), pytest.mark.filterwarnings("error")]


def agreement(hits, result):
    classes = [{h["id"] for h in hits if h["label"] == name} for name in {h["label"] for h in hits}]
    return best_match(classes, [{hit.id for hit in folder.hits} for folder in result.folders]).f


@pytest.mark.parametrize("refine", [None, "reorganize"])
@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_planted_topic_is_a_folder(name, language, refine):
    hits = planted_topics(language)
    assert agreement(hits, searchclust.cluster(hits, algorithm=name, refine=refine)) > 0.9


def test_twelve_hits_on_three_topics_make_three_folders(name):
    hits = [hit for hit in planted_topics(each=4) if hit["label"] != "banking"]
    result = searchclust.cluster(hits, algorithm=name)
    assert len(result.folders) == 3
    assert agreement(hits, result) > 0.9


@pytest.mark.parametrize("k", [3, 4, 6])
def test_k_sets_the_number_of_folders(name, k):
    """There are four topics, so an algorithm that ignores k fails with 3."""
    found = len(searchclust.cluster(planted_topics(), algorithm=name, options={"k": k}).folders)
    # htbc merges topics that overlap, so it cannot be made to split one.
    assert found == (min(k, 4) if name == "htbc" else k)


def test_texts_with_nothing_in_common_but_the_query_make_no_folders_of_it(name):
    hits = [f"jaguar {number}" for number in range(100, 110)]
    assert searchclust.cluster(hits, "jaguar", algorithm=name).folders == []


def bounds(name):
    for option, schema in options_schema(Method.choose(name).clusterer.options).items():
        kind = schema.get("anyOf", [schema])[0]
        if kind.get("type") in {"integer", "number"}:
            low = kind["minimum"] if "minimum" in kind else kind["exclusiveMinimum"] + 1e-3
            high = kind["maximum"] if "maximum" in kind else kind["exclusiveMaximum"] - 1e-3
            yield option, low, high


def test_every_option_works_at_its_bounds_and_is_refused_past_them(name):
    hits = planted_topics(each=3)
    for option, low, high in bounds(name):
        for value in (low, high):
            result = searchclust.cluster(hits, algorithm=name, options={option: value})
            assert len(result.hits) == len(hits)
        with pytest.raises(OptionError, match=option):
            searchclust.cluster(hits, algorithm=name, options={option: high + 1})


def test_it_conforms_when_more_folders_are_asked_for_than_there_are_hits(name):
    check_clusterer(name, options={"k": 20}, least_ari=0.1)
