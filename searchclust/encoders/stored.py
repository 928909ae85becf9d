"""The model and the embeddings that belong to an index."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from searchclust.arrays import Array
from searchclust.document import Document
from searchclust.encoders.model import Model

FINGERPRINT_NOTE = "encoder"
_STORED_TYPE = "<f2"  # half precision moves a cosine by less than 0.001


def packed(embedding: Array) -> bytes:
    """An embedding as `Document.embedding` holds it."""
    return embedding.astype(_STORED_TYPE).tobytes()


def with_embeddings(documents: Sequence[Document], model: Model) -> list[Document]:
    pairs = zip(documents, model.embed(documents) if documents else (), strict=True)
    return [replace(document, embedding=packed(row)) for document, row in pairs]


def stored_embeddings(documents: Iterable[Document]) -> Array | None:
    """Documents × dimensions, or None unless all have an embedding of one size."""
    stored = [document.embedding or b"" for document in documents]
    if not stored or not stored[0] or len(set(map(len, stored))) > 1:
        return None
    return np.frombuffer(b"".join(stored), _STORED_TYPE).reshape(len(stored), -1).astype("f4")
