from collections import Counter

import pytest

import searchclust
from searchclust.errors import NotFoundError
from searchclust.result import walk
from searchclust.testing import planted_topics


def outline(result):
    return [(f.id, f.label, [hit.id for hit in f.hits]) for f in walk(result.folders)]


@pytest.mark.parametrize(("language", "each"), [("en", 12), ("zh", 12), ("en", 130)])
def test_every_document_is_in_the_tree_once(open_index, language, each):
    index, documents = open_index(), [*planted_topics(language, each=each), {"id": "empty"}]
    index.add(documents)
    result = index.browse()
    top = [hit.id for hits in [*(f.hits for f in result.folders), result.other] for hit in hits]
    assert sorted(top) == sorted(document["id"] for document in documents)
    assert len(result.folders) == 4
    for folder in walk(result.folders):
        below = Counter(hit.id for child in folder.folders for hit in child.hits)
        assert below <= Counter(hit.id for hit in folder.hits)
        assert len({hit.fields["label"] for hit in folder.hits if hit.fields}) == 1
    described = result.to_dict()
    assert [hit["title"] for hit in described["hits"]] == [index.get(id_).title for id_ in top]
    assert [value["count"] for value in described["facets"]["label"]] == [each] * 4


@pytest.mark.parametrize("each", [12, 130])
def test_the_tree_ignores_the_order_of_adding(tmp_path, each):
    documents, outlines = planted_topics(each=each), []
    for order in (1, -1):
        with searchclust.open(tmp_path / str(order), create=True) as index:
            index.add(documents[::order])
            outlines.append(outline(index.browse()))
    assert outlines[0] == outlines[1] != []


@pytest.mark.parametrize("text", ["", "the same words"])
def test_many_equal_documents_stay_reachable(open_index, text):
    index = open_index()
    assert index.browse().to_dict()["hits"] == []
    index.add({"id": str(number), "text": text} for number in range(450))
    assert len(index.browse().hits) == 450


@pytest.mark.parametrize(("language", "each"), [("en", 12), ("zh", 12), ("en", 60)])
def test_similar_documents_share_the_topic(open_index, language, each):
    index = open_index()
    index.add([*planted_topics(language, each=each), {"id": "empty"}])
    hits = index.similar("baking-0", 5).hits
    assert [hit.fields["label"] for hit in hits if hit.id != "baking-0"] == ["baking"] * 5
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert index.similar("empty").hits == []
    with pytest.raises(NotFoundError, match="missing"):
        index.similar("missing")
