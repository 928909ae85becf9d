"""What part each token of the hits can play in a noun phrase.

There is no parser. Each word has a usual class, which its neighbours may overrule. A phrase reads
well if its last word is a noun, the others can modify one, and the text breaks around it.
"""

import numpy as np

from searchclust.arrays import Array
from searchclust.features import Role, Tokens
from searchclust.folders.labels.word_classes import WordClass, word_classes
from searchclust.text import Corpus, Kind
from searchclust.text.languages import NUMBERS

# How well a word of each class serves as a whole name, as the last word of a longer name, and as
# an earlier word. A class that is not listed serves as none of these.
_WORTH = {
    WordClass.UNKNOWN: (0.65, 0.85, 0.9),
    WordClass.NOUN: (0.65, 1, 1),
    WordClass.HEADING: (1, 1, 1),
    WordClass.VAGUE: (0.65, 0.85, 0.7),
    WordClass.PERSON: (0.35, 0.6, 0.7),
    WordClass.PLACE: (0.45, 0.6, 0.85),
    WordClass.NOUN_OR_VERB: (0.45, 0.9, 0.85),
    WordClass.GERUND: (0.4, 0.85, 0.45),
    WordClass.VERB: (0.05, 0.2, 0.2),
    WordClass.ADJECTIVE: (0.05, 0.1, 0.9),
    WordClass.OTHER: (0, 0.02, 0.1),
    WordClass.CONNECTOR: (0, 0, 0.6),
    WordClass.NUMBER: (0, 0.35, 0.3),
}
_CLASSES = range(WordClass.COUNT)
_ALONE, _LAST, _EARLIER = np.array([_WORTH.get(n, (0, 0, 0)) for n in _CLASSES], np.float32).T
_IS_NOUN = _LAST > 0.5
_PLAIN_NOUN = np.isin(_CLASSES, [WordClass.NOUN, WordClass.NOUN_OR_VERB, WordClass.VAGUE])
_MAY_BE_VERB = np.isin(_CLASSES, [WordClass.VAGUE, WordClass.NOUN_OR_VERB, WordClass.GERUND])
_CODE_MARKS = np.isin(np.arange(256), list(b"_./"))  # by byte

# Each of these multiplies a word's worth, when it is...
_USED_AS_VERB = 0.2  # after "we" or before "the"
_GENERIC_HEAD = 0.6  # the last word, and fits any topic: "results", 显示
_PLURAL_MODIFIER = 0.4  # a plural before another word, which is mostly a verb: "guides readers"
_ONE_CHARACTER = 0.4  # one Chinese character
_GUESSED_WORD = 0.6  # Chinese that the dictionary lacks, which is mostly a name or a wrong cut
_CHINESE_MODIFIER = 0.8  # not the last word; no inflection shows whether it begins a clause
_IN_IDENTIFIER = 0.35  # followed by "." or "_", as in code and addresses
# And these a phrase's, when...
_NOUN_FOLLOWS, _NOUN_PRECEDES = 0.4, 0.75
_PART_OF_A_WORD = 0.1  # it starts or ends inside a compound: "COVID" of "COVID-19"


