"""Turns bytes into text. chardet reads a declared encoding, and otherwise judges by the bytes."""

import codecs
import re

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_USUAL = (*_UNICODE, "gb18030", "big5", "cp1252")
_OTHERS = (
    *("cp932", "euc-jp", "iso-2022-jp", "cp949", "cp1251", "koi8-r", "cp866", "cp1250"),
    *("iso8859-2", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
)
_FOREIGN_WORD = re.compile(rb"[\x80-\xff]{5}|\x1b\$B")
_SAMPLE_BYTES = 8192
_ASCII = bytes(range(128))
_ASCII_RUN = re.compile(rb"(?<=[\t\n\r -~]{3})[\t\n\r -~]+(?=[\t\n\r -~]{3})")
_DECLARATION = re.compile(rb"(?i)<(?:\?xml|meta)\s[^<>]*(?:encoding|charset)\s*=[^<>]*>")
_JAPANESE_ESCAPE = b"\x1b$B"  # ISO-2022-JP uses only ASCII bytes
_MARC_SEPARATORS = bytes.maketrans(b"\x1d\x1e\x1f", b"   ")


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data), "replace")


def is_plain_ascii(data: bytes) -> bool:
    """Such bytes tell nothing about the encoding of the rest of a file."""
    return data.isascii() and 0 not in data and _JAPANESE_ESCAPE not in data


def encoding_of(data: bytes, start: bytes = b"") -> str:
    """The encoding of a part of a file. `start` is the file's start, if the part is further on."""
    if is_plain_ascii(data) or _is_utf_8(data):
        return "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    import chardet

    start = start or data
    declared = start.lstrip()[:1] == b"<" and _DECLARATION.search(start[:_SAMPLE_BYTES])
    # ASCII is the same in each encoding, and much of it drowns the bytes that differ.
    sample = data if data.isascii() else _ASCII_RUN.sub(b" ", data.translate(_MARC_SEPARATORS))
    found = chardet.detect(
        (declared[0] if declared else b"") + sample[:_SAMPLE_BYTES],
        include_encodings=None if declared else _candidates(data),
        prefer_superset=True,
    )
    return found["encoding"] or "utf-8"


def _candidates(data: bytes) -> tuple[str, ...]:
    """A few accents and symbols in English text fit many encodings by chance, so few are tried."""
    letters = data.translate(None, _ASCII + "‘’“”–—…•€£©°±×".encode("cp1252"))
    is_dense = len(letters) > 0.03 * len(data) and len(set(letters)) >= 5
    return _USUAL + _OTHERS if is_dense or _FOREIGN_WORD.search(data) else _USUAL


def _is_utf_8(data: bytes) -> bool:
    """A stray byte or a cut-off character may remain. This spares most runs chardet's import."""
    valid = data.decode(errors="ignore").encode()
    beyond_ascii = len(valid.translate(None, _ASCII))
    return beyond_ascii > 10 * (len(data) - len(valid)) and 0 not in data
