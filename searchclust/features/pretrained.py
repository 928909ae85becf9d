"""Word vectors that come with the installation."""

from array import array
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from operator import mul
from pathlib import Path

import msgspec
import numpy as np
from scipy.sparse import csr_array

from searchclust.arrays import Array, offsets
from searchclust.text.normalize import simplify

_ENGLISH, _CHINESE, _OTHER = range(3)  # as languages are numbered
_LONGEST_WORD = 40
_LEAST_SHARE = 0.1  # of the text, for a table to be loaded


def word_vectors(words: Sequence[str], languages: Array, counts: Array) -> Array:
    """A row for each word, about one long. Each table that is needed has columns of its own."""
    choices = np.minimum(languages, _OTHER)
    shares = np.bincount(choices, counts, _OTHER + 1) / max(counts.sum(), 1)
    if shares[_OTHER] > shares[_ENGLISH]:  # what seems English is then mostly too short to tell
        choices[choices == _ENGLISH] = _OTHER
        shares[_OTHER], shares[_ENGLISH] = shares[_OTHER] + shares[_ENGLISH], 0
    blocks = []
    for choice in np.flatnonzero(shares >= _LEAST_SHARE).tolist():
        theirs = choices == choice
        own = words if theirs.all() else list(map(mul, words, theirs.tolist()))
        block = (english, chinese, multilingual)[choice]().vectors(own)
        block *= np.float32(theirs.sum() / max(np.vdot(block, block), 1e-9)) ** 0.5
        blocks.append(block)
    return blocks[0] if len(blocks) == 1 else np.hstack([np.zeros((len(words), 1), "f"), *blocks])


class Pretrained:
    """A table of vectors for pieces of words. Telling pieces have long rows."""

    def __init__(
        self, pieces: dict[str, int], table: Array, spell: Callable[[str], Sequence[str]]
    ) -> None:
        self._numbers, self._table, self._spell = pieces, table, spell
        self._longest = max(map(len, pieces))
        self._cached_pieces = lru_cache(maxsize=1 << 18)(self._pieces)

    def vectors(self, words: Sequence[str]) -> Array:
        """A row for each word: the sum of its pieces' rows, averaged over its spellings."""
        records = list(map(self._cached_pieces, words))
        pieces = np.frombuffer(b"".join(records), np.int32)
        sizes = np.fromiter(map(len, records), np.int32, len(records)) // 4
        weights = np.float32(1) / (pieces & 3).astype(np.float32)
        entries = weights, pieces >> 2, offsets(sizes).astype(np.int32)
        vectors: Array = csr_array(entries, (len(words), len(self._table))) @ self._table
        return vectors

    def _pieces(self, word: str) -> bytes:
        """Takes the longest known piece each time. The lowest bits count the spellings."""
        numbers, found = self._numbers, array("i")
        spellings = self._spell(word[:_LONGEST_WORD]) if word else ()
        for rest in spellings:
            while rest:
                piece = rest[: self._longest]
                while piece not in numbers and piece:
                    piece = piece[:-1]
                if piece:
                    found.append(numbers[piece] << 2 | len(spellings))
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
    return Pretrained(pieces, table.astype(np.float32), _both_cases)


@cache
def chinese() -> Pretrained:
    return Pretrained(*_distilled("chinese"), lambda word: (simplify(word),))


@cache
def multilingual() -> Pretrained:
    return Pretrained(*_distilled("multilingual"), _both_cases)


def _both_cases(word: str) -> tuple[str, ...]:
    """These tables know each letter case apart, and two readings are better than one."""
    return (f"▁{word}",) if word.islower() else (f"▁{word}", f"▁{word.lower()}")


def _distilled(name: str) -> tuple[dict[str, int], Array]:
    """One of our own tables, which tools/distil_vectors.py makes."""
    with np.load(Path(__file__).with_name("vectors") / f"{name}.npz") as stored:
        pieces = stored["pieces"].tobytes().decode().split("\n")
        table = stored["steps"] * stored["scales"].astype(np.float32)[:, None]
    return dict(zip(pieces, range(len(pieces)), strict=True)), table
