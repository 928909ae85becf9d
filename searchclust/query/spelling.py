"""Finds the words of a query that may be misspelt, and writes it anew for "did you mean"."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from searchclust.query import syntax, tree
from searchclust.text import fold, is_unspaced
from searchclust.text.forms import LETTER

Mend = Callable[[Sequence[tree.Word]], Mapping[tree.Word, str]]
Span = tuple[int, int]

_WORD = re.compile(f"{LETTER}+")
_INEXACT = re.compile(r"[*~]|\?\w")
_SHORTEST, _LONGEST = 3, 40
_MOST_WORDS = 32
# A large collection has the common slips too. A long word that is this rare, and one edit from a
# word that is this much commoner, is taken for one.
_RARE, _COMMONER, _LONG = 20, 200, 6


def suggest(text: str, fields: Collection[str], mend: Mend) -> str | None:
    """The query with its misspelt words and field names replaced, if it has any.

    `mend` is given the words, and maps those that are misspelt to their right spelling.
    """
    from rapidfuzz.distance import OSA

    changes: dict[Span, str] = {}
    known = syntax.searchable(fields)
    for found in syntax.FIELD_NAME.finditer(syntax.plain(text)):
        name = found["name"].lower()
        if not found["gap"] and len(name) > _SHORTEST and not syntax.resolve_field(name, known):
            for field in known:
                if min(OSA.distance(name + end, field.lower()) for end in ("", "s")) == 1:
                    changes[found.span("name")] = field
    if not changes:  # under a mistaken name, the words would be judged in the wrong field
        words = dict(_words(text, fields))
        right = mend(list(dict.fromkeys(words.values()))[:_MOST_WORDS])
        changes = {at: _cased(right[w], w.text) for at, w in words.items() if w in right}
    for (start, end), spelling in sorted(changes.items(), reverse=True):
        text = text[:start] + spelling + text[end:]
    return text if changes else None


def mended(
    word: tree.Word,
    size: int,
    count: Callable[[tree.Word], int],
    near: Callable[[tree.Fuzzy], Mapping[str, int]],
) -> str | None:
    """The right spelling of a word, if it is misspelt in an index of `size` documents.

    `count` says how often a word matches; `near` gives a fuzzy word's spellings with their counts.
    """
    spelling, in_text = fold(word.text), not tree.is_metadata(word.field)
    own = count(tree.Word(None, word.text) if in_text else word)
    ordinary = in_text and len(spelling) >= _LONG and word.text[1:].islower()  # no name or acronym
    if own and not (ordinary and own <= min(_RARE, size / _COMMONER)):
        return None
    for edits in (1,) if own or len(spelling) < _LONG else (1, 2):
        counts = near(tree.Fuzzy(word.field, spelling, edits))
        best = max(counts, key=counts.__getitem__, default=None)
        if best and counts[best] > _COMMONER * own:
            return best
    return None


def _words(text: str, fields: Collection[str]) -> Iterator[tuple[Span, tree.Word]]:
    for node in syntax.leaves(syntax.read(text, fields)):
        kind, (field, unsure) = syntax.kind_of(node), node.fieldname or (None, None)
        if kind not in ("", "phrase") or field == tree.ID or unsure or _INEXACT.search(node.text):
            continue
        start = node.match.start("text") if kind else node.startchar
        for found in _WORD.finditer(node.text):
            word = found[0]
            if _SHORTEST <= len(word) <= _LONGEST and _is_spelt(word):
                yield (start + found.start(), start + found.end()), tree.Word(field, word)


def _is_spelt(word: str) -> bool:
    return not (is_unspaced(word) or re.search(r"[\d_]", word) or fold(word) in tree.SMALL_WORDS)


def _cased(spelling: str, typed: str) -> str:
    if typed.isupper() and spelling.upper() not in syntax.OPERATORS:
        return spelling.upper()
    return spelling.capitalize() if typed[0].isupper() else spelling
