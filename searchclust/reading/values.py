"""One form for years, names, keywords and DOIs, however a database spelt them."""

import re
from ast import literal_eval
from contextlib import suppress
from datetime import date, timedelta
from typing import Any
from unicodedata import normalize
from urllib.parse import unquote

from searchclust.document import value_text
from searchclust.reading.markup import without_tags

_YEAR = re.compile(r"(?<!\d)(1\d{3}|2[01]\d\d)(?:[01]\d(?:[0-3]\d)?)?(?!\d)")
_GROUPED_YEAR = re.compile(r"^([12])[,.'’\s](\d{3})(?!\d)")
_SERIAL_DATE = re.compile(r"[2-5]\d{4}(\.\d+)?")  # as a spreadsheet counts days
_DOI = re.compile(r"10\.\d+(?:\.\d+){0,5}/\S+")
_SEMICOLON = re.compile(r"[;；\n|]")
_COMMA = re.compile("[,，、]")
_AND = re.compile(r",?\s(?:and|&)\s")
_HAN_LIST = re.compile(r"[\u3400-\u9fff·]{2,}(?:[,，、\s]+[\u3400-\u9fff·]{2,})+[,，、\s]*")
_INITIALS = re.compile(r"(?:[^\W\da-z]\.?[\s-]?){1,3}")
_TIDY_NAME = re.compile(r"(?! )(?:[A-Za-zÀ-ɏ .'-]++|, )+(?<! )")
_TIGHT_COMMA = re.compile(r",(?=[^\W\d])")
_PRINTED_LIST = re.compile(r"""\[(?:['"].*['"])?\]""", re.DOTALL)
_STANDARD_NUMBER = re.compile(r"(?<![\w-])\d[\d-]{6,15}[\dXx](?![\dA-Za-z-])", re.ASCII)
_SPACED_ISBN = re.compile(r"(?<!\d)(?:97[89] )?\d{1,5} \d{1,7} \d{1,7} [\dXx](?!\d)")
_NAME_KEYS = (
    *("name", "display_name", "full_name", "fullName", "literal", "rendered", "value", "text"),
    *("$", "title", "authname"),
)
_AUTHOR_NUMBER = re.compile(r" ?(?:\(\d+\)|\[[\d,]+\])$")


def text_of(value: Any) -> str:
    """A value as text. The items of a list go on separate lines."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "\n".join(filter(None, map(text_of, value)))
    if isinstance(value, dict):  # a person or a journal, as catalogues' JSON gives them
        family = value.get("family") or value.get("lastName") or value.get("surname")
        given = value.get("given") or value.get("firstName") or value.get("given-name")
        if family:
            return ", ".join(map(text_of, filter(None, (family, given))))
        named = value.values() if len(value) == 1 else map(value.get, _NAME_KEYS)
        return text_of(next(filter(None, named), ""))
    return "" if value is None else value_text(value)


def line_of(value: Any) -> str:
    """The first of the values, on one line."""
    if type(value) is not str:
        value = text_of(value[0] if isinstance(value, list) and value else value)
    if not value.isprintable() or "  " in value:
        value = " ".join(value.split())
    return normalize("NFC", value.strip())


def title_of(value: Any) -> str:
    """The first of the values, on one line and without markup."""
    first = text_of(value[0] if isinstance(value, list) and value else value)
    return line_of(without_tags(first))


def prose_of(value: Any) -> str:
    """The values as one text, without markup."""
    text = text_of(value)
    plain = without_tags(text)
    return text if plain is text else plain.removeprefix("Abstract\n\n")


def squeeze(name: str) -> str:
    """A name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", normalize("NFKC", name).casefold())


def id_of(value: Any) -> str:
    """Programs that keep ids as floating-point numbers write 7 as "7.0"."""
    text = value.strip() if type(value) is str else line_of(value)
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text


def year_of(value: Any) -> int | None:
    """2019 from 2019.0, "2019-03-01", "March 2019", "c2019" or "2019年"."""
    if type(value) is int and value < 10_000:
        return value
    text = normalize("NFKC", str(value)).strip()
    if _SERIAL_DATE.fullmatch(text):
        return (date(1899, 12, 30) + timedelta(days=float(text))).year
    found = _YEAR.search(_GROUPED_YEAR.sub(r"\1\2", text))
    return int(found[1]) if found else None


def doi_of(value: Any) -> str:
    """The bare DOI, without a resolver's address."""
    found = _DOI.search(normalize("NFKC", unquote(text_of(value))))
    return found[0].rstrip(".,;") if found else ""


def isbns_of(value: Any) -> list[str]:
    """The ISBNs in a value that may also hold remarks, prices and ISSNs."""
    return _standard_numbers(value, (10, 13))


def issns_of(value: Any) -> list[str]:
    return _standard_numbers(value, (8,))


def keywords_of(value: Any) -> list[str]:
    value = _unprinted(value)
    text = without_tags(text_of(value))
    if _HAN_LIST.fullmatch(text):
        return _split(_COMMA, ",".join(text.split()))
    # Headings such as "Carcinoma, Ductal" hold commas, so those only count in a plain string.
    by_comma = isinstance(value, str) and not _SEMICOLON.search(text)
    return list(dict.fromkeys(_split(_COMMA if by_comma else _SEMICOLON, text)))


def names_of(value: Any) -> list[str]:
    """People, from a list or from one string."""
    value = _unprinted(value)
    if type(value) is list and all(type(n) is str and _TIDY_NAME.fullmatch(n) for n in value):
        return value
    text = without_tags(text_of(value))
    if isinstance(value, str) and _AND.search(text):  # as in BibTeX, where lines are only wrapped
        text = " ".join(text.split())
    names = _split(_SEMICOLON, text)
    if len(names) == 1:
        if _HAN_LIST.fullmatch(names[0]):
            return _split(_COMMA, ",".join(names[0].split()))
        if isinstance(value, str) and not _SEMICOLON.search(text):
            names = [name for part in _split(_AND, text) for name in _split_at_commas(part)]
    return [_TIGHT_COMMA.sub(", ", _AUTHOR_NUMBER.sub("", name)) for name in names]


def _unprinted(value: Any) -> Any:
    """The list in a cell where pandas or a script printed one: "['a', 'b']"."""
    if isinstance(value, str) and _PRINTED_LIST.fullmatch(value):
        with suppress(ValueError, SyntaxError, MemoryError, RecursionError):
            return literal_eval(value)
    return value


def _standard_numbers(value: Any, lengths: tuple[int, ...]) -> list[str]:
    text = normalize("NFKC", text_of(value)).replace("ISBN", " ").replace("ISSN", " ")
    text = _SPACED_ISBN.sub(lambda spaced: spaced[0].replace(" ", "-"), text)
    found = dict.fromkeys(_STANDARD_NUMBER.findall(text))
    return [number for number in found if len(number.replace("-", "")) in lengths]


def _split_at_commas(text: str) -> list[str]:
    """Tell "Turing, Alan" from "Turing A, Church A" and from "Turing, A., Church, A."."""
    parts = _split(_COMMA, text)
    if len(parts) % 2 == 0 and all(_INITIALS.fullmatch(part) for part in parts[1::2]):
        return [", ".join(pair) for pair in zip(parts[::2], parts[1::2], strict=True)]
    return parts if len(parts) > 3 or all(" " in part for part in parts) else [text]


def _split(separator: re.Pattern[str], text: str) -> list[str]:
    return [part for piece in separator.split(normalize("NFC", text)) if (part := piece.strip())]
