"""Each document's analysed form as bytes, so that hits need not be tokenised again.

Describing a form takes 32 bytes, and hits share most of theirs. So an index has one table of its
common forms, which a process reads once, and a document carries only the others.
"""

from collections.abc import Iterator, Sequence

import msgspec
import numpy as np
from xxhash import xxh3_64_intdigest

from searchclust.arrays import Array, offsets
from searchclust.lazy import cached_property
from searchclust.text import ELLIPSIS_FORM, FORM, SECTIONS, Corpus, Strings

_MOST_COMMON = 40_000
_LEAST_USES, _LONGEST = 3, 40  # of a common form: in one batch, and in characters
_LEAST_GROWTH = 100  # or else the table is not worth storing again

TableState = tuple[int, int]  # the size of the table at some time, and its checksum then


class Packed(msgspec.Struct, array_like=True):
    """`stream` is the tokens and then the gaps, as rows of `forms` followed by the common ones."""

    table: TableState
    language: int
    sizes: list[int]
    stream: bytes
    forms: bytes
    surfaces: bytes


class CommonForms(msgspec.Struct, dict=True):
    """The table only grows, so the latest one serves every document."""

    forms: bytes
    surfaces: bytes

    @classmethod
    def first(cls) -> "CommonForms":
        fixed = Corpus.empty()
        return cls(fixed.forms.tobytes(), fixed.surfaces.data.tobytes())

    def grown(self, corpus: Corpus) -> "CommonForms":
        """With the corpus's common forms too, if there is room and enough of them are new."""
        uses = np.bincount(np.append(corpus.tokens, corpus.gaps), minlength=len(corpus.forms))
        worthy = (uses >= _LEAST_USES) & (corpus.forms["size"] <= _LONGEST)
        new = np.flatnonzero(worthy & (self._find(corpus) < 0))[: _MOST_COMMON - len(self._table)]
        if len(new) < _LEAST_GROWTH:
            return self
        forms, surfaces = corpus.forms[new].tobytes(), corpus.surfaces.take(new).data.tobytes()
        return CommonForms(self.forms + forms, self.surfaces + surfaces)

    def pack(self, corpus: Corpus) -> Iterator[bytes]:
        """Each document."""
        found, table = self._find(corpus), self._state(len(self._table))
        for row, language in enumerate(corpus.languages.tolist()):
            bounds = corpus.bounds[row * SECTIONS : (row + 1) * SECTIONS + 1]
            places = slice(bounds[0], bounds[-1])
            used = np.append(corpus.tokens[places], corpus.gaps[places])
            common = found[used]
            own = np.unique(used[common < 0])
            stream = np.where(common < 0, own.searchsorted(used), len(own) + common)
            stream = stream.astype(_row_type(len(own)))
            arrays = stream, corpus.forms[own], corpus.surfaces.take(own).data
            sizes = np.diff(bounds).tolist()
            yield msgspec.msgpack.encode(
                Packed(table, language, sizes, *(array.tobytes() for array in arrays))
            )

    def serves(self, parts: Sequence[Packed]) -> bool:
        """Not if the table has grown since it was read, or the index is a new one."""
        return all(self._state(each[0]) == each for each in {part.table for part in parts})

    def unpack(self, parts: Sequence[Packed]) -> Corpus:
        """One or more documents as one corpus."""
        counts = [len(part.forms) // FORM.itemsize for part in parts]
        sizes = np.array([part.sizes for part in parts])
        streams = [
            np.frombuffer(part.stream, _row_type(count)).reshape(2, -1)
            for part, count in zip(parts, counts, strict=True)
        ]
        # Number the rows anew: all the common forms, then each document's own.
        rows, lengths = np.concatenate(streams, axis=1, dtype=np.int32), sizes.sum(axis=1)
        own = np.repeat(np.array(counts, np.int32), lengths)
        shifts = np.repeat(offsets(np.array(counts))[:-1] + len(self._table), lengths)
        rows = np.where(rows < own, rows + shifts, rows - own)

        used = np.zeros(len(self._table) + sum(counts), bool)
        used[: ELLIPSIS_FORM + 1] = used[rows] = True
        common = np.flatnonzero(used[: len(self._table)])
        tokens, gaps = (used.cumsum(dtype=np.int32) - 1).take(rows)
        forms = [self._table.take(common).tobytes(), *(part.forms for part in parts)]
        surfaces = [self._strings.take(common).data.tobytes(), *(part.surfaces for part in parts)]
        side_by_side = Corpus(
            tokens,
            gaps,
            offsets(sizes.ravel()),
            np.array([part.language for part in parts], np.uint8),
            np.frombuffer(b"".join(forms), FORM),
            _strings(b"".join(surfaces)),
        )
        # Joining it to an empty corpus lists each form once.
        return Corpus.concat([side_by_side.take(np.arange(0)), side_by_side])

    def _find(self, corpus: Corpus) -> Array:
        """The row of each of the corpus's forms, or -1."""
        return np.array([self._rows.get(record, -1) for record in _records(corpus.forms)])

    def _state(self, size: int) -> TableState:
        if size not in self._checksums:
            self._checksums[size] = xxh3_64_intdigest(self.forms[: size * FORM.itemsize])
        return size, self._checksums[size]

    @cached_property
    def _checksums(self) -> dict[int, int]:
        return {}

    @cached_property
    def _table(self) -> Array:
        return np.frombuffer(self.forms, FORM)

    @cached_property
    def _strings(self) -> Strings:
        return _strings(self.surfaces)

    @cached_property
    def _rows(self) -> dict[bytes, int]:
        return {record: row for row, record in enumerate(_records(self._table))}


def _records(forms: Array) -> list[bytes]:
    """Whole records, not keys: another analyser may give the same form another stem."""
    records: list[bytes] = np.frombuffer(forms.tobytes(), f"V{FORM.itemsize}").tolist()
    return records


def _strings(surfaces: bytes) -> Strings:
    data = np.frombuffer(surfaces, np.uint8)
    return Strings(data, np.append(0, np.flatnonzero(data == 0) + 1))


def _row_type(own_forms: int) -> str:
    return "<u2" if own_forms + _MOST_COMMON <= 1 << 16 else "<u4"
