"""Lets each plain word also match its other spellings, its synonyms, and names and identifiers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from searchclust.backend import Snapshot
from searchclust.query import catalogue, tree
from searchclust.search.variants import other_spellings, synonym_key, synonym_table

Text = tree.Word | tree.Phrase
_LONGEST_SYNONYM = 8  # words


@dataclass(frozen=True)
class PlainWord:
    """A word as it was typed, or words joined as in "COVID-19", and what else stands for it."""

    leaf: Text
    words: list[str]
    spellings: tuple[str, ...]  # other ones
    in_catalogue: tuple[tree.Word, ...]  # as a name, a file's name or an identifier
    catalogue_holders: int

    @property
    def query(self) -> tree.Query:
        spellings = (tree.Word(None, spelling) for spelling in self.spellings)
        return tree.any_of(self.leaf, *spellings, *self.in_catalogue)


@dataclass(frozen=True)
class Part:
    """One plain word, or several that together are an entry of a set of synonyms."""

    plain: Sequence[PlainWord]
    synonyms: Sequence[str]

    @property
    def query(self) -> tree.Query:
        synonyms = (tree.Phrase(None, synonym) for synonym in self.synonyms)
        return tree.any_of(tree.all_of(*(each.query for each in self.plain)), *synonyms)


def widen(leaves: Sequence[Text], snapshot: Snapshot) -> list[Part]:
    """Only what some document has is added, so most queries stay as small as they were typed."""
    spellings = {leaf: other_spellings(leaf.text) for leaf in leaves}
    places = {leaf: _in_catalogue(leaf, snapshot.fields) for leaf in leaves}
    asked = [
        *(tree.Word(None, other) for others in spellings.values() for other in others),
        *(tree.any_of(*own) for own in places.values() if own),
    ]
    counts = dict(zip(asked, snapshot.count(asked), strict=True))
    plain = []
    for leaf in leaves:
        others = tuple(other for other in spellings[leaf] if counts[tree.Word(None, other)])
        holders = counts.get(tree.any_of(*places[leaf]), 0)
        words = words_of(leaf, snapshot)
        plain.append(PlainWord(leaf, words, others, places[leaf] if holders else (), holders))
    return list(_with_synonyms(plain, snapshot))


def words_of(leaf: tree.Query, snapshot: Snapshot) -> list[str]:
    if isinstance(leaf, tree.Phrase):
        return snapshot.analyzer.words(leaf.text)
    return [leaf.text] if isinstance(leaf, tree.Word) else []


def _in_catalogue(leaf: Text, fields: Sequence[str]) -> tuple[tree.Word, ...]:
    places = [tree.Word(field, leaf.text) for field in catalogue.plainly_found(tuple(fields))]
    if isbn := catalogue.isbn_word(leaf.text):
        places += [tree.Word(field, isbn) for field in fields if catalogue.holds_isbns(field)]
    if isinstance(leaf, tree.Phrase):  # a lone word or number would too often be an id by chance
        places.append(tree.Word(tree.ID, leaf.text))
    return tuple(places)


def _with_synonyms(plain: Sequence[PlainWord], snapshot: Snapshot) -> Iterator[Part]:
    """Takes the longest run of words that is an entry, or else one word."""
    table, start = synonym_table(snapshot.settings.synonyms, snapshot.analyzer), 0
    while start < len(plain):
        part = Part(plain[start : start + 1], ())
        for size in range(1, _LONGEST_SYNONYM + 1) if table else ():
            run = plain[start : start + size]
            if others := table.get(synonym_key([word for each in run for word in each.words])):
                part = Part(run, others)
        yield part
        start += len(part.plain)
