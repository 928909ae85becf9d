"""What a query asks: which documents match it exactly, and which words make one relevant."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from typing import TypeGuard

import numpy as np

from searchclust.arrays import among
from searchclust.backend import Snapshot
from searchclust.query import catalogue, parse, tree
from searchclust.search.variants import is_whole_entry
from searchclust.search.widening import PlainWord, Text, widen, words_of
from searchclust.text import fold, key, stem, stop_words
from searchclust.text.normalize import character_runs
from searchclust.text.stopwords import weak_keys

_GENERIC = 0.5  # the weight of a word that fits any topic, such as "new" or "paper"
# So do initials, and the words with which people ask a librarian for something.
_SAYS_LITTLE = re.compile(r"(?i)[a-z]|interested|literature|publications")
_SYNONYM = 0.8  # the weight of a synonym's words together, beside the typed word's 1
_MOST_WORDS = 48  # of a pasted paragraph, only so many of the most telling words rank
_MOST_RUNS = 96  # likewise, runs of characters
_BATCH = 30  # plain words
_MOST_COPIES = 1000  # documents that hold a whole batch of them
_PROSE = 7  # from so many plain words on, a query is taken for a sentence
_MAIN_LANGUAGE = 0.2  # the share of the documents from which a language's stop words apply


@dataclass(frozen=True)
class QueryWord:
    """A word that relevance is judged by."""

    text: str
    spellings: tuple[str, ...]  # the text, then its other spellings
    share: float  # how much it says: less for a generic word or a synonym, more if it is repeated
    weight: float  # that share of its idf
    holders: int  # how many documents hold it, in their text or catalogue fields
    in_catalogue: tuple[tree.Word, ...] = ()  # the names or identifiers that it is, or is part of
    is_synonym: bool = False  # it was not typed
    has_vector: bool = False  # one that can be trusted to find words of like meaning


@dataclass(frozen=True)
class Question:
    """`exact` matches what holds every word. Near matches must still meet the `constraints`.

    With no `words`, the query says itself how to rank: by boosts or patterns, or not at all.
    """

    text: str
    exact: tree.Query
    constraints: tuple[tree.Query, ...] = ()
    plain: tuple[tree.Query, ...] = ()  # the parts of `exact` that a near match may lack
    marked: tuple[str, ...] = ()  # the words to mark in snippets, and to keep out of labels
    words: tuple[QueryWord, ...] = ()
    runs: tuple[tree.Clue, ...] = ()  # of characters, in scripts without spaces
    weight_of_all_runs: float = 0  # with those that no document has

    @property
    def typed(self) -> list[QueryWord]:
        return [word for word in self.words if not word.is_synonym]

    @property
    def is_one_word(self) -> bool:
        """One word in one spelling, which has no synonym."""
        return len(self.words) == len(self.words[0].spellings) == 1

    def words_to_mark(self, more: Sequence[str] = ()) -> list[str]:
        # Text that is not cut into words seldom holds one of the query's runs whole.
        runs = [run.text for run in self.runs if len(run.text) > 2]
        return list(dict.fromkeys([*self.marked, *more, *runs]))

    def or_words(self, words: Sequence[str]) -> "Question":
        """With these words to find passages by, if it has none of its own."""
        equal = (QueryWord(word, (word,), 1, 1, 1) for word in _distinct(list(words)))
        return self if self.words else replace(self, words=tuple(equal))


def read_question(text: str, snapshot: Snapshot) -> Question:
    """Parse a query, widen its plain words, and weigh its words by the index's counts."""
    return _question(text, parse(text, snapshot.analyzer, snapshot.fields), snapshot)


def question_of_words(words: Sequence[str], snapshot: Snapshot) -> Question:
    """The same for words that were not typed, so that none of them is syntax."""
    return _question("", tree.all_of(*(tree.Word(None, word) for word in words)), snapshot)


