"""Weighs the evidence that two bibliographic records describe one paper.

Each comparison gives True if the records agree, False if they contradict each other, and None
if it shows nothing, as when one of them lacks the value.
"""

import re
import string
import unicodedata
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from searchclust.document import Document, has_only_notes
from searchclust.lazy import cached_property

Verdict = bool | None

_TELLING_TITLE_BYTES = 30
"""Shorter titles, such as "Editorial", recur, so they need more evidence."""
_SAME_TEXT, _OTHER_TEXT = 0.8, 0.5
"""Texts agree above the first share of word pairs in common, and differ below the second."""
_COMPARED_AUTHORS = 10
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, kana and Han
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+[+#]*")
_ACCENT = re.compile("[\u0300-\u036f]")
_TAG = re.compile(r"</?\w+>")
_PUNCTUATION = (string.punctuation + string.whitespace).encode()
_NEEDS_CARE = re.compile("[<&+#]")
_FULL_DATE = re.compile(r"(\d{4})\D(\d\d?)\D(\d\d?)|(\d\d?)\D(\d\d?)\D(\d{4})")
_NO_NAME = frozenset(["anonymous", "anon", "unknown", "et", "al", "jr", "佚", "名"])
# How databases that have only ASCII write O'Brien, Søren and Müller.
_PLAIN_LETTERS = str.maketrans("øłđıæ", "oldia", "'’")
_UMLAUT = re.compile(r"(?<=[aou])e(?=\w)")
_VENUE_FILLERS = frozenset(["the", "of", "and", "for", "on", "in", "proc", "proceedings"])


class Person(NamedTuple):
    """The full words of a name, and its initials. Databases put them in any order."""

    words: tuple[str, ...]
    initials: str


class Evidence:
    """What is compared of one record, worked out when it is first needed."""

    def __init__(self, record: Document) -> None:
        self.record = record
        self.title = title_key(record.title)
        self.doi = self.value("doi").lower()
        self.text = "" if has_only_notes(record) else record.text

    def value(self, field: str) -> str:
        return " ".join(self.record.values(field))

    def number(self, field: str) -> str:
        """The first number in a field, such as the first page of "12-19"."""
        found = re.search(r"[1-9]\d*", self.value(field))
        return found[0] if found else ""

    @cached_property
    def year(self) -> str:
        return self.number("year")

    @cached_property
    def day(self) -> list[int]:
        """The numbers of a full date."""
        found = _FULL_DATE.search(self.value("date"))
        return [int(part) for part in found.groups() if part] if found else []

    @cached_property
    def people(self) -> list[Person]:
        people = map(_person, self.record.values("authors")[:_COMPARED_AUTHORS])
        return [person for person in people if person.words]

    @cached_property
    def word_pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(["", *words(self.text)]))

    @cached_property
    def venue(self) -> str:
        named = (word for word in words(self.value("venue")) if word not in _VENUE_FILLERS)
        return "".join(word for word in named if not word[0].isdigit())


def same_paper(a: Evidence, b: Evidence) -> Verdict:
    """Whether two records from different files are of one paper."""
    if a.doi and b.doi:
        return a.doi == b.doi and _agree_under_one_doi(a, b)
    if not a.title or a.title != b.title:
        return None
    years = _equal(a.year, b.year)
    if years is False or (authors := same_authors(a, b)) is False:
        return False
    texts, venues, days = same_text(a, b), _same_venue(a, b), _equal(a.day, b.day)
    places = [_equal(a.number(field), b.number(field)) for field in ("volume", "issue", "pages")]
    if not is_telling(a.title):
        has_two_texts = bool(a.text and b.text)
        if False in (venues, days, *places) or (has_two_texts and not texts):
            return False
        return True if years and (authors or texts) else None
    # Databases differ in how they give a journal, its pages and the day that a paper came out.
    if False in (venues, *places) and not texts:
        return False
    if days is False and not (a.venue or b.venue):
        return False
    # A database may write an abstract of its own, but then all else must agree.
    if texts is False and not (years and authors and venues and days is not False):
        return False
    return True if years or authors or texts else None


def same_authors(a: Evidence, b: Evidence) -> Verdict:
    """Whether they have an author in common."""
    if not (a.people and b.people and _same_script(a.people[0].words[0], b.people[0].words[0])):
        return None
    return any(_same_person(one, other) for one in a.people for other in b.people)


