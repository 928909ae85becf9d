"""What a result says about its own folders, and the Other of each level."""

import json

import pytest

from searchclust import Clusterer, Group, cluster
from searchclust.errors import NotFoundError
from searchclust.registry import installed
from searchclust.testing import planted_topics
from tests.samples import APPLES, CATS, JAGUARS


def kinds(result):
    return [note.kind for note in result.notes]


def test_plain_folders_need_no_note():
    assert cluster(JAGUARS, "jaguar").notes == []


def test_a_result_without_folders_says_why():
    nothing = Clusterer("nothing", lambda *_: [])
    assert kinds(cluster(CATS[:2])) == ["too_few_hits"]
    assert kinds(cluster(["the jaguar", "a jaguar", "jaguar!"], "jaguar")) == ["no_words"]
    assert kinds(cluster(JAGUARS, reject_label=lambda _: True)) == ["no_labels"]
    (note,) = cluster(JAGUARS, algorithm=nothing).notes
    assert note.kind == "no_groups" and "nothing found no hits" in note.message


def test_a_sampled_list_says_so():
    blend = installed().get("clusterers", "blend")
    few = Clusterer("few", blend.cluster, blend.options, max_hits=30)
    (note,) = json.loads(json.dumps(cluster(planted_topics(), algorithm=few).to_dict()))["notes"]
    assert (note["kind"], note["values"]) == ("sampled", {"sample": 30, "hits": 48})
    assert "30 of the 48" in note["message"]


def test_preferred_labels_that_fit_nothing_are_named():
    (note,) = cluster(JAGUARS, "jaguar", preferred_labels=["Rainforests", "tax {law}"]).notes
    assert note.values == {"labels": ["tax {law}"]} and "tax {law}" in note.message
    assert cluster(APPLES, "苹果", preferred_labels=["果园"]).notes == []


def test_the_hits_in_no_sub_folder_can_be_opened():
    def nested(features, _):
        rows = features.ranks.argsort()
        return [Group(rows[:10], children=[Group(rows[:4]), Group(rows[4:8])])]

    result = cluster(JAGUARS, "jaguar", algorithm=Clusterer("nested", nested))
    parent, other = result.folder(1), result.folder("1.other")
    assert other.hits == parent.other == result.hits[8:10]
    assert (other.id, other.label, other.strengths) == ("1.other", "Other", parent.strengths[8:])
    assert parent.to_dict()["other"] == ["8", "9"]
    assert result.folder("Other").hits == result.other == result.hits[10:]
    with pytest.raises(NotFoundError):
        result.folder("7.other")