def _question(text: str, parsed: tree.Query, snapshot: Snapshot) -> Question:
    required, optional = _conjuncts(parsed)
    parts = widen([leaf for leaf in required if _is_plain(leaf)], snapshot)
    constraints = [part for part in required if not _is_plain(part)]
    # Long words are the rarer ones, and once no document is left the rest need not be looked up.
    by_length = sorted(parts, key=lambda part: -len(part.plain[0].leaf.text))
    exact = tree.all_of(*constraints, *_holding_all([part.query for part in by_length], snapshot))
    # Nothing is nearly a DOI or an ISBN.
    identifiers = [part for part in parts if catalogue.is_identifier(part.plain[0].leaf.text)]
    constraints += [part.query for part in identifiers]
    constraints = _without_lost_quotations(constraints, len(parts), snapshot)

    typed = [word for leaf in tree.sought(parsed) for word in words_of(leaf, snapshot)]
    telling = _without_stop_words(typed, snapshot)
    plain = {word: each for part in parts for each in part.plain for word in each.words}
    synonyms = {
        word: _SYNONYM / len(words)
        for entry in (entry for part in parts for entry in part.synonyms)
        for words in [_without_stop_words(snapshot.analyzer.words(entry), snapshot)]
        for word in words
    }
    # A question's stop words are neither marked nor kept out of labels, but a phrase's are.
    marked = [word for word in typed if word in telling or word not in plain]
    marked += [*synonyms, *(other for each in plain.values() for other in each.spellings)]
    loose = [
        part.query
        for part in parts
        if part not in identifiers and any(w in telling for each in part.plain for w in each.words)
    ]
    question = Question(text, exact, tuple(constraints), tuple(loose), tuple(dict.fromkeys(marked)))
    # Beside several plain words, a pattern is mostly punctuation, as in "how does A* search work".
    if _sets_own_scores(parsed, patterns_do=len(loose) < 2):
        return replace(question, exact=tree.And((exact,), tuple(optional)))
    return _with_weights(question, telling, synonyms, plain, snapshot)


def _with_weights(
    question: Question,
    typed: list[str],
    synonyms: dict[str, float],
    plain: dict[str, PlainWord],
    snapshot: Snapshot,
) -> Question:
    """Add the words and the runs of characters, each weighed by how many documents hold it."""
    texts = _distinct([*typed, *synonyms])
    terms = [tree.Clue(t, also=plain[t].spellings if t in plain else ()) for t in texts]
    pieces = list(dict.fromkeys(run for word in typed for run in character_runs(word)))
    runs = [tree.Clue(run, "characters") for run in pieces[:_MOST_RUNS]]
    counts = dict(zip([*terms, *runs], snapshot.count([*terms, *runs]), strict=True))
    is_generic = among(np.array([key(stem(text)) for text in texts], "u8"), weak_keys("generic"))
    is_generic |= np.array([bool(_SAYS_LITTLE.fullmatch(text)) for text in texts], bool)
    repeats = Counter(map(stem, typed))
    is_foreign = not set(main_languages(snapshot)) <= {"en", "zh"}

    words = []
    for clue, generic in zip(terms, is_generic.tolist(), strict=True):
        own, is_synonym = plain.get(clue.text), clue.text not in typed
        holders = counts[clue] + (own.catalogue_holders if own else 0)
        share = synonyms[clue.text] if is_synonym else _GENERIC if generic else 1
        # A long query repeats the words that it is about.
        share *= math.sqrt(repeats[stem(clue.text)] or 1)
        weight, names = share * _idf(holders, snapshot.size), own.in_catalogue if own else ()
        # Any string gets a vector from its pieces. For English, that is a name or a slip.
        has_vector = is_whole_entry(clue.text) or not clue.text.isascii() or is_foreign
        spellings = (clue.text, *clue.also)
        words.append(
            QueryWord(clue.text, spellings, share, weight, holders, names, is_synonym, has_vector)
        )
    weights = {run: _idf(counts[run], snapshot.size) for run in runs}
    return replace(
        question,
        words=_most_telling(words),
        runs=tuple(replace(run, weight=weight) for run, weight in weights.items() if counts[run]),
        weight_of_all_runs=sum(weights.values()),
    )


