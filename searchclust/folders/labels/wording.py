"""How well a phrase reads as a name, whichever folder it would name."""

import re
from collections.abc import Sequence

import numpy as np

from searchclust.arrays import Array
from searchclust.features import Phrases, Role, Tokens
from searchclust.text import Kind, is_unspaced
from searchclust.text.chinese import part_of_speech

_BY_LENGTH = np.array([0, 1, 1.55, 1.7, 1.6], np.float32)
_GENERIC_WORD = 0.9
_ALL_GENERIC = 0.3
_SMALL_WORD = 0.7  # for each stop word or number
_PREFERRED = 8.0
_UNFINISHED, _UNSTARTED = 0.55, 0.8
_FRAGMENT = 0.15
_IN_TITLE = 1.4

_NOT_A_NOUN = re.compile(r"[A-Za-z]{2}(?:[^e]ed|[^bpim]ly|ous|ful|[^tc]able|ible|izes?|ifies)$")
_CODE = re.compile(r"\w\.[a-z]{2,3}\b|[a-z]\d+[a-z]+\d|\d{5}|[/@]")
# By jieba's tags: nouns, verbal nouns, abbreviations, set phrases, unknown words; then the rest.
_TAGS = {"n": 1.0, "vn": 1.0, "j": 1.0, "l": 0.9, "x": 0.9, "v": 0.55, "i": 0.6, "b": 0.6}
_OTHER_TAG = 0.3


def shapes(phrases: Phrases) -> Array:
    """A factor for each phrase, from its words and from what stands around it."""
    if not len(phrases):
        return np.zeros(0, np.float32)
    # Each term's traits are counters packed into one number, so that one sum counts them all.
    counts = np.append(_traits(phrases.tokens), 0).take(phrases.terms.T).sum(axis=0)
    words, telling, generic, boilerplate, preferred = (counts >> 3 * n & 7 for n in range(5))
    factors = _BY_LENGTH[words] * _GENERIC_WORD**generic * _SMALL_WORD ** (phrases.lengths - words)
    factors *= np.where(telling, 1, _ALL_GENERIC * ((boilerplate == 0) & (words > 1)))
    factors *= np.where(preferred == phrases.lengths, _PREFERRED, 1)
    return np.asarray(factors * _completeness(phrases), np.float32)


def _traits(tokens: Tokens) -> Array:
    content = tokens.roles == Role.CONTENT
    generic, word = content & tokens.generic, tokens.roles <= Role.QUERY
    traits = word, content & ~generic, generic, tokens.boilerplate, tokens.preferred
    packed: Array = 8 ** np.arange(len(traits)) @ np.array(traits)
    return packed


def _completeness(phrases: Phrases) -> Array:
    """A name ends where a noun phrase does, and is more than a piece of "COVID-19"."""
    tokens, starts = phrases.tokens, phrases.starts
    sizes = phrases.bounds[1:] - phrases.bounds[:-1]
    ends = starts + phrases.lengths.repeat(sizes)
    roles, tight = tokens.roles.take(tokens.terms), tokens.gaps == Kind.TIGHT
    joined = (roles <= Role.QUERY) & ~tokens.starts_clause
    as_next = 1 - joined * np.float32(1 - _UNFINISHED)
    as_next[tight & (roles != Role.STOP)] = _FRAGMENT  # "Rice's" ends well enough
    as_first = 1 + tokens.in_title * np.float32(_IN_TITLE - 1)
    as_first[1:] *= 1 - (joined[1:] & (roles[:-1] == Role.CONTENT)) * np.float32(1 - _UNSTARTED)
    as_first[tight] = _FRAGMENT
    worth = as_first.take(starts) * as_next.take(ends)
    mean: Array = np.add.reduceat(worth, phrases.bounds[:-1]) / sizes
    return mean


def wording(pieces: Sequence[str]) -> float:
    """At most 1, for words and gaps in turn: names are nouns, not verbs, codes or characters."""
    text, words = "".join(pieces), pieces[::2]
    if _CODE.search(text):
        return 0.3
    if is_unspaced(text):
        return 0.25 if len(text) == 1 else _chinese(words)
    if len(words) > 2 and words[1].lower() in ("a", "an", "the"):  # "Return a Window"
        return 0.3
    if len(text) < 3 and not text.isupper():
        return 0.4
    return 0.4 if _NOT_A_NOUN.search(text) else 1.0


def _chinese(words: Sequence[str]) -> float:
    """Chinese has no inflection or spaces to show where a name ends, so each word must fit."""
    *modifiers, head = worth = [_tag_worth(word) if is_unspaced(word) else 1.0 for word in words]
    if not modifiers:
        return head
    stray = any(len(word) == 1 and fit < 1 for word, fit in zip(words, worth, strict=True))
    return float(head**0.5 * min(modifiers) ** 0.3 * 0.6 ** (stray + len(words) - 2))


def _tag_worth(word: str) -> float:
    tag = part_of_speech(word)
    return _TAGS.get(tag) or _TAGS.get(tag[0], _OTHER_TAG)
