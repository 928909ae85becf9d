import pytest

import searchclust
from searchclust import Labeller, Registry, hookimpl
from searchclust.errors import OptionError
from searchclust.folders.labels import Label
from searchclust.result import walk
from searchclust.testing import planted_topics

DOCUMENTS = planted_topics()
ORDINARY = [folder.label for folder in searchclust.cluster(DOCUMENTS).folders]


def labels(label, **choices):
    result = searchclust.cluster(DOCUMENTS, labeller=Labeller("mine", label), **choices)
    return [folder.label for folder in result.folders], [note.message for note in result.notes]


def test_a_plugin_is_chosen_by_name():
    class Plugin:
        @hookimpl
        def searchclust_labellers(self):
            return [Labeller("loud", lambda request, _: [text.upper() for text in request.given])]

    plugins = Registry()
    plugins.register(Plugin())
    result = searchclust.cluster(DOCUMENTS, labeller="loud", plugins=plugins)
    assert [folder.label for folder in result.folders] == [text.upper() for text in ORDINARY]
    assert [f.label for f in searchclust.cluster(DOCUMENTS, labeller="phrases").folders] == ORDINARY
    with pytest.raises(OptionError, match="no labeller 'loud'"):
        searchclust.cluster(DOCUMENTS, labeller="loud")


@pytest.mark.parametrize(
    ("label", "cause"),
    [
        (lambda *_: 1 / 0, "ZeroDivisionError"),
        (lambda *_: ["One"], "a list of 4 labels"),
        (lambda *_: [1, 2, 3, 4], "must be text"),
    ],
)
def test_a_faulty_labeller_leaves_the_ordinary_labels(label, cause):
    found, (note,) = labels(label)
    assert found == ORDINARY
    assert cause in note


def test_the_user_s_banned_and_preferred_labels_hold():
    new = ["Spam", "Other", None, Label("Fourth", "A line.")]
    found, (note,) = labels(lambda *_: new, banned_labels=["spam"])
    assert found == [*ORDINARY[:3], "Fourth"]
    assert "2 of the folders" in note
    preferred = ORDINARY[0].partition(", ")[0]
    found, _ = labels(lambda *_: ["Alpha", "Beta", "Gamma", "Delta"], preferred_labels=[preferred])
    assert [text for text in found if text not in ("Alpha", "Beta", "Gamma", "Delta")] == [
        preferred
    ]


def test_sub_folders_keep_their_hits_and_a_failure_among_them_is_noted():
    def label(request, _):
        assert not request.above
        return [f"New {text}" for text in request.given]

    choices = {"algorithm": "kmeans", "options": {"k": 2}}
    ordinary = searchclust.cluster(DOCUMENTS, **choices)
    result = searchclust.cluster(DOCUMENTS, labeller=Labeller("mine", label), **choices)
    assert [note["kind"] for note in result.to_dict()["notes"]] == ["labeller_failed"]
    hits = [[f.to_dict()["hits"] for f in walk(each.folders)] for each in (result, ordinary)]
    assert hits[0] == hits[1]
    assert len(hits[0]) > 2
