"""How well a phrase reads as a name, whichever folder it would name."""

import re

import numpy as np

from searchclust.arrays import Array
from searchclust.features import Phrases, Role
from searchclust.text import Kind, is_unspaced
from searchclust.text.chinese import part_of_speech

_BY_LENGTH = np.array([0, 1, 1.55, 1.7, 1.6])
_PREFERRED = 4.0
_NOT_A_NOUN = re.compile(r"\b[a-z]{2,}(?:[^e]ed|ly|ous|ful|able|ible|est|izes?|ifies)$")
_CODE = re.compile(r"\w\.[a-z]{2,3}\b|[a-z]\d+[a-z]+\d|\d{5}|[_/@]")
_TAGS = {"n": 1.0, "vn": 1.0, "j": 1.0, "l": 0.9, "x": 0.9, "v": 0.55, "i": 0.6, "b": 0.6}
_OTHER_TAG = 0.3


def shapes(phrases: Phrases, chosen: Array) -> Array:
    """A factor for each chosen phrase, from its words and from what stands around it."""
    tokens, terms, lengths = phrases.tokens, phrases.terms[chosen], phrases.lengths[chosen]
    present = terms >= 0
    roles = np.where(present, tokens.roles[terms], Role.BARRIER)
    content = roles == Role.CONTENT
    telling = (content & ~tokens.generic[terms]).sum(axis=1)
    words = (roles <= Role.QUERY).sum(axis=1)
    factors = _BY_LENGTH[words] * 0.8 ** (content.sum(axis=1) - telling)
    factors *= np.where(telling > 0, 1, 0.3 * ~(present & tokens.boilerplate[terms]).any(axis=1))
    factors *= 0.7 ** (lengths - words)
    factors *= np.where((tokens.preferred[terms] & present).any(axis=1), _PREFERRED / lengths**2, 1)
    return np.asarray(factors * _completeness(phrases)[chosen])


def _completeness(phrases: Phrases) -> Array:
    """A name ends where a noun phrase does, and is more than a piece of "COVID-19"."""
    tokens, starts = phrases.tokens, phrases.starts
    sizes = phrases.bounds[1:] - phrases.bounds[:-1]
    ends = starts + phrases.lengths.repeat(sizes)
    roles = tokens.roles.take(tokens.terms)
    tight = (tokens.gaps == Kind.TIGHT) & (roles != Role.STOP)  # "Rice's" ends well enough
    goes_on = (roles <= Role.QUERY) & ~tokens.starts_clause
    worth = np.where(goes_on, np.float32(0.6), np.float32(1)).take(ends)
    worth[tight.take(ends) | (tokens.gaps.take(starts) == Kind.TIGHT)] = 0.15
    worth *= np.where(tokens.in_title, np.float32(1.4), np.float32(1)).take(starts)
    mean: Array = np.add.reduceat(worth, phrases.bounds[:-1]) / sizes
    return mean


def wording(words: list[str], text: str) -> float:
    """A factor for a phrase as written: names are nouns, not verbs, codes or single characters."""
    if _CODE.search(text):
        return 0.4
    if not is_unspaced(words[-1]):
        return 0.45 if _NOT_A_NOUN.search(text) or len(text) < 3 else 1.0
    if len(text) == 1:
        return 0.25
    last = _tag_worth(words[-1])
    if len(words) == 1:
        return last
    lone = any(len(word) == 1 and is_unspaced(word) and _tag_worth(word) < 1 for word in words)
    return float(last**0.5) * (0.6 if lone else 1)


def _tag_worth(word: str) -> float:
    tag = part_of_speech(word)
    return _TAGS.get(tag) or _TAGS.get(tag[0], _OTHER_TAG)
