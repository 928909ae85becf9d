"""Names each group with the phrase that best tells its hits from the others."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from searchclust.arrays import Array
from searchclust.features import Features


class Label(NamedTuple):
    text: str
    terms: Array


def label_groups(
    features: Features,
    membership: Array,
    given: Sequence[str | None],
    accept: Callable[[str], bool],
) -> list[Label | None]:
    phrases = features.phrases
    holds = phrases.counts.sign()
    inside = holds @ membership.T.astype(np.float32)
    scores = inside / (holds.sum(axis=1)[:, None] + membership.sum(axis=1))
    scores *= 1 + 0.1 * phrases.lengths[:, None]
    labels: list[Label | None] = []
    for group, text in enumerate(given):
        label = Label(text, np.zeros(0, int)) if text else None
        if not label and len(phrases):
            best = int(scores[:, group].argmax())
            scores[best] = 0
            label = Label(
                phrases.text(best),
                features.tokens.keys[phrases.terms[best, : phrases.lengths[best]]],
            )
        labels.append(label if label and accept(label.text) else None)
    return labels
