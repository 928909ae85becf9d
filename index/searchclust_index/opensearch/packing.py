"""Each document's analysed form as bytes, so that hits need not be tokenised again."""

from collections.abc import Sequence

import msgspec
import numpy as np

from searchclust.arrays import Array, offsets
from searchclust.text import Corpus, Strings
from searchclust.text.forms import FORM


class _Packed(msgspec.Struct, array_like=True):
    """The arrays of a `Corpus` of one document."""

    language: int
    sizes: list[int]
    tokens: bytes
    gaps: bytes
    forms: bytes
    surfaces: bytes


_decode = msgspec.msgpack.Decoder(_Packed).decode


def pack(corpus: Corpus, row: int) -> bytes:
    one = corpus.take(np.array([row]))
    tokens, gaps = (rows.astype(_row_type(len(one.forms))) for rows in (one.tokens, one.gaps))
    arrays = (array.tobytes() for array in (tokens, gaps, one.forms, one.surfaces.data))
    packed = _Packed(int(one.languages[0]), np.diff(one.bounds).tolist(), *arrays)
    return msgspec.msgpack.encode(packed)


def unpack(packed: Sequence[bytes]) -> Corpus:
    """One or more documents as one corpus."""
    parts = list(map(_decode, packed))
    counts = [len(part.forms) // FORM.itemsize for part in parts]
    types, sizes = list(map(_row_type, counts)), np.array([part.sizes for part in parts])
    shifts = np.repeat(offsets(np.array(counts))[:-1], sizes.sum(axis=1))

    def joined(streams: list[bytes]) -> Array:
        rows: Array = np.concatenate(list(map(np.frombuffer, streams, types))) + shifts
        return rows

    surfaces = np.frombuffer(b"".join(part.surfaces for part in parts), np.uint8)
    side_by_side = Corpus(
        joined([part.tokens for part in parts]),
        joined([part.gaps for part in parts]),
        offsets(sizes.ravel()),
        np.array([part.language for part in parts], np.uint8),
        np.frombuffer(b"".join(part.forms for part in parts), FORM),
        Strings(surfaces, np.append(0, np.flatnonzero(surfaces == 0) + 1)),
    )
    # Joining it to an empty corpus lists each form once.
    return Corpus.concat([side_by_side.take(np.arange(0)), side_by_side])


def _row_type(forms: int) -> str:
    return "u1" if forms <= 1 << 8 else "<u2" if forms <= 1 << 16 else "<u4"
