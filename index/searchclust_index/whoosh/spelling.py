"""Mends misspelt words from the spellings in live documents."""

from collections.abc import Sequence

from searchclust.text import fold
from searchclust_index.query import tree
from searchclust_index.query.spelling import edits_allowed
from searchclust_index.whoosh.lookup import Lookup

# A large collection has the common slips too. A long word that is this rare, and one edit from a
# word that is this much commoner, is taken for one.
_RARE, _COMMONER, _LONG = 5, 200, 6
_CANDIDATES = 20


def mend(lookup: Lookup, words: Sequence[tree.Word]) -> dict[tree.Word, str]:
    """The right spelling of each word that is misspelt."""
    return {word: right for word in words if (right := _mended(lookup, word))}


def _mended(lookup: Lookup, word: tree.Word) -> str | None:
    spelling = fold(word.text)
    if tree.is_metadata(word.field):
        count, slip = _count(lookup, word), False
    else:
        count = _count(lookup, tree.Word(None, word.text))
        slip = count <= _RARE and len(spelling) >= _LONG
    if count and not (slip and lookup.parts.size >= _COMMONER * count):
        return None
    for edits in range(1, 1 + (1 if count else edits_allowed(spelling))):
        near = _spellings(lookup, tree.Fuzzy(word.field, spelling, edits))
        best = max(near, key=near.__getitem__, default=None)
        if best and near[best] > _COMMONER * count:
            return best
    return None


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
