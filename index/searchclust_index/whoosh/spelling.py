"""Mends misspelt words from the spellings in live documents."""

from collections.abc import Sequence
from functools import partial

from searchclust.query import tree
from searchclust.query.spelling import mended
from searchclust_index.whoosh.lookup import Lookup

_CANDIDATES = 20


def mend(lookup: Lookup, words: Sequence[tree.Word]) -> dict[tree.Word, str]:
    """The right spelling of each word that is misspelt."""
    size, count, near = lookup.parts.size, partial(_count, lookup), partial(_spellings, lookup)
    return {word: right for word in words if (right := mended(word, size, count, near))}


def _spellings(lookup: Lookup, query: tree.Fuzzy) -> dict[str, int]:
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