def _holding_all(parts: list[tree.Query], snapshot: Snapshot) -> list[tree.Query]:
    """The parts or, for a paragraph, the ids of the few documents that match them all.

    A server allows a query only so many clauses, so the words are tried a batch at a time.
    """
    if len(parts) <= _BATCH:
        return parts
    first, *batches = (tree.all_of(*parts[n : n + _BATCH]) for n in range(0, len(parts), _BATCH))
    found = snapshot.search(first, _MOST_COPIES)
    if found.total > _MOST_COPIES:
        return parts
    ids = found.ids
    for batch in batches:
        ids = list(compress(ids, snapshot.which([batch], ids)[0]))
    return [tree.OneOf(tree.ID, tuple(ids))]


def _is_plain(query: tree.Query) -> TypeGuard[Text]:
    return isinstance(query, Text) and query.plain


def _without_lost_quotations(
    constraints: list[tree.Query], plain_words: int, snapshot: Snapshot
) -> list[tree.Query]:
    """Pasted prose may hold a quotation, a link or a DOI that no document has.

    That rules out exact matches, but no near ones.
    """
    quoted = list(filter(_is_quotation, constraints))
    if plain_words < _PROSE or not quoted or snapshot.count([tree.all_of(*quoted)])[0]:
        return constraints
    return [part for part in constraints if part not in quoted]


def _is_quotation(query: tree.Query) -> bool:
    """A phrase in the text, alone or as the first reading of a link or an identifier."""
    first, *others = query.alternatives if isinstance(query, tree.Or) else [query]
    in_fields = all(tree.is_metadata(getattr(other, "field", None)) for other in others)
    return isinstance(first, tree.Phrase) and first.field is None and in_fields


def _idf(holders: int, size: int) -> float:
    return math.log(1 + (max(size - holders, 0) + 0.5) / (holders + 0.5))


def _conjuncts(query: tree.Query) -> tuple[list[tree.Query], list[tree.Query]]:
    """The parts that must all match, and those that only add to the score."""
    if not isinstance(query, tree.And):
        return [query], []
    required, optional = [], list(query.optional)
    for inner, extra in map(_conjuncts, query.required):
        required += inner
        optional += extra
    return required, optional


def _sets_own_scores(query: tree.Query, *, patterns_do: bool) -> bool:
    """Whether a query has boosts, optional clauses or patterns, whose scores the backend gives."""
    inner = partial(_sets_own_scores, patterns_do=patterns_do)
    match query:
        case tree.And(required, optional):
            is_asked_for = (not tree.is_small(part) and not _is_plain(part) for part in optional)
            return any(map(inner, required)) or any(is_asked_for)
        case tree.Or(alternatives):
            return any(map(inner, alternatives))
        case tree.Pattern() | tree.Fuzzy() | tree.Range():
            return patterns_do and not tree.is_metadata(query.field)
    return isinstance(query, tree.Boost)


def main_languages(snapshot: Snapshot) -> list[str]:
    """Those that a good share of the documents are in."""
    least = _MAIN_LANGUAGE * snapshot.size
    return [code for code, documents in snapshot.languages.items() if documents >= least]


def _without_stop_words(words: list[str], snapshot: Snapshot) -> list[str]:
    """Unless there are no others. In capitals, as in "WHO", a word is no stop word."""
    lists = [stop_words(code) for code in {"en", "zh", *main_languages(snapshot)}]
    shouts = all(word.isupper() for word in words)
    kept = [
        word
        for word in words
        if (len(word) > 1 and word.isupper() and not shouts)
        or not any(fold(word) in listed for listed in lists)
    ]
    return kept or words


def _distinct(words: list[str]) -> list[str]:
    firsts: dict[str, str] = {}
    for word in words:
        firsts.setdefault(stem(word), word)
    return list(firsts.values())


def _most_telling(words: list[QueryWord]) -> tuple[QueryWord, ...]:
    """In their own order."""
    best = sorted(words, key=lambda word: (not word.holders, -word.weight))[:_MOST_WORDS]
    return tuple(word for word in words if word in best)
