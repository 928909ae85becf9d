"""Each hit's heaviest words, and vectors for them."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import Annotated, Literal

import numpy as np

from searchclust import Features, about
from searchclust.arrays import Array, locate, owners
from searchclust.errors import OptionError
from searchclust.features import Collection

VectorSource = Annotated[
    Literal["default", "word2vec"],
    about("Use the usual word vectors, or train skip-gram Word2Vec on the collection (gensim)."),
]
Sharing = Annotated[
    float, about("Favour keywords that several hits share. 0 is plain TF-IDF.", ge=0, le=1)
]
_TRAINING_WORDS = 2_000_000  # a small corpus is read more often, up to this many words in all

_trained: dict[tuple[int, int], Array] = {}


def keywords(
    features: Features, vectors: Array, sharing: float, most: Callable[[Array], Array | int]
) -> tuple[Array, Array]:
    """Hits × places: each hit's top terms by TF-IDF, and their weights, padded with zeros.

    Of so many terms that have a vector, `most` says how many a hit keeps.
    """
    tfidf = features.tfidf
    kept = np.count_nonzero(vectors, axis=1)[tfidf.indices] > 0
    rows, terms = owners(tfidf.indptr)[kept], tfidf.indices[kept]
    # The heaviest words by TF-IDF are those of one hit alone, which link it to no other.
    others = features.frequencies[terms] - 0.9  # nearly, so that such a word keeps some weight
    values = tfidf.data[kept] * others**sharing
    order = np.lexsort((-values, rows))
    places = np.arange(len(rows)) - rows.searchsorted(rows)
    top = places < most(np.bincount(rows)[rows])
    shape = features.size, places[top].max(initial=0) + 1
    chosen, weights = np.zeros(shape, int), np.zeros(shape)
    cells = rows[top], places[top]
    chosen[cells], weights[cells] = terms[order[top]], values[order[top]]
    return chosen, weights


def word_vectors(features: Features, source: str, dimensions: int) -> Array:
    """Terms × dimensions, zeros for an unknown word. Only Word2Vec heeds `dimensions`."""
    if source == "default":
        return features.word_vectors
    collection = features.collection
    # Training takes seconds, and every query on an index asks for the same model.
    key = hash(collection.text.tobytes()), dimensions
    table = _trained.get(key)
    if table is None:
        table = _skip_gram(collection, dimensions)
        _trained.clear()
        _trained[key] = table
    places, found = locate(collection.keys, features.term_keys)
    vectors: Array = table[np.where(found, places, -1)]
    return vectors


def _skip_gram(collection: Collection, dimensions: int) -> Array:
    """A row for each of the collection's terms, then a row of zeros."""
    if not find_spec("gensim"):
        raise OptionError("Word2Vec needs gensim: pip install gensim.")
    from gensim.models import Word2Vec

    table = np.zeros((len(collection.keys) + 1, dimensions), np.float32)
    sentences = [sentence.astype(str).tolist() for sentence in collection.sentences()]
    if len(np.unique(collection.text)) > 2:  # a Huffman tree needs two words, beside the break
        epochs = min(max(_TRAINING_WORDS // len(collection.text), 1), 50)
        model = Word2Vec(
            sentences,
            vector_size=dimensions,
            window=3,
            min_count=1,
            sample=0,  # stop words are gone already
            sg=1,
            hs=1,
            negative=0,
            epochs=epochs,
            workers=1,  # several would update the vectors in a different order each time
        )
        table[np.array(model.wv.index_to_key, int)] = model.wv.vectors
    return table
