"""Writes a query anew for "did you mean": with its slips mended, or as the title that it is."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import groupby

from searchclust.backend import Matches, Snapshot
from searchclust.query import catalogue, syntax, tree
from searchclust.search.question import Question, main_languages
from searchclust.search.variants import is_whole_entry, other_spellings
from searchclust.text import fold, is_unspaced, stop_words
from searchclust.text.forms import LETTER
from searchclust.text.normalize import HAN, simplify

Span = tuple[int, int]

_WORD = re.compile(f"{LETTER}+")
_INEXACT = re.compile(r"[*~]|\?\w")
_SHORTEST, _LONGEST = 3, 40
_MOST_WORDS = 32
# A large collection has the common slips too. A long word that is this rare, and one edit from a
# word that is this much commoner, is taken for one.
_RARE, _COMMONER, _LONG = 20, 200, 6
_SYNTAX = re.compile(rf"(?<!\S)-\S|[*~^]|\?\w|\w:\S|\b(?:{'|'.join(syntax.OPERATORS)})\b")
_LEAST_TITLE_WORDS = 3
_HAN_RUN = re.compile(f"[{HAN}]+")
_HAN_TERM = range(3, 9)  # characters; in a shorter term, any one changed gives another word
_HITS_TO_READ, _CHARACTERS_TO_READ = 50, 5000


def suggest(question: Question, snapshot: Snapshot, matches: Matches) -> str | None:
    """The query as it was probably meant, if that differs from what was typed."""
    text = question.text
    if title := _as_title(question, snapshot):
        return title
    changes = _field_names(text, snapshot.fields)
    if not changes:  # under a mistaken name, the words would be judged in the wrong field
        changes = _spellings(text, snapshot) | _chinese_terms(text, snapshot, matches)
    for (start, end), spelling in sorted(changes.items(), reverse=True):
        text = text[:start] + spelling + text[end:]
    return text if changes else None


def _as_title(question: Question, snapshot: Snapshot) -> str | None:
    """The query in quotes, if it is a title whose punctuation was read as syntax and missed it."""
    text = " ".join(syntax.plain(question.text).replace('"', " ").split())
    if not _SYNTAX.search(text) or len(snapshot.analyzer.words(text)) < _LEAST_TITLE_WORDS:
        return None
    missed = tree.And((tree.Phrase("title", text), tree.Not(question.exact)))
    return f'"{text}"' if snapshot.count([missed])[0] else None


def _field_names(text: str, fields: Collection[str]) -> dict[Span, str]:
    """The names before a colon that are one edit from a field's."""
    from editdistpy import damerau_osa

    changes, known = {}, syntax.searchable(fields)
    for found in syntax.FIELD_NAME.finditer(syntax.plain(text)):
        name = found["name"].lower()
        if not found["gap"] and len(name) > _SHORTEST and not syntax.resolve_field(name, known):
            for field in known:
                if 1 in (damerau_osa.distance(name + end, field.lower(), 1) for end in ("", "s")):
                    changes[found.span("name")] = field
    return changes


def _spellings(text: str, snapshot: Snapshot) -> dict[Span, str]:
    placed = dict(_words(text, snapshot.fields))
    words = list(dict.fromkeys(placed.values()))[:_MOST_WORDS]
    counts = snapshot.count([_wherever_found(word, snapshot) for word in words])
    right = {word: _mended(word, n, snapshot) for word, n in zip(words, counts, strict=True)}
    return {at: _cased(new, word.text) for at, word in placed.items() if (new := right.get(word))}


def _wherever_found(word: tree.Word, snapshot: Snapshot) -> tree.Query:
    """A word is no slip if it is anywhere in the text, or is someone's name."""
    if tree.is_metadata(word.field):
        return word
    fields = [None, *catalogue.plainly_found(tuple(snapshot.fields))]
    spellings = (tree.Word(None, other) for other in other_spellings(word.text))
    return tree.any_of(*(tree.Word(field, word.text) for field in fields), *spellings)


def _mended(word: tree.Word, holders: int, snapshot: Snapshot) -> str | None:
    """The right spelling of a word that so many documents hold, if it is misspelt."""
    spelling, in_text = fold(word.text), not tree.is_metadata(word.field)
    ordinary = in_text and len(spelling) >= _LONG and word.text[1:].islower()  # no name or acronym
    if holders and not (ordinary and holders <= min(_RARE, snapshot.size / _COMMONER)):
        return None
    # A real word that the index lacks is seldom two slips away from what was meant.
    is_word = is_whole_entry(spelling)
    if is_word and "en" not in main_languages(snapshot):  # then it is sought by its meaning
        return None
    for edits in (1,) if is_word or holders or len(spelling) < _LONG else (1, 2):
        counts = snapshot.near_spellings(tree.Fuzzy(word.field, spelling, edits))
        # Nor is it a slip for something that is no word, as "fast" would be for "ffast".
        likely = filter(is_whole_entry, counts) if is_word else counts
        best = max(likely, key=counts.__getitem__, default=None)
        if best and counts[best] > _COMMONER * holders:
            return best
    return None


def _chinese_terms(text: str, snapshot: Snapshot, matches: Matches) -> dict[Span, str]:
    """Terms that no document has, each with one that the near matches have and that differs by
    one character. An input method's slip is the wrong character for the right sound."""
    terms = dict(_suspect_terms(text, snapshot))
    counts = snapshot.count([tree.Phrase(None, term) for term in terms.values()])
    if not (unknown := [at for at, count in zip(terms, counts, strict=True) if not count]):
        return {}
    documents = matches.documents[:_HITS_TO_READ]
    read = simplify("\n".join(f"{d.title}\n{d.text[:_CHARACTERS_TO_READ]}" for d in documents))
    changes = {}
    for at in unknown:
        term = simplify(terms[at])
        patterns = (f"{term[:n]}[{HAN}]{term[n + 1 :]}" for n in range(len(term)))
        for other, _ in Counter(re.findall("|".join(patterns), read)).most_common(1):
            if len(snapshot.analyzer.words(other)) < len(snapshot.analyzer.words(term)):
                changes[at] = other
    return changes


def _suspect_terms(text: str, snapshot: Snapshot) -> Iterator[tuple[Span, str]]:
    """The stretches of Chinese between stop words that the segmenter could not keep whole."""
    for run in _HAN_RUN.finditer(text):
        start, words = run.start(), snapshot.analyzer.words(run[0])
        for is_stop, group in groupby(words, lambda word: fold(word) in stop_words("zh")):
            term = "".join(parts := list(group))
            if not is_stop and len(parts) > 1 and len(term) in _HAN_TERM:
                yield (start, start + len(term)), term
            start += len(term)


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
