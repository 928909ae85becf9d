"""The check that every labeller should pass."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from searchclust.errors import PluginError
from searchclust.folders.pipeline import cluster
from searchclust.plugin import Labeller
from searchclust.registry import installed
from searchclust.testing.conformance import run_trials
from searchclust.testing.inputs import awkward_inputs, unlabelled_topics


def check_labeller(labeller: Labeller | str, *, options: Mapping[str, Any] | None = None) -> None:
    """Raise a `ConformanceError` that lists each way in which a labeller misbehaves.

    On tiny, empty, duplicate, unrelated and Chinese input it must return one label for each
    folder. On four planted topics the core must accept every label.
    """
    found: Labeller = (
        installed().get("labellers", labeller) if isinstance(labeller, str) else labeller
    )
    own = {f"{found.name}.{name}": value for name, value in (options or {}).items()}
    run = partial(_label, found, own)
    trials = {name: partial(run, texts) for name, texts in awkward_inputs().items()}
    planted = partial(run, unlabelled_topics("en"), must_be_accepted=True)
    run_trials(found.name, {**trials, "planted topics": planted})


def _label(
    labeller: Labeller,
    options: Mapping[str, Any],
    texts: Sequence[Mapping[str, str]],
    *,
    must_be_accepted: bool = False,
) -> None:
    """The core keeps its own labels when a labeller fails, and tells of it only in a note."""
    result = cluster(texts, labeller=labeller, options=options)
    result.to_dict()  # sub-folders are named only when they are read
    notes = {note.kind: note for note in result.notes}
    if "labeller_failed" in notes:
        raise PluginError(notes["labeller_failed"].message)
    if must_be_accepted and "labels_refused" in notes:
        raise PluginError("some labels are refused, as empty, too long, banned or repeated.")
