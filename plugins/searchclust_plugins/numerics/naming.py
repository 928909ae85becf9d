"""Labels for the algorithms that name folders by their own terms."""

import numpy as np

from searchclust import Features
from searchclust.arrays import Array
from searchclust.features import Role, Tokens
from searchclust.text import Kind, stop_words

_CANDIDATES = 4  # the best terms that are tried for a label
_WEAK = 0.1  # a term with less than this share of the best score is not used
# The worth of a term by its number of characters.
_BY_CHARACTERS = np.array([1, 0.4, 0.78, 1], np.float32)  # 0 stands for a script with spaces


def worth_alone(tokens: Tokens, terms: Array) -> Array:
    """At most 1: how well each of these terms names a folder with no other word beside it.

    In Chinese one character is seldom a whole name, and two are often a broad one.
    """
    forms, rows = tokens.corpus.forms, tokens.forms[terms]
    characters = forms["size"][rows] * (forms["kind"][rows] == Kind.UNSPACED)
    worth: Array = _BY_CHARACTERS.take(characters, mode="clip")
    return worth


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
    scores = scores * worth_alone(features.tokens, np.arange(len(scores)))
    for term in np.argsort(-scores, kind="stable")[:_CANDIDATES].tolist():
        if len(texts) < 2 and term not in said and scores[term] > _WEAK * max(scores.max(), 0):
            text, used = usual_phrase(features, term, members)
            if not said & used and not _restates_query(features.tokens, text):
                texts.append(text)
                said |= used
    return ", ".join(texts) or None


def _restates_query(tokens: Tokens, text: str) -> bool:
    """The segmenter's dictionary has some words with a stop word stuck on, such as 对系统."""
    asked = (tokens.text(at, at + 1) for at in tokens.firsts[tokens.roles == Role.QUERY].tolist())
    return any(word in text and text.replace(word, "") in stop_words("zh") for word in asked)
