"""Which labels may be shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from searchclust.settings import Lexicon
from searchclust.text import Analyzer, fold, key, stem
from searchclust.text.stopwords import stop_words, weak_keys

_LONGEST = 200


@dataclass(frozen=True)
class LabelFilter:
    """Phrases from the hits have passed the lexicon already; a plugin's own text has not."""

    analyzer: Analyzer
    lexicon: Lexicon
    query: Sequence[str]
    reject: Callable[[str], bool] | None = None

    def allows(self, text: str) -> bool:
        return not (self.reject and self.reject(text))

    def mended(self, label: str) -> str:
        """A clusterer's label, less its parts that are banned, boilerplate or only the query."""
        parts = " ".join(label.split())[:_LONGEST].split(", ")
        return ", ".join(part for part in parts if self._tells(part) and self.allows(part))

    def _tells(self, text: str) -> bool:
        if any(
            fold(text) in map(fold, banned.split(", ")) for banned in self.lexicon.banned_labels
        ):
            return False
        words = [word for word in self.analyzer.words(text) if fold(word) not in stop_words("en")]
        rest = {key(stem(word)) for word in words} - {key(stem(word)) for word in self.query}
        if not rest:
            return bool(text) and not words
        boilerplate = rest.intersection(weak_keys("boilerplate").tolist())
        return not boilerplate or bool(
            (rest - boilerplate).difference(weak_keys("generic").tolist())
        )
