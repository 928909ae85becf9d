"""The words of an index that have a vector, kept as one blob, since the server cannot list them."""

import io
from dataclasses import replace

import numpy as np

from searchclust.features import forms_with_vectors
from searchclust.text import Corpus, Strings

_MOST_WORDS = 300_000


def grown(words: Corpus, corpus: Corpus) -> Corpus:
    """`words`, a corpus without documents, with the other one's new words among its forms."""
    forms = forms_with_vectors(corpus)
    forms = forms[~np.isin(corpus.forms["spelling"][forms], words.forms["spelling"])]
    if not len(forms := forms[: _MOST_WORDS - len(words.forms)]):
        return words
    surfaces = Strings.concat([words.surfaces, corpus.surfaces.take(forms)])
    return replace(words, forms=np.append(words.forms, corpus.forms[forms]), surfaces=surfaces)


def encode(words: Corpus) -> bytes:
    content = io.BytesIO()
    np.savez(content, forms=words.forms, data=words.surfaces.data, bounds=words.surfaces.bounds)
    return content.getvalue()


def decode(content: bytes) -> Corpus:
    with np.load(io.BytesIO(content)) as arrays:
        surfaces = Strings(arrays["data"], arrays["bounds"])
        return replace(Corpus.empty(), forms=arrays["forms"], surfaces=surfaces)
