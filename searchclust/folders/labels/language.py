"""The language that labels should be in, when the hits are in several."""

from collections.abc import Sequence

import numpy as np

from searchclust.arrays import Array
from searchclust.features import Role, Tokens
from searchclust.text import is_unspaced
from searchclust.text.languages import NUMBERS


def label_language(tokens: Tokens, languages: Array, query: Sequence[str]) -> int:
    """The number of the query's language or else the commonest, among the hits' `languages`.

    A query is too short to tell its language by, so it is that of most hits which hold its words.
    """
    counts = np.bincount(languages, minlength=NUMBERS["zh"] + 1)
    if counts.max() < len(languages):
        asking = np.unique(tokens.hits[(tokens.roles == Role.QUERY).take(tokens.terms)])
        if len(asking):
            counts = np.bincount(languages[asking])
        elif counts[NUMBERS["zh"]] and any(map(is_unspaced, query)):
            return NUMBERS["zh"]
    return int(counts.argmax())
