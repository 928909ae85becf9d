"""A loaded model, whose output is checked, and the names by which models are chosen."""

import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from searchclust.arrays import Array, unit_rows
from searchclust.document import Document
from searchclust.encoders.consent import record_consent
from searchclust.errors import OptionError, PluginError
from searchclust.lazy import cached_property
from searchclust.plugin import Encoder
from searchclust.registry import Registry, guarded, installed

LONGEST_TEXT = 4000  # characters of a document that an encoder is given
_MOST_LOADED = 2  # models kept in memory
_PROBE = "Seven herons waited by the river in 1984. 图书馆的书很多。 Die Brücke ist alt."
_SAME_MODEL = 0.999  # the least cosine of two fingerprints; processors round differently

_loaded: dict[tuple[Any, ...], "Model"] = {}
_loading = threading.Lock()


@dataclass(frozen=True, eq=False)
class Model:
    """`name` is as the user gives it, such as "onnx:Xenova/all-MiniLM-L6-v2"."""

    name: str
    _encode: Callable[[Sequence[str], bool], Any]

    def encode(self, texts: Sequence[str], *, is_query: bool = False) -> Array:
        """Texts × dimensions, with unit rows."""
        cut = [text[:LONGEST_TEXT].encode(errors="replace").decode() for text in texts]
        rows = guarded(self.name, lambda: np.asarray(self._encode(cut, is_query), np.float32))
        if rows.ndim != 2 or len(rows) != len(texts) or not rows.size:
            raise PluginError(
                f"Encoder {self.name} must return a row for each of {len(texts)} texts, "
                f"not an array of shape {rows.shape}."
            )
        if not np.isfinite(rows).all():
            raise PluginError(f"Encoder {self.name} returned numbers that are not finite.")
        return unit_rows(rows)

    def embed(self, documents: Sequence[Document]) -> Array:
        """Documents × dimensions. A document with no title or text gets zeros."""
        texts = list(map(text_to_encode, documents))
        distinct = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        rows = self.encode([text or _PROBE for text in distinct])
        if "" in distinct:
            rows[distinct[""]] = 0
        return rows[[distinct[text] for text in texts]]

    @cached_property
    def probe(self) -> Array:
        """The embedding of a fixed text, which any change of weights or tokenizer moves."""
        embedding: Array = self.encode([_PROBE])[0]
        return embedding

    @property
    def fingerprint(self) -> bytes:
        return self.probe.astype("<f4").tobytes()

    def has_fingerprint(self, fingerprint: bytes | None) -> bool:
        if fingerprint is None or len(fingerprint) != len(self.fingerprint):
            return False
        cosine = float(self.probe @ np.frombuffer(fingerprint, "<f4"))
        return fingerprint == self.fingerprint or cosine >= _SAME_MODEL


def text_to_encode(document: Document) -> str:
    parts = document.title, document.text[:LONGEST_TEXT]
    return "\n".join(filter(None, parts)).strip()[:LONGEST_TEXT]


def choose_model(name: str, plugins: Registry | None = None, *, remember: bool = True) -> Model:
    """The model that the user has just named, downloaded if need be.

    A folder's path becomes absolute in its name. With `remember`, any index may use it later.
    """
    if not isinstance(name, str):
        raise OptionError('An encoder is named in text, as in "onnx:Xenova/all-MiniLM-L6-v2".')
    plugin, _, place = name.partition(":")
    path = Path(os.path.expanduser(place))  # noqa: PTH111, as pathlib raises on an unknown user
    if place and (path.exists() or place.startswith((".", "~"))):
        name = f"{plugin}:{path.resolve()}"
    model = load_model(name, plugins, download=True)
    if remember:
        record_consent(name)
    return model


def load_model(name: str, plugins: Registry | None, *, download: bool) -> Model:
    """A model by its full name. It is loaded again only if the files in its folder change."""
    plugin, _, place = name.partition(":")
    encoder: Encoder = (plugins or installed()).get("encoders", plugin)
    key = encoder.load, name, _file_stamps(Path(place))
    with _loading:
        if key not in _loaded:
            model = Model(name, guarded(plugin, lambda: encoder.load(place, download)))
            if len(_loaded) == _MOST_LOADED:
                del _loaded[next(iter(_loaded))]
            _loaded[key] = model
        return _loaded[key]


def _file_stamps(path: Path) -> frozenset[tuple[Path, int, int]]:
    if not path.is_absolute():
        return frozenset()
    files = (file for file in (path, *path.glob("*"), *path.glob("*/*")) if file.is_file())
    return frozenset((file, file.stat().st_size, file.stat().st_mtime_ns) for file in files)
