"""Groups that say nothing new give way to their parts."""

import numpy as np

from searchclust import Clusterer, Group, cluster
from searchclust.backend import Matches
from searchclust.folders.method import Method
from searchclust.folders.pipeline import group
from searchclust.integrations.documents import as_documents
from searchclust.registry import installed
from searchclust.settings import Grouping
from searchclust.testing import planted_topics
from searchclust.text import Analyzer


def topics_of(result):
    return sorted(sorted({hit.fields["label"] for hit in f.hits}) for f in result.folders)


def first_then_blend(documents, lumps):
    """Gives the `lumps` of ids for the whole list, and groups any part of it as usual."""
    blend = installed().get("clusterers", "blend")

    def run(features, options):
        if features.size < len(documents):
            return blend.cluster(features, options)
        ids = [document.id for document in features.documents]
        return [Group(np.flatnonzero(np.isin(ids, lump))) for lump in lumps]

    return Clusterer("lumps", run, blend.options)


def regrouped(documents, earlier, algorithm=None):
    listed, analyzer = list(as_documents(documents)), Analyzer()
    ids = [document.id for document in listed]
    matches = Matches(
        ids, [0] * len(ids), len(ids), listed, [], lambda: analyzer.excerpts(listed, [])
    )
    return group("", matches, Method.choose(algorithm), Grouping(), analyzer, earlier=earlier)


def test_a_folder_of_most_hits_gives_way_unless_it_is_a_sense_of_its_own():
    documents = [d | {"text": f"{d['text']} survey"} for d in planted_topics(each=30)]
    ids, topics = [d["id"] for d in documents], sorted({d["label"] for d in documents})
    like_the_rest = first_then_blend(documents, [[i for n, i in enumerate(ids) if n % 7]])
    assert topics_of(cluster(documents, "survey", algorithm=like_the_rest)) == [[t] for t in topics]
    own_sense = first_then_blend(documents, [[i for i in ids if topics[0] not in i]])
    assert topics_of(cluster(documents, "survey", algorithm=own_sense)) == [topics[1:]]


def test_regrouping_two_folders_gives_finer_ones():
    documents = planted_topics()
    topics = sorted({d["label"] for d in documents})
    two = [[d["id"] for d in documents if d["label"] in some] for some in (topics[:2], topics[2:])]
    for earlier in two, ():
        result = regrouped(documents, earlier, first_then_blend(documents, two))
        assert topics_of(result) == [[topic] for topic in topics] and not result.notes
    assert len(regrouped(documents, None, first_then_blend(documents, two)).folders) == 2


def test_regrouping_says_when_there_is_nothing_finer():
    documents = planted_topics()
    ids = [document["id"] for document in documents]

    def whole(features, _):
        return [Group(range(features.size))]

    result = regrouped(documents, [ids], Clusterer("whole", whole))
    assert [note.kind for note in result.notes] == ["nothing_finer"]


def test_only_the_most_copied_texts_become_folders():
    texts = [f"item{number}x" for number in range(60)]
    result = cluster(texts * 3 + texts[-1:], algorithm=Clusterer("nothing", lambda *_: []))
    assert len(result.folders) == 14 and len(result.folders[0].hits) == 4