def same_text(a: Evidence, b: Evidence) -> Verdict:
    """Whether the shorter text is mostly part of the longer. A translation shows nothing."""
    if a.text and a.text == b.text:
        return True
    if not (a.word_pairs and b.word_pairs and _same_script(a.text, b.text)):
        return None
    share = len(a.word_pairs & b.word_pairs) / min(len(a.word_pairs), len(b.word_pairs))
    return True if share >= _SAME_TEXT else False if share < _OTHER_TEXT else None


def title_key(title: str) -> str:
    """A title without case, accents, spaces, punctuation or tags."""
    if title.isascii() and not _NEEDS_CARE.search(title):  # the same result, ten times as fast
        return title.encode().lower().translate(None, _PUNCTUATION).decode()
    return "".join(words(_TAG.sub("", title)))


def is_telling(title_key: str) -> bool:
    return len(title_key.encode()) >= _TELLING_TITLE_BYTES


def words(text: str) -> list[str]:
    """Words without case or accents, and Han characters singly. "C++" stays apart from "C"."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return _WORD.findall(plain.replace("&", " and "))


def _agree_under_one_doi(a: Evidence, b: Evidence) -> bool:
    """The chapters of a book, or the abstracts of a conference, may share a DOI."""
    authors, texts = same_authors(a, b), same_text(a, b)
    pages = _equal(a.number("pages"), b.number("pages"))
    if a.title and a.title == b.title:
        if is_telling(a.title):
            return not (authors is False and texts is False)
        return bool(texts) or False not in (authors, pages)
    if False in (authors, texts) or (pages is False and not texts):
        return False
    return bool(texts or (authors and pages)) or _alike_titles(a, b) is not False


def _alike_titles(a: Evidence, b: Evidence) -> Verdict:
    """Whether one has all the words of the other, which may lack a subtitle or a symbol."""
    if not (a.title and b.title and _same_script(a.title, b.title)):
        return None
    one, other = (Counter(words(each.record.title)) for each in (a, b))
    return one <= other or other <= one


def _same_venue(a: Evidence, b: Evidence) -> Verdict:
    """An abbreviation's letters all occur in the full name, in order: "J Biol Chem", "PNAS"."""
    if not (a.venue and b.venue and _same_script(a.venue, b.venue)):
        return None
    short, full = sorted([a.venue, b.venue], key=len)
    rest = iter(full)
    return all(letter in rest for letter in short)


def _person(name: str) -> Person:
    if re.search(f"[{_UNSPACED}]", name):
        whole = "".join(word for word in words(name) if word not in _NO_NAME)
        return Person((whole,) if whole else (), "")
    # "Shannon CE" and "SHANNON, CE" end in initials, which become "C E".
    spaced = re.sub(r"(?<=[\s,])[A-Z]{2,4}$", lambda found: " ".join(found[0]), name.strip())
    plain = words(spaced.casefold().translate(_PLAIN_LETTERS))
    parts = [_UMLAUT.sub("", word) for word in plain if word not in _NO_NAME and not word.isdigit()]
    initials = "".join(part for part in parts if len(part) == 1)
    return Person(tuple(part for part in parts if len(part) > 1), initials)


def _same_person(a: Person, b: Person) -> bool:
    """They share a word, and what is left of one name could be short for what is left of the other.

    So "Shannon, C." is "Claude Shannon", but "Ann Lee" is not "Ann Long".
    """
    shared = set(a.words) & set(b.words)
    rest_a, rest_b = ([word for word in person.words if word not in shared] for person in (a, b))
    if not shared or (rest_a and rest_b):
        return bool(shared) and "".join(rest_a) == "".join(rest_b)  # "Xiao-Ming" and "Xiaoming"
    letters_a = {*a.initials, *(word[0] for word in rest_a)}
    letters_b = {*b.initials, *(word[0] for word in rest_b)}
    return len(shared) > 1 or not (letters_a and letters_b) or bool(letters_a & letters_b)


def _same_script(a: str, b: str) -> bool:
    return _is_latin(a) == _is_latin(b)


def _is_latin(text: str) -> bool:
    if text.isascii():
        return True
    letters = [character for character in text[:200] if character.isalpha()]
    return 2 * sum(letter < "\u0250" for letter in letters) > len(letters)


def _equal(a: object, b: object) -> Verdict:
    return a == b if a and b else None
