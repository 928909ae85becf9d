"""Gathers a run's changes in a temporary file, then sends them and relearns what is due."""

import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import IO

import msgspec
import numpy as np

from searchclust.document import Document
from searchclust.errors import SearchclustError
from searchclust.features import Collection
from searchclust.query.tree import SECTION_FIELDS
from searchclust.settings import Settings
from searchclust.text import Analyzer, Corpus
from searchclust_index.manifest import new_name
from searchclust_index.opensearch import bulk, layout, vocabulary
from searchclust_index.opensearch.lease import Lease
from searchclust_index.opensearch.server import Json
from searchclust_index.opensearch.snapshot import ServerSnapshot
from searchclust_index.records import encode_document

_BATCH_BYTES = 1_000_000  # of records that are analysed together
_BATCH_CHANGES = 5000
_LISTED = ("fields", "language")
_MOST_FIELDS = 60_000  # the server's limit on the buckets of one request is a little higher
_decode_change = msgspec.json.Decoder(Document | str).decode


class ServerWriter:
    """The server has no transactions, so it hears nothing until all input has been read."""

    def __init__(self, before: ServerSnapshot, lease: Lease, spool: IO[bytes]) -> None:
        self.before, self._lease, self._spool = before, lease, spool
        self._state, self._server, self._index = before.state, before.server, before.index
        self._settings, self._rebuild = before.settings, False
        self._notes: dict[str, bytes] = {}
        self._manifest = msgspec.structs.replace(before.manifest)

    def add(self, documents: Iterable[Document]) -> None:
        for document in documents:
            self._spool.write(encode_document(document) + b"\n")

    def delete(self, ids: Iterable[str]) -> None:
        for id_ in ids:
            self._spool.write(msgspec.json.encode(id_) + b"\n")

    def set_note(self, name: str, content: bytes) -> None:
        self._notes[name] = content

    def configure(self, settings: Settings, *, rebuild: bool) -> None:
        self._settings, self._rebuild = settings, rebuild
        if rebuild:
            # What a dead writer sent is not yet shown, and must not be replaced by an older copy.
            self._server.refresh(self._index)
            self.add(self.before.documents())

    def commit(self) -> None:
        manifest, before = self._manifest, self.before
        notes = {name: new for name, new in self._notes.items() if new != before.note(name)}
        changed = self._spool.tell() or self._rebuild or self._settings != before.settings
        if not (changed or notes or manifest.unfinished):
            return
        analyzer = Analyzer.of(self._settings, before.analyzer.plugins)
        manifest.unfinished = True
        if self._rebuild:
            manifest.analyzer = ""  # until the end, the index needs rebuilding
        self._save()
        try:
            self._send(analyzer)
        except BaseException:
            with suppress(SearchclustError):
                self._publish()  # what did arrive; without the notes, the next run sends it all
            raise
        saved = {name: self._state.save_blob(new_name(), new) for name, new in notes.items()}
        manifest.notes, manifest.settings = manifest.notes | saved, self._settings
        if self._rebuild:
            manifest.mark_rebuilt(analyzer)
        self._publish()
        sample = ServerSnapshot(self._state, manifest, None).sample
        manifest.relearn(manifest.size, sample, self._save_collection)
        manifest.unfinished = False
        self._save()
        # A search that is under way may still want those of the state before.
        self._state.keep_only(manifest.blobs + before.manifest.blobs)

    def _send(self, analyzer: Analyzer) -> None:
        common = self._state.common_forms()
        words = known_words = Corpus.empty() if self._rebuild else self.before.vocabulary()[0]
        for batch in self._batches():
            documents = [change for change in batch.values() if change is not None]
            corpus = analyzer.analyse(documents)
            self._lease.renew()
            if (grown := common.grown(corpus)) is not common:
                self._state.save_common_forms(common := grown)  # before any document needs it
            entries = layout.entries(documents, corpus, analyzer, common)
            self._manifest.changes += len(batch)
            changes = ((id_, next(entries) if change else None) for id_, change in batch.items())
            bulk.send(self._server, self._index, changes)
            words = vocabulary.grown(words, corpus)
        if words is not known_words:
            self._manifest.vocabulary = self._state.save_blob(new_name(), vocabulary.encode(words))

    def _batches(self) -> Iterator[dict[str, Document | None]]:
        """A batch has each id's last change only, so that a retry cannot upset their order."""
        self._spool.seek(0)
        batch, size = dict[str, Document | None](), 0
        for line in self._spool:
            change, size = _decode_change(line), size + len(line)
            batch |= {change: None} if isinstance(change, str) else {change.id: change}
            if size > _BATCH_BYTES or len(batch) >= _BATCH_CHANGES:
                yield batch
                batch, size = {}, 0
        if batch:
            yield batch

    def _publish(self) -> None:
        """Show what was sent to searches, and note what they need to know of it."""
        self._server.refresh(self._index)
        asked: Json = {name: {"terms": {"field": name, "size": _MOST_FIELDS}} for name in _LISTED}
        asked["bytes"] = {"stats": {"field": "bytes"}}
        filled = {name: {"exists": {"field": f"{name}_terms"}} for name in SECTION_FIELDS}
        asked["passages"] = {"nested": {"path": "passages"}}
        asked["sections"] = {"filters": {"filters": filled}}
        found = self._server.search(self._index, {"size": 0, "aggs": asked})["aggregations"]
        fields, languages = (
            {bucket["key"]: bucket["doc_count"] for bucket in found[name]["buckets"]}
            for name in _LISTED
        )
        manifest = self._manifest
        manifest.size, manifest.mean_bytes = found["bytes"]["count"], found["bytes"]["avg"] or 0
        manifest.fields, manifest.languages = sorted(fields), languages
        manifest.has_passages = bool(found["passages"]["doc_count"])
        manifest.sections = [s for s in filled if found["sections"]["buckets"][s]["doc_count"]]
        self._save()

    def _save_collection(self, collection: Collection) -> str:
        arrays = io.BytesIO()
        np.savez(arrays, **vars(collection))
        return self._state.save_blob(new_name(), arrays.getvalue())

    def _save(self) -> None:
        self._lease.renew()
        self._manifest.version = new_name()
        self._state.save(self._manifest)
