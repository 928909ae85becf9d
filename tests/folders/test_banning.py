import numpy as np

from searchclust import Clusterer, Group, cluster
from tests.samples import CARS, CATS, JAGUARS, TEAMS, outline


def touchy(features, _):
    """Finds the three topics, but merges the first two if the third's phrase is missing."""
    topics = features.ranks // 4
    if "football" not in features.terms:
        topics = np.maximum(topics, 1)
    return [Group(np.flatnonzero(topics == topic)) for topic in np.unique(topics)]


def folders(**choices):
    result = cluster(JAGUARS, "jaguar", algorithm=Clusterer("touchy", touchy), **choices)
    return {frozenset(texts): label for label, texts in outline(result)}


def test_a_ban_leaves_the_folders_that_it_does_not_concern():
    before, after = folders(), folders(banned_labels=["Football Teams"])
    assert len(folders(stop_words=["football"])) == 2
    assert after.keys() == before.keys() and "Football" not in after[frozenset(TEAMS)]
    assert all(after[topic] == before[topic] for topic in map(frozenset, (CATS, CARS)))


def test_a_ban_that_fits_nothing_changes_nothing():
    assert folders(banned_labels=["violin", "", "…"]) == folders()
