"""Word vectors that come with the installation, for English and Chinese."""

from array import array
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import msgspec
import numpy as np
from scipy.sparse import csr_array

from searchclust.arrays import Array, offsets
from searchclust.text.normalize import simplify

_LONGEST_WORD = 40


class Pretrained:
    """A table of vectors for pieces of words. Telling pieces have long rows."""

    def __init__(
        self, pieces: dict[str, int], table: Array, spell: Callable[[str], Sequence[str]]
    ) -> None:
        self._numbers, self._table, self._spell = pieces, table, spell
        self._longest = max(map(len, pieces))
        self._cached_pieces = lru_cache(maxsize=1 << 18)(self._pieces)

    def vectors(self, words: Sequence[str]) -> Array:
        """A row for each word: the sum of its pieces' rows."""
        pieces = list(map(self._cached_pieces, words))
        columns = np.frombuffer(b"".join(pieces), np.int32)
        bounds = offsets(np.fromiter(map(len, pieces), np.int32, len(pieces)) // 4)
        entries = np.ones(len(columns), np.float32), columns, bounds.astype(np.int32)
        vectors: Array = csr_array(entries, (len(words), len(self._table))) @ self._table
        return vectors

    def _pieces(self, word: str) -> bytes:
        """Takes the longest known piece each time."""
        numbers, found = self._numbers, array("i")
        for rest in self._spell(word[:_LONGEST_WORD]):
            while rest:
                piece = rest[: self._longest]
                while piece and piece not in numbers:
                    piece = piece[:-1]
                if piece:
                    found.append(numbers[piece])
                rest = rest[len(piece) or 1 :]
        return found.tobytes()


class _Model(msgspec.Struct):
    vocab: dict[str, int]


class _Tokenizer(msgspec.Struct):
    model: _Model


@cache
def english() -> Pretrained:
    """WordLlama's table. Importing that package would switch on logging for the whole process."""
    from safetensors.numpy import load_file

    spec = find_spec("wordllama")
    folder = Path(str(spec and spec.origin)).parent
    tokenizer = (folder / "tokenizers" / "l2_supercat_tokenizer_config.json").read_bytes()
    (table,) = load_file(folder / "weights" / "l2_supercat_256.safetensors").values()
    pieces = msgspec.json.decode(tokenizer, type=_Tokenizer).model.vocab
    # The table knows each letter case apart, and two readings are better than one.
    return Pretrained(pieces, table.astype(np.float32), lambda w: (f"▁{w}", f"▁{w.lower()}"))


@cache
def chinese() -> Pretrained:
    """Our own table; tools/distil_chinese.py makes it."""
    with np.load(Path(__file__).with_name("chinese_vectors.npz")) as stored:
        words = stored["words"].tobytes().decode().split("\n")
        table = stored["steps"] * stored["scales"].astype(np.float32)[:, None]
    return Pretrained({word: n for n, word in enumerate(words)}, table, lambda w: (simplify(w),))


TABLES = {"en": english, "zh": chinese}
