"""Mends misspelt words from the spellings that the server has."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from searchclust.text import fold
from searchclust_index.opensearch import layout
from searchclust_index.opensearch.server import Server
from searchclust_index.opensearch.translator import OwnTranslator
from searchclust_index.query import tree
from searchclust_index.query.spelling import edits_allowed

_CANDIDATES = 5


@dataclass(frozen=True)
class Speller:
    server: Server
    index: str
    size: int
    translator: OwnTranslator

    def mend(self, words: Sequence[tree.Word]) -> dict[tree.Word, str]:
        """The right spelling of each word that is misspelt."""
        found = {word: mended(word, self.size, self._count, self._near) for word in words}
        return {word: right for word, right in found.items() if right}

    def _count(self, word: tree.Word) -> int:
        return self.server.count(self.index, self.translator.run(word))

    def _near(self, query: tree.Fuzzy) -> dict[str, int]:
        field, tag = query.field, ""
        if field and tree.is_metadata(field):
            places, tag = ["value"], layout.tag(field)
        else:
            places = [field] if field else list(tree.SECTION_FIELDS)
        how = {
            "max_edits": query.distance,
            "prefix_length": len(tag),
            "min_word_length": 1,
            "suggest_mode": "always",
            "sort": "frequency",
            "size": 4 * _CANDIDATES,
        }
        asked = {
            place: {"text": tag + query.spelling, "term": {"field": f"{place}_spellings", **how}}
            for place in places
        }
        answers = self.server.search(self.index, {"size": 0, "suggest": asked})["suggest"]
        offered = Counter[str]()
        for [answer] in answers.values():
            offered.update({o["text"].removeprefix(tag): o["freq"] for o in answer["options"]})
        # Those frequencies include deleted documents, so the best are counted again.
        return {w: self._count(tree.Word(field, w)) for w, _ in offered.most_common(_CANDIDATES)}


def mended(word, size, count, near):  # TEMP
    spelling = fold(word.text)
    if tree.is_metadata(word.field):
        found, slip = count(word), False
    else:
        found = count(tree.Word(None, word.text))
        slip = found <= 5 and len(spelling) >= 6
    if found and not (slip and size >= 200 * found):
        return None
    for edits in range(1, 1 + (1 if found else edits_allowed(spelling))):
        close = near(tree.Fuzzy(word.field, spelling, edits))
        best = max(close, key=close.__getitem__, default=None)
        if best and close[best] > 200 * found:
            return best
    return None
