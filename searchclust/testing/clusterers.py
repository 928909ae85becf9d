"""The check that every clusterer should pass."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import issparse

from searchclust.errors import PluginError
from searchclust.evaluate import ari
from searchclust.features import Features
from searchclust.folders.method import Method
from searchclust.folders.pipeline import cluster
from searchclust.plugin import Clusterer, Group
from searchclust.testing.conformance import run_trials
from searchclust.testing.inputs import awkward_inputs, unlabelled_topics
from searchclust.testing.planted import planted_topics

_RUNS = 3  # on each input, to show up randomness that is not seeded


def check_clusterer(
    clusterer: Clusterer | str,
    *,
    options: Mapping[str, Any] | None = None,
    least_ari: float = 0.3,
) -> None:
    """Raise a `ConformanceError` that lists each way in which a clusterer misbehaves.

    On tiny, empty, duplicate, unrelated and Chinese input it must return valid groups, the same
    on every run, with no numerical warning and no change to the features. On four planted
    topics its folders must reach an adjusted Rand index of `least_ari`.
    """
    chosen = Method.choose(clusterer, options=options).clusterer
    trials = {
        name: partial(_folders, chosen, options, texts) for name, texts in awkward_inputs().items()
    }
    planted = partial(_finds_planted_topics, chosen, options, least_ari)
    run_trials(chosen.name, {**trials, "planted topics": planted})


def _finds_planted_topics(
    clusterer: Clusterer, options: Mapping[str, Any] | None, least_ari: float
) -> None:
    labels = [document["label"] for document in planted_topics()]
    classes = [[n for n, other in enumerate(labels) if other == label] for label in set(labels)]
    if (index := ari(classes, _folders(clusterer, options, unlabelled_topics("en")))) < least_ari:
        raise PluginError(f"the ARI is {index:.2f}, below {least_ari}.")


def _folders(
    clusterer: Clusterer, options: Mapping[str, Any] | None, texts: Sequence[Mapping[str, str]]
) -> list[list[int]]:
    """Each folder's positions in `texts`, with the clusterer watched as the core calls it."""

    def watched(features: Features, checked: Any) -> list[Group]:
        method, rows = Method(clusterer, checked), np.arange(features.size)
        given = [features.subset(rows) for _ in range(_RUNS)]
        with warnings.catch_warnings():
            warnings.simplefilter("error", RuntimeWarning)
            runs = [method.run(copy) for copy in given]
        if any(_outline(run) != _outline(runs[0]) for run in runs):
            raise PluginError("it gives different groups for the same input; seed its randomness.")
        _require_unchanged(given[0], features.subset(rows))
        if np.shape(method.space(given[0]))[:1] != (features.size,):
            raise PluginError("its space must have a row for each hit.")
        return runs[0]

    result = cluster(texts, algorithm=replace(clusterer, cluster=watched), options=options)
    return [[hit.rank for hit in folder.hits] for folder in result.folders]


def _outline(groups: Sequence[Group]) -> list[Any]:
    return [(np.asarray(g.members).tolist(), g.label, _outline(g.children)) for g in groups]


def _require_unchanged(used: Features, fresh: Features) -> None:
    for name, value in vars(used).items():  # holds whatever the clusterer had computed
        if isinstance(value, np.ndarray) or issparse(value):
            now, before = (v.toarray() if issparse(v) else v for v in (value, getattr(fresh, name)))
            if now.shape != before.shape or not np.allclose(now, before, atol=1e-5):
                raise PluginError(f"it changes features.{name}; work on a copy.")
