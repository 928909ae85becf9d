"""Which labels may be shown."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import msgspec

from searchclust.lazy import cached_property
from searchclust.settings import Lexicon
from searchclust.text import Analyzer, fold, is_unspaced, key, stem
from searchclust.text.stopwords import stop_words, weak_keys

_LONGEST = 200


@dataclass(frozen=True)
class LabelFilter:
    """Phrases from the hits have passed the lexicon already; other text has not."""

    analyzer: Analyzer
    lexicon: Lexicon
    query: Sequence[str]
    reject: Callable[[str], bool] | None = None

    def allows(self, text: str) -> bool:
        return not (self.reject and self.reject(text))

    def mended(self, label: str) -> str:
        """A label from elsewhere, less its parts that are banned, boilerplate or only the query."""
        parts = " ".join(label.split())[:_LONGEST].split(", ")
        return ", ".join(part for part in parts if self._tells(part) and self.allows(part))

    def bans(self, label: str) -> bool:
        """Whether a banned phrase is anywhere in a label."""
        stems = _stems(self.analyzer, label)
        return any(banned in stems for banned in self._banned_phrases)

    def without_bans(self) -> "LabelFilter":
        return replace(self, lexicon=msgspec.structs.replace(self.lexicon, banned_labels=()))

    def unused_preferred(self, labels: Iterable[str]) -> list[str]:
        """The preferred labels that are no part of any of these labels."""
        unused = {_stems(self.analyzer, label): label for label in self.lexicon.preferred_labels}
        for label in labels if unused else ():
            used = _stems(self.analyzer, label)
            unused = {stems: text for stems, text in unused.items() if stems not in used}
        return list(unused.values())

    def _tells(self, text: str) -> bool:
        """Whether a text says more than the query and boilerplate do, and is not banned."""
        words = self.analyzer.words(text)
        stems, stop = _stems(self.analyzer, text), self.lexicon.stop_words
        if stems in self._banned_phrases or stems in _stemmed_phrases(self.analyzer, stop):
            return False
        terms = {key(stem(word)) for word in words if fold(word) not in stop_words("en")}
        rest = terms - self._asked
        if not rest:  # a plugin may name a group "The Who", but not by the query alone
            return bool(text) and not terms
        return rest.isdisjoint(_weak("boilerplate")) or bool(
            rest - _weak("boilerplate") - _weak("generic")
        )

    @property
    def _banned_phrases(self) -> frozenset[str]:
        return _stemmed_phrases(self.analyzer, self.lexicon.banned_labels)

    @cached_property
    def _asked(self) -> set[int]:
        return {key(stem(word)) for word in self.query}


def _stems(analyzer: Analyzer, text: str) -> str:
    """The same for any inflection, letter case or segmentation. It contains a phrase's own."""
    stems = map(stem, analyzer.words(text))
    return "".join(each if is_unspaced(each) else f" {each} " for each in stems)


@lru_cache(maxsize=32)
def _stemmed_phrases(analyzer: Analyzer, labels: tuple[str, ...]) -> frozenset[str]:
    """The `_stems` of each phrase of these labels. A saved list may be long, so they are kept."""
    return frozenset(_stems(analyzer, part) for each in labels for part in each.split(", ")) - {""}


@cache
def _weak(kind: str) -> frozenset[int]:
    return frozenset(weak_keys(kind).tolist())
