"""Which labels may be shown."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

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

    def unused_preferred(self, labels: Iterable[str]) -> list[str]:
        """The preferred labels that are no part of any of these labels."""
        unused = {self._stems(label): label for label in self.lexicon.preferred_labels}
        for label in labels if unused else ():
            used = self._stems(label)
            unused = {stems: text for stems, text in unused.items() if stems not in used}
        return list(unused.values())

    def _stems(self, text: str) -> str:
        """The same for any inflection, letter case or segmentation of a text."""
        stems = map(stem, self.analyzer.words(text))
        return "".join(each if is_unspaced(each) else f" {each} " for each in stems)

    def _tells(self, text: str) -> bool:
        """Whether a text says more than the query and boilerplate do, and is not banned."""
        words = self.analyzer.words(text)
        if tuple(map(stem, words)) in self._banned:
            return False
        terms = {key(stem(word)) for word in words if fold(word) not in stop_words("en")}
        rest = terms - self._asked
        if not rest:  # a plugin may name a group "The Who", but not by the query alone
            return bool(text) and not terms
        return rest.isdisjoint(_weak("boilerplate")) or bool(
            rest - _weak("boilerplate") - _weak("generic")
        )

    @cached_property
    def _banned(self) -> set[tuple[str, ...]]:
        listed = (*self.lexicon.banned_labels, *self.lexicon.stop_words)
        parts = (part for label in listed for part in label.split(", "))
        return {tuple(map(stem, self.analyzer.words(part))) for part in parts}

    @cached_property
    def _asked(self) -> set[int]:
        return {key(stem(word)) for word in self.query}


@cache
def _weak(kind: str) -> frozenset[int]:
    return frozenset(weak_keys(kind).tolist())
