"""The spellings in live documents that are near a misspelt word."""

from searchclust.query import tree
from searchclust_index.whoosh.lookup import Lookup

_CANDIDATES = 20


def near_spellings(lookup: Lookup, query: tree.Fuzzy) -> dict[str, int]:
    """The words that a fuzzy one stands for, each with its count in the field."""
    rows = lookup.expand(query)
    if tree.is_metadata(query.field):
        words = sorted(
            {
                word
                for segment, own in rows.items()
                for word in segment.value_text.spellings.words.take(own).tolist()
            }
        )
    else:
        counts = lookup.commonest(rows, _CANDIDATES)
        if query.field is None:
            return counts
        words = list(counts)
    return {word: _count(lookup, tree.Word(query.field, word)) for word in words[:_CANDIDATES]}


def _count(lookup: Lookup, word: tree.Word) -> int:
    if word.field and tree.is_metadata(word.field):
        return len(lookup.in_metadata(word.field, word))
    return len(lookup.word(word.field, word.text)[0])
