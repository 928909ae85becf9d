"""Word vectors that come with the installation."""

from array import array
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import msgspec
import numpy as np
from scipy.sparse import csr_array

from searchclust.arrays import Array, offsets

DIMENSIONS = 256
_LONGEST_WORD, _LONGEST_PIECE = 40, 16


class _Model(msgspec.Struct):
    vocab: dict[str, int]


class _Tokenizer(msgspec.Struct):
    model: _Model


def english_vectors(words: Sequence[str]) -> Array:
    """A row for each word: the sum of the vectors of its pieces. Telling words have long rows."""
    pieces = list(map(_pieces, words))
    columns = np.frombuffer(b"".join(pieces), np.int32)
    bounds = offsets(np.fromiter(map(len, pieces), np.int64, len(pieces)) // 4).astype(np.int32)
    table = _table()
    counts = csr_array(
        (np.ones(len(columns), np.float32), columns, bounds), (len(words), len(table))
    )
    vectors: Array = counts @ table
    return vectors


@lru_cache(maxsize=1 << 18)
def _pieces(word: str) -> bytes:
    """The longest known piece each time: as good here as the model's own byte-pair merges."""
    numbers, rest, found = _numbers(), f"▁{word[:_LONGEST_WORD]}", array("i")
    while rest:
        size = min(len(rest), _LONGEST_PIECE)
        while size > 1 and rest[:size] not in numbers:
            size -= 1
        if rest[:size] in numbers:
            found.append(numbers[rest[:size]])
        rest = rest[size:]
    return found.tobytes()


def _wordllama(name: str) -> str:
    # Importing the package would switch on logging for the whole process.
    spec = find_spec("wordllama")
    assert spec
    assert spec.origin
    return str(Path(spec.origin).parent / name)


@cache
def _numbers() -> dict[str, int]:
    path = Path(_wordllama("tokenizers/l2_supercat_tokenizer_config.json"))
    return msgspec.json.decode(path.read_bytes(), type=_Tokenizer).model.vocab


@cache
def _table() -> Array:
    from safetensors.numpy import load_file

    (table,) = load_file(_wordllama("weights/l2_supercat_256.safetensors")).values()
    return np.asarray(table[:, :DIMENSIONS], np.float32)