class Grammar:
    """Each attribute is an array with an entry for each token."""

    def __init__(self, tokens: Tokens) -> None:
        # `take` widens narrow indices each time, so those that are used often are widened once.
        corpus, terms = tokens.corpus, tokens.terms.astype(np.intp)
        roles, forms = tokens.roles.take(terms), corpus.tokens.take(tokens.places).astype(np.intp)
        joined = ~tokens.starts_clause  # to the token before it
        tight, is_stop = tokens.gaps == Kind.TIGHT, roles == Role.STOP
        # A word that occurs once is in no shared phrase, and is not even looked up.
        recurs = (np.bincount(terms) > 1).take(terms)
        form_roles = np.full(len(corpus.forms), Role.BARRIER, np.uint8)
        form_roles[forms] = np.where(recurs | is_stop, roles, np.uint8(Role.BARRIER))
        of_forms = _form_classes(corpus, form_roles)
        self.classes = classes = of_forms.astype(np.intp).take(forms)
        classes[is_stop & tight] = WordClass.CONNECTOR  # "part-of-speech"
        classes[tokens.widths > 1] = WordClass.NOUN  # a phrase of the user's lexicon

        self.may_start = (roles <= Role.SYMBOL) & (classes != WordClass.OTHER)
        self.may_start[:-1] |= tight[1:] & (roles[:-1] <= Role.STOP)  # "out-of-domain"
        self.may_start &= recurs
        self.breaks = ~joined | (is_stop & (classes != WordClass.CONNECTOR))
        """No phrase takes in such a token after its first."""

        verbal = np.zeros(len(classes), bool)
        verbal[1:] = joined[1:] & (classes[:-1] == WordClass.BEFORE_VERB)
        verbal[:-1] |= joined[1:] & (classes[1:] == WordClass.DETERMINER)
        anywhere, as_modifier = _form_factors(corpus, of_forms)
        words = np.flatnonzero(form_roles <= Role.STOP)
        as_modifier[words[plurals(corpus, words)]] = _PLURAL_MODIFIER
        self._factors = anywhere.take(forms)
        self._factors[verbal & _MAY_BE_VERB.take(classes)] *= _USED_AS_VERB
        self._as_modifier = _EARLIER.take(classes) * self._factors * as_modifier.take(forms)
        generic = tokens.generic.take(terms) & _PLAIN_NOUN.take(classes)
        self._factors[generic] *= _GENERIC_HEAD
        # Any word can be part of a compound such as "self-driving".
        compounds = np.flatnonzero(tight)
        self._as_modifier[compounds] = 1
        self._as_modifier[compounds - 1] = _joint_worth(corpus, tokens.places[compounds])

        noun = _IS_NOUN.take(classes)
        self.as_start = np.ones(len(classes), np.float32)
        """From 0 to 1: how well a phrase starts at the token."""
        self.as_start[1:][joined[1:] & noun[:-1]] = _NOUN_PRECEDES
        self.as_start[compounds] = _PART_OF_A_WORD
        self.as_next = np.where(joined & noun, np.float32(_NOUN_FOLLOWS), np.float32(1))
        """From 0 to 1: how well a phrase ends just before the token."""
        self.as_next[tight & ~is_stop] = _PART_OF_A_WORD  # "Rice's" ends well enough

        words = np.where(roles <= Role.SYMBOL, tokens.terms, -1)
        self.word_here = np.where(joined, words, -1)
        """The token's term, if it could extend a phrase that ends before it; else -1."""
        self.word_before = np.where(joined, np.append(-1, words[:-1]), -1)
        """The term before the token, if it could extend a phrase that starts there; else -1."""

    def fits(self, starts: Array, length: int) -> Array:
        """From 0 to 1: how well the runs of this length from `starts` serve as noun phrases."""
        last = starts + (length - 1)
        fits: Array = (_LAST if length > 1 else _ALONE).take(self.classes.take(last))
        fits *= self._factors.take(last)
        for step in range(length - 1):
            fits *= self._as_modifier.take(starts + step)
        return fits


def _form_classes(corpus: Corpus, roles: Array) -> Array:
    """The `WordClass` of each row of `corpus.forms`, given its role. Barriers are skipped."""
    table = corpus.forms
    tagged = (table["language"] == NUMBERS["en"]) | (table["language"] == NUMBERS["zh"])
    classes, words = np.zeros(len(table), np.uint8), np.flatnonzero(tagged & (roles <= Role.STOP))
    classes[words] = word_classes(table["spelling"][words])
    # German writes every noun with a capital.
    classes[(table["language"] == NUMBERS["de"]) & (table["capitals"] == 0)] = WordClass.ADJECTIVE
    small, stop = classes >= WordClass.DETERMINER, roles == Role.STOP
    classes[small & ~stop] = WordClass.NOUN  # "WHO"
    classes[stop & ~small] = WordClass.OTHER
    classes[stop & ~tagged] = WordClass.CONNECTOR  # "langue des signes"
    classes[roles == Role.SYMBOL] = WordClass.NUMBER
    return classes


def _form_factors(corpus: Corpus, classes: Array) -> tuple[Array, Array]:
    """For each form, a factor on its worth anywhere, and another for when it modifies a noun."""
    chinese = corpus.forms["language"] == NUMBERS["zh"]
    anywhere, as_modifier = np.ones((2, len(classes)), np.float32)
    anywhere[chinese & (classes == WordClass.UNKNOWN)] = _GUESSED_WORD
    anywhere[chinese & (corpus.forms["size"] == 1)] = _ONE_CHARACTER
    as_modifier[chinese] = _CHINESE_MODIFIER
    as_modifier[chinese & (classes == WordClass.NOUN_OR_VERB)] *= _CHINESE_MODIFIER
    return anywhere, as_modifier


def plurals(corpus: Corpus, forms: Array) -> Array:
    """Which of these forms are English words with an "s" that the stemmer takes off."""
    table, surfaces = corpus.forms.take(forms), corpus.surfaces
    # A zero byte closes each string, so its last letter is two bytes before the next string.
    ends = surfaces.bounds.take(forms + 1)
    last, before = (surfaces.data.take(ends - back, mode="clip") for back in (2, 3))
    ends_in_s = (last == ord("s")) & (before != ord("s")) & (before != ord("i"))
    inflected = (table["spelling"] != table["term"]) & (table["language"] == NUMBERS["en"])
    found: Array = ends_in_s & inflected
    return found


def _joint_worth(corpus: Corpus, places: Array) -> Array:
    """How well the mark before each of these tokens of the corpus joins the words of a name."""
    starts, data = corpus.surfaces.bounds.take(corpus.gaps.take(places)), corpus.surfaces.data
    # A zero byte closes each string, so one in second place means a mark of one character.
    in_code = _CODE_MARKS.take(data.take(starts)) & (data.take(starts + 1, mode="clip") == 0)
    return np.where(in_code, np.float32(_IN_IDENTIFIER), np.float32(1))
