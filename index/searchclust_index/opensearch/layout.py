"""The fields of an index that we build, and the entry that a document becomes.

Text is analysed on our side, so the server only splits ready tokens at spaces. All metadata shares
a few fields, each token marked with its own field's tag: no name or type can upset the mapping.
"""

import math
import struct
from binascii import b2a_base64
from collections.abc import Iterator, Sequence
from itertools import pairwise

import msgspec
import numpy as np
from xxhash import xxh3_128_hexdigest

from searchclust.arrays import Array
from searchclust.document import Document
from searchclust.query import UNDATED, as_number, as_text, searchable_text, sort_date, value_key
from searchclust.query.tree import SECTION_FIELDS
from searchclust.text import CODES, LONG_TEXT, SECTIONS, Analyzer, Corpus, fold, key
from searchclust_index.opensearch.packing import CommonForms
from searchclust_index.opensearch.server import Json
from searchclust_index.records import metadata

RECORD = "searchclust_document"  # also what tells our indexes from others
VALUE_GAP = 1000  # positions between two values, which no phrase crosses
_LONGEST_SPELLING = 230  # with a tag, below the 255 at which the server cuts a token in two
_LONGEST_VALUE = 8000  # characters, of which any fit in one of Lucene's terms

_TOKENS = {"type": "text", "analyzer": "whitespace"}
_COUNTED = _TOKENS | {"index_options": "freqs"}
_BY_SECTION = {"terms": _COUNTED, "spellings": _COUNTED, "atoms": _TOKENS}
# Each passage of a long text is a nested entry, and the server's own limit on those is too low.
SETTINGS = {"mapping.nested_objects.limit": 10_000_000}
MAPPING = {
    "dynamic": "strict",
    "_source": {"includes": [RECORD]},
    "properties": {
        RECORD: {"type": "keyword", "index": False, "doc_values": False},
        "analysed": {"type": "binary", "doc_values": True},
        "bytes": {"type": "long", "index": False},
        "id": {"type": "keyword", "doc_values": False, "ignore_above": _LONGEST_VALUE},
        "order": {"type": "long"},
        "language": {"type": "keyword"},
        "date": {"type": "long"},
        "passages": {"type": "nested", "properties": {"terms": _COUNTED}},
        "fields": {"type": "keyword"},
        "facets": {"type": "keyword", "index": False},
        "value_keys": {"type": "keyword", "doc_values": False},
        "value_texts": {"type": "keyword", "doc_values": False},
        "value_numbers": {"type": "keyword", "doc_values": False},
        "value_spellings": _TOKENS | {"index_options": "docs", "norms": False},
        "value_atoms": _TOKENS | {"position_increment_gap": VALUE_GAP, "norms": False},
        **{f"{s}_{kind}": how for s in SECTION_FIELDS for kind, how in _BY_SECTION.items()},
    },
}


def digest(name: str) -> str:
    """Stands for an id or another name, which may be longer than the server allows."""
    return xxh3_128_hexdigest(name.encode(errors="replace"))


def token(term_key: int) -> str:
    return b2a_base64(term_key.to_bytes(8, "little"))[:11].decode()


def tag(field: str) -> str:
    return f"{key(field):016x}"


def spelling_token(spelling: str) -> str:
    return spelling[:_LONGEST_SPELLING].replace(" ", "_")


def value_token(field: str, text: str) -> str:
    return token(key(field) ^ value_key(text))


def text_token(field: str, text: str) -> str:
    return tag(field) + text[:_LONGEST_VALUE]


def number_token(field: str, number: float) -> str:
    """Text that sorts as the numbers do."""
    (bits,) = struct.unpack(">Q", struct.pack(">d", number + 0.0))  # no negative zero
    return f"{tag(field)}{bits ^ ((1 << 64) - 1 if number < 0 else 1 << 63):016x}"


def atom_tokens(field: str | None, atoms: Array) -> list[str]:
    """Of a metadata field, or with None of a section."""
    return list(map(token, (atoms ^ np.uint64(0 if field is None else key(field))).tolist()))


def entries(
    documents: Sequence[Document], corpus: Corpus, analyzer: Analyzer, common: CommonForms
) -> Iterator[Json]:
    """`corpus` is what the analyser made of the documents."""
    terms = np.array(atom_tokens(None, corpus.forms["term"]), object)[corpus.tokens]
    table, stream, firsts = corpus.atoms()
    atoms = np.array(atom_tokens(None, table), object)[stream]
    streams = {
        "terms": _by_section(terms, corpus.bounds),
        "spellings": _spellings(corpus),
        "atoms": _by_section(atoms, firsts[corpus.bounds]),
    }
    values, passages = _Metadata(documents, analyzer), corpus.passages
    is_long = corpus.text_lengths(np.arange(len(corpus))) > LONG_TEXT
    for row, (document, analysed) in enumerate(zip(documents, common.pack(corpus), strict=True)):
        record, date = msgspec.json.encode(document), sort_date(document)
        own = range(*passages.bounds[row : row + 2]) if is_long[row] else ()
        yield {
            RECORD: record.decode(),
            "analysed": analysed,
            "bytes": len(record) + len(analysed),
            "id": document.id,
            "order": key(document.id) - (1 << 63),
            "language": CODES[corpus.languages[row]],
            "date": None if date == UNDATED else date,
            "passages": [
                {"terms": " ".join(terms[passages.starts[n] : passages.ends[n]])} for n in own
            ],
            **values.entry(row),
            **{
                f"{name}_{kind}": " ".join(sections[row * SECTIONS + section]) or None
                for name, section in SECTION_FIELDS.items()
                for kind, sections in streams.items()
            },
        }


class _Metadata:
    """The values of some documents' fields, each distinct text analysed once."""

    def __init__(self, documents: Sequence[Document], analyzer: Analyzer) -> None:
        self._pairs = list(map(metadata, documents))
        distinct = list(dict.fromkeys(pair for pairs in self._pairs for pair in pairs))
        corpus = analyzer.values(searchable_text(*pair) for pair in distinct)
        atoms = corpus.atoms()
        by_section = _by_section(atoms.keys, atoms.firsts[corpus.bounds])
        self._atoms = dict(zip(distinct, by_section[::SECTIONS], strict=True))
        self._spellings = dict(zip(distinct, _spellings(corpus)[::SECTIONS], strict=True))

    def entry(self, row: int) -> Json:
        pairs = self._pairs[row]
        numbers = [(field, as_number(text)) for field, text in pairs]
        return {
            "fields": list(dict.fromkeys(field for field, _ in pairs)),
            "facets": [text_token(field, text) for field, text in pairs],
            "value_keys": [value_token(field, text) for field, text in pairs],
            "value_texts": [text_token(field, as_text(text)) for field, text in pairs],
            "value_numbers": [number_token(f, n) for f, n in numbers if not math.isnan(n)],
            "value_spellings": " ".join(
                tag(field) + spelling
                for field, text in pairs
                for spelling in self._spellings[field, text]
            ),
            "value_atoms": [" ".join(atom_tokens(f, self._atoms[f, text])) for f, text in pairs],
        }


def _spellings(corpus: Corpus) -> list[Array]:
    spellings = [spelling_token(fold(written)) for written in corpus.surfaces.tolist()]
    return _by_section(np.array(spellings, object)[corpus.tokens], corpus.bounds)


def _by_section(stream: Array, bounds: Array) -> list[Array]:
    """Without the token that closes each."""
    return [stream[start : end - 1] for start, end in pairwise(bounds.tolist())]
