"""The check that every encoder should pass."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from searchclust.arrays import Array
from searchclust.encoders.model import Model
from searchclust.errors import PluginError
from searchclust.plugin import Encoder
from searchclust.registry import guarded, installed
from searchclust.testing.conformance import run_trials
from searchclust.testing.planted import planted_topics

_TEXTS = {
    "one text": ["A telescope on a mountain"],
    "an empty text": ["", " ", "..."],
    "a long text": ["The dough rises overnight. " * 200, "Bread"],
    "other scripts": ["图书馆的书很多", "Häuser, книги, ภาษาไทย 🦦"],
}
_SAME = 0.999  # the least cosine of two runs on the same batch, which may round differently
_SAME_IN_ANY_BATCH = 0.97  # a quantised model scales its numbers by the whole batch
_THREADS = 4


def check_encoder(encoder: Encoder | str, model: str = "", *, download: bool = False) -> None:
    """Raise a `ConformanceError` that lists each way in which an encoder misbehaves with a `model`.

    It must give a finite row of one width for any text or query. A text must get the same row on
    every call and thread, in any batch, and when the model is loaded again. Texts on one of four
    planted topics must be closer, on average, than texts on different ones.
    """
    found: Encoder = installed().get("encoders", encoder) if isinstance(encoder, str) else encoder

    def load() -> Model:
        return Model(found.name, guarded(found.name, lambda: found.load(model, download)))

    loaded = load()
    trials = {name: partial(_keeps_its_width, loaded, texts) for name, texts in _TEXTS.items()}
    run_trials(
        found.name,
        {
            **trials,
            "repeated calls": partial(_repeats, loaded),
            "a second load": lambda: _agrees(loaded, load()),
            "a batch": partial(_ignores_the_batch, loaded),
            "planted topics": partial(_relates_topics, loaded),
        },
    )


def _keeps_its_width(model: Model, texts: list[str]) -> None:
    rows = model.encode(_sample()), model.encode(texts), model.encode(texts, is_query=True)
    if len(widths := {matrix.shape[1] for matrix in rows}) > 1:
        raise PluginError(f"its rows have different widths, {sorted(widths)}.")


def _repeats(model: Model) -> None:
    first = model.encode(_sample())
    with ThreadPoolExecutor(_THREADS) as pool:
        later = list(pool.map(model.encode, [_sample()] * _THREADS))
    if not all(_alike(first, rows, _SAME) for rows in later):
        raise PluginError("it gives a text different rows; threads may share `encode`.")


def _agrees(model: Model, again: Model) -> None:
    if not _alike(model.encode(_sample()), again.encode(_sample()), _SAME):
        raise PluginError("it gives a text another row; an index outlives the process.")


def _ignores_the_batch(model: Model) -> None:
    together = model.encode(_sample())
    for row, text in enumerate(_sample()):
        if not _alike(together[[row]], model.encode([text]), _SAME_IN_ANY_BATCH):
            raise PluginError("a text's row depends on the other texts, or on their order.")


def _relates_topics(model: Model) -> None:
    documents = planted_topics()
    rows = model.encode([document["text"] for document in documents])
    labels = np.array([document["label"] for document in documents])
    first, second = np.triu_indices(len(rows), 1)
    cosines, same = (rows @ rows.T)[first, second], labels[first] == labels[second]
    # Unrelated rows would differ by a small part of their spread.
    if cosines[same].mean() - cosines[~same].mean() <= max(cosines.std() / 2, 1e-5):
        raise PluginError("texts on one topic are no closer than texts on different topics.")


def _sample() -> list[str]:
    """Texts of different lengths, so that a batch of them needs padding."""
    return [document[part] for document in planted_topics(each=1) for part in ("title", "text")]


def _alike(rows: Array, others: Array, least_cosine: float) -> bool:
    return rows.shape == others.shape and bool((rows * others).sum(axis=1).min() >= least_cosine)
