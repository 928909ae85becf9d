"""Gives documents their embeddings on the way into an index, whichever backend keeps it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice

from msgspec.structs import replace

from searchclust.backend import Snapshot, Store, Writer
from searchclust.document import Document
from searchclust.encoders.model import Model, text_to_encode
from searchclust.encoders.stored import FINGERPRINT_NOTE, consented_model, index_model, packed
from searchclust.errors import OptionError
from searchclust.registry import Registry
from searchclust.settings import Settings

Progress = Callable[[int], None] | None
_BATCH = 64  # documents that are encoded between two reports of progress


@contextmanager
def encoding_writer(store: Store, plugins: Registry, progress: Progress = None) -> Iterator[Writer]:
    """The store's writer, which also encodes. `progress` is told how many documents are encoded."""
    with store.writer() as writer:
        yield _EncodingWriter(writer, plugins, progress)


class _EncodingWriter:
    def __init__(self, writer: Writer, plugins: Registry, progress: Progress) -> None:
        self._writer, self._plugins, self._progress = writer, plugins, progress
        self._done = 0

    @property
    def before(self) -> Snapshot:
        return self._writer.before

    def add(self, documents: Iterable[Document]) -> None:
        if self.before.settings.encoder:
            model = index_model(self.before, self._plugins)
            self._writer.add(self._embedded(documents, model, reuse=True))
        else:
            self._writer.add(map(_without_embedding, documents))

    def delete(self, ids: Iterable[str]) -> None:
        self._writer.delete(ids)

    def set_note(self, name: str, content: bytes) -> None:
        self._writer.set_note(name, content)

    def configure(self, settings: Settings, *, rebuild: bool) -> None:
        """Also encodes every document again if the model is not the one that encoded them."""
        before, is_new = self.before, settings.encoder != self.before.settings.encoder
        self._writer.configure(settings, rebuild=rebuild)
        if not settings.encoder:
            if is_new:
                self._writer.add(map(_without_embedding, before.documents()))
            return
        if not (is_new or rebuild):
            return
        try:
            model = consented_model(settings.encoder, self._plugins)
        except OptionError:
            if is_new:
                raise
            return  # the rest can be rebuilt without the model, and the embeddings stay
        if not (before.settings.encoder and model.has_fingerprint(before.note(FINGERPRINT_NOTE))):
            self._writer.add(self._embedded(before.documents(), model, reuse=False))
            self._writer.set_note(FINGERPRINT_NOTE, model.fingerprint)

    def _embedded(
        self, documents: Iterable[Document], model: Model, *, reuse: bool
    ) -> Iterator[Document]:
        """With `reuse`, a document that is stored with the same words keeps its embedding."""
        waiting = iter(documents)
        while batch := list(islice(waiting, _BATCH)):
            stored = self.before.fetch([d.id for d in batch]).documents if reuse else ()
            known = {text_to_encode(d): d.embedding for d in stored if d.embedding}
            if new := [document for document in batch if text_to_encode(document) not in known]:
                embeddings = map(packed, model.embed(new))
                known.update(zip(map(text_to_encode, new), embeddings, strict=True))
            yield from (replace(d, embedding=known[text_to_encode(d)]) for d in batch)
            self._done += len(batch)
            if self._progress:
                self._progress(self._done)


def _without_embedding(document: Document) -> Document:
    """A document from another index may carry an embedding of some other model."""
    return document if document.embedding is None else replace(document, embedding=None)
