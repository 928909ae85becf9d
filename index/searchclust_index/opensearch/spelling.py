"""Mends misspelt words from the spellings that the server has."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from searchclust.query import tree
from searchclust.query.spelling import mended
from searchclust_index.opensearch import layout
from searchclust_index.opensearch.server import Server
from searchclust_index.opensearch.translator import OwnTranslator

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
