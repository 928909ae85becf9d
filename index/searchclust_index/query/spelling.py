"""Finds the words of a query that may be misspelt, and writes it anew for "did you mean"."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from searchclust.text import fold, is_unspaced
from searchclust.text.forms import LETTER
from searchclust_index.query import syntax, tree

Mend = Callable[[Sequence[tree.Word]], Mapping[tree.Word, str]]
Span = tuple[int, int]

_WORD = re.compile(f"{LETTER}+")
_INEXACT = re.compile(r"[*~]|\?\w")
_SHORTEST, _LONGEST = 3, 40
_MOST_WORDS = 32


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
        mended = mend(list(dict.fromkeys(words.values()))[:_MOST_WORDS])
        changes = {at: _cased(mended[w], w.text) for at, w in words.items() if w in mended}
    for (start, end), spelling in sorted(changes.items(), reverse=True):
        text = text[:start] + spelling + text[end:]
    return text if changes else None


def edits_allowed(word: str) -> int:
    """How far a suggestion may be from a word."""
    return 1 if len(word) < 6 else 2


def _words(text: str, fields: Collection[str]) -> Iterator[tuple[Span, tree.Word]]:
    for node in syntax.leaves(syntax.read(text, fields)):
        kind, (field, unsure) = getattr(node, "kind", ""), node.fieldname or (None, None)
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
