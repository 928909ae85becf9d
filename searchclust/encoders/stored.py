"""The model and the embeddings that belong to an index."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from searchclust.arrays import Array
from searchclust.backend import Snapshot
from searchclust.document import Document
from searchclust.encoders.consent import has_consent
from searchclust.encoders.model import Model, load_model
from searchclust.errors import OptionError, SearchclustError
from searchclust.registry import Registry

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


def consented_model(name: str, plugins: Registry) -> Model:
    """The model that an index names, if the user has named it too. Nothing is downloaded."""
    if not has_consent(name):
        raise OptionError(
            f"The index's encoder, {name:.200}, was not loaded, because you have not chosen that "
            "model on this machine. If you trust it, name it once with `searchclust settings "
            "--encoder`, or with encoder= in `searchclust.open`."
        )
    try:
        return load_model(name, plugins, download=False)
    except SearchclustError as error:
        raise OptionError(f"The index's encoder, {name:.200}, is missing. {error}") from error


def index_model(snapshot: Snapshot, plugins: Registry) -> Model:
    """The model that made the index's embeddings, or an error that says why it cannot be had."""

    def checked() -> Model:
        model = consented_model(snapshot.settings.encoder or "", plugins)
        if not model.has_fingerprint(snapshot.note(FINGERPRINT_NOTE)):
            raise OptionError(
                f"The model of the index's encoder, {model.name}, has changed since the "
                "documents were encoded. Run `searchclust reindex` to encode them again."
            )
        return model

    return snapshot.memo.get("encoder", checked)
