"""What an index's encoder adds to a search."""

import warnings
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from searchclust.arrays import Array, unit_rows
from searchclust.backend import Snapshot
from searchclust.document import Document, as_document
from searchclust.encoders.model import LONGEST_TEXT, Model
from searchclust.encoders.stored import index_model, stored_embeddings, with_embeddings
from searchclust.errors import SearchclustError
from searchclust.folders.notes import Note
from searchclust.registry import Registry
from searchclust.search.question import Question

_CLOSE = 0.3  # of the way from an unrelated text's cosine to 1
_LEAST_RANGE = 0.1  # of the cosines; a smaller difference between a few candidates is not blown up


class EncoderWarning(UserWarning):
    """A search went without the index's encoder. `Result.notes` says so too."""


class EncodedQuery(NamedTuple):
    embedding: Array
    unrelated: float
    """Its cosine with an unrelated text, which is near 0 for some models and 0.7 for others."""


class QueryEncoder:
    """Encodes the text of one search. If the model cannot be had, `notes` says why."""

    def __init__(self, snapshot: Snapshot, plugins: Registry) -> None:
        self._model: Model | None = None
        self.notes: list[Note] = []
        try:
            if snapshot.settings.encoder:
                self._model = index_model(snapshot, plugins)
        except SearchclustError as error:
            note = Note("encoder_unused", {"cause": str(error)})
            warnings.warn(note.message, EncoderWarning, stacklevel=4)
            self.notes.append(Note(note.kind, {"cause": _without_path(str(error), snapshot)}))

    def question(self, question: Question) -> EncodedQuery | None:
        """A query's embedding. Of one with operators or fields, only the words are encoded."""
        if not self._model:
            return None
        words = " ".join(word.text for word in question.typed)
        text = words if question.constraints else question.text
        embedding: Array = self._model.encode([text], is_query=True)[0]
        return EncodedQuery(embedding, float(embedding @ self._model.probe))

    def document(self, text: str) -> Document:
        """A text as the index would store it."""
        document = as_document(text)
        return with_embeddings([document], self._model)[0] if self._model else document


def _without_path(message: str, snapshot: Snapshot) -> str:
    """A server shows notes to its visitors, who should not learn where the model is kept."""
    place = PurePath((snapshot.settings.encoder or "").partition(":")[2])
    return message.replace(str(place), f"…/{place.name}") if place.is_absolute() else message


class Closeness(NamedTuple):
    """How near some candidates are to a query, by their embeddings."""

    to_query: Array
    """For each candidate, from 0 for the farthest to 1 for the nearest."""
    vectors: Array
    """Candidates × dimensions, with unit rows, less their mean."""
    is_close: Array
    """Whether each is near enough to be a near match, whichever words it has."""


def closeness(asked: EncodedQuery | None, documents: Sequence[Document]) -> Closeness | None:
    """Models differ in the range of their cosines, so these are scaled among the candidates."""
    rows = None if asked is None else stored_embeddings(documents)
    if asked is None or rows is None or rows.shape[1] != len(asked.embedding):
        return None
    cosines = rows @ asked.embedding
    scaled = (cosines - cosines.min()) / max(np.ptp(cosines), _LEAST_RANGE)
    # An embedding describes only the opening of a long text, so that text is taken as average.
    covered = np.array([LONGEST_TEXT / max(len(d.text), LONGEST_TEXT) for d in documents])
    centred = unit_rows(rows - rows.mean(axis=0))
    is_close = cosines >= asked.unrelated + _CLOSE * (1 - asked.unrelated)
    return Closeness(covered * scaled + (1 - covered) * scaled.mean(), centred, is_close)
