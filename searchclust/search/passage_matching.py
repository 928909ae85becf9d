"""Runs a query over passages. A backend matches only whole documents."""

from functools import partial

import numpy as np

from searchclust.arrays import Array
from searchclust.query import Vocabulary, tree
from searchclust.text import SECTIONS, Analyzer, Corpus, Strings, fold, is_unspaced


def holders(passages: Corpus, analyzer: Analyzer, query: tree.Query) -> Array:
    """Which passages have what the query seeks in the text.

    Whatever else it asks, such as a field or a word that must be absent, held for their documents.
    """
    inner = partial(holders, passages, analyzer)
    match query:
        case tree.And(required):
            return np.asarray(np.all([inner(part) for part in required], axis=0))
        case tree.Or(alternatives) if any(tree.sought(query)):
            in_text = [inner(part) for part in alternatives if any(tree.sought(part))]
            return np.asarray(np.any(in_text, axis=0))
        case tree.Boost(part):
            return inner(part)
        case tree.Word(None | "text", text) if not is_unspaced(text):
            return _with_form(passages, passages.asked(np.arange(len(passages.forms)), [text]))
        case tree.Word(None | "text", text) | tree.Phrase(None | "text", text):
            return _with_phrase(passages, analyzer, text, getattr(query, "slop", 1))
        case tree.Pattern(None | "text") | tree.Fuzzy(None | "text") | tree.Range(None | "text"):
            spellings = Strings.of([fold(word).encode() for word in passages.surfaces.tolist()])
            fits = np.zeros(len(spellings), bool)
            fits[Vocabulary(spellings).expand(query)] = True
            return _with_form(passages, fits)
    return np.ones(len(passages), bool)


def _with_form(passages: Corpus, is_wanted: Array) -> Array:
    return _with_tokens(passages, np.flatnonzero(is_wanted.take(passages.tokens)))


def _with_phrase(passages: Corpus, analyzer: Analyzer, text: str, slop: int) -> Array:
    atoms, found = passages.atoms(), np.zeros(len(passages), bool)
    keys = atoms.keys
    for language in passages.language_codes:
        first, *rest = analyzer.phrases([text], language).atoms().keys[:-SECTIONS]
        ends = np.flatnonzero(keys == first)  # where the phrase so far ends
        for atom in rest:
            places = np.flatnonzero(keys == atom)
            last_end = np.append(-slop - 1, ends)[ends.searchsorted(places)]
            ends = places[places - last_end <= slop]
        found |= _with_tokens(passages, atoms.firsts.searchsorted(ends, "right") - 1)
    return found


def _with_tokens(passages: Corpus, tokens: Array) -> Array:
    found = np.zeros(len(passages), bool)
    found[passages.bounds[::SECTIONS].searchsorted(tokens, "right") - 1] = True
    return found
