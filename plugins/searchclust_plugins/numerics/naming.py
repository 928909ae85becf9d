"""Labels for the algorithms that name folders by their own terms."""

import numpy as np

from searchclust import Features
from searchclust.arrays import Array

_CANDIDATES = 4
_WEAK = 0.1  # beside the best score


def usual_phrase(features: Features, term: int, members: Array) -> tuple[str, set[int]]:
    """The longest phrase that most members use a term in, and that phrase's terms.

    "machine translation" names a folder where "machine" would not.
    """
    phrases = features.phrases
    around = np.flatnonzero((phrases.terms == term).any(axis=1))
    if not len(around):
        return features.terms[term], {term}
    uses = (phrases.counts[around].toarray()[:, members] > 0).sum(axis=1)
    usual = (uses > 1) & (2 * uses > uses.max())
    best = around[np.lexsort((uses, usual * phrases.lengths[around]))[-1]]
    return phrases.text(best), set(phrases.terms[best, : phrases.lengths[best]].tolist())


def label_of(features: Features, scores: Array, members: Array) -> str | None:
    """The one or two terms that score best, each in its usual phrase, with no word said twice."""
    texts, said = list[str](), set[int]()
    for term in np.argsort(-scores, kind="stable")[:_CANDIDATES].tolist():
        if len(texts) < 2 and term not in said and scores[term] > _WEAK * max(scores.max(), 0):
            text, used = usual_phrase(features, term, members)
            if not said & used:
                texts.append(text)
                said |= used
    return ", ".join(texts) or None
