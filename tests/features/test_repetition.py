import pytest

import searchclust
from searchclust import Features
from searchclust.testing import planted_topics

LICENCE = (
    "Permission is granted to copy and redistribute this page in any medium, provided that the "
    "copyright notice and the warranty disclaimer are preserved on every copy that subscribers get."
)


def with_source(language, before="", after=""):
    """Every other hit of each planted topic comes from a source that adds these texts."""
    hits = sorted(planted_topics(language), key=lambda hit: hit["label"])
    for day, hit in enumerate(hits[::2]):
        hit["text"] = f"{before.format(day)}{hit['text']} {after}"
    return hits


def folders(hits, algorithm=None):
    result = searchclust.cluster(hits, algorithm=algorithm)
    return {frozenset(hit.id for hit in folder.hits) for folder in result.folders}


@pytest.mark.parametrize("algorithm", ["blend", "stc", "kmeans"])
def test_a_footer_makes_no_folder(algorithm):
    hits = with_source("en", after=LICENCE)
    topics = {hit["id"]: hit["label"] for hit in hits}
    found = folders(hits, algorithm)
    assert len(found) >= 4
    assert all(len({topics[id_] for id_ in folder}) == 1 for folder in found)


@pytest.mark.parametrize(
    ("language", "byline", "word"),
    [("en", "Harbour Gazette, {} May: ", "Gazette"), ("zh", "【海港晚报{}日电】", "晚报")],
)
def test_a_byline_is_left_out_whatever_its_date(language, byline, word):
    assert word not in Features.of(with_source(language, before=byline)).terms
    assert word in Features.of(with_source(language, before=byline)[:4]).terms


def test_a_subject_that_opens_several_texts_is_kept():
    rests = ["beavers build dams", "salmon swim upstream", "otters catch eels", "herons wade"]
    texts = [
        f"River wildlife: {rest} where river wildlife {n} thrives as river wildlife does"
        for n, rest in zip(["today", "again", "inland", "slowly"], rests, strict=True)
    ]
    features = Features.of(texts)
    assert features.counts.toarray()[:, features.terms.index("wildlife")].tolist() == [3] * 4


def test_texts_that_are_near_copies_keep_their_words():
    texts = [f"{LICENCE} Edition {name}." for name in ["alpha", "beta", "gamma", "delta", "omega"]]
    assert "warranty" in Features.of(texts).terms
