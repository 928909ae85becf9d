"""Turns what was typed into a query tree."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from searchclust.errors import QueryError
from searchclust.query import catalogue, limits, ranges, syntax, tree
from searchclust.text import Analyzer, fold, is_unspaced
from searchclust.text.forms import LETTER

_FUZZY = re.compile(r"(?P<text>.*\D)~(?P<edits>[0-9]{1,3})?(?:/(?P<prefix>[0-9]{1,3}))?")
_WILD = re.compile(rf"\*|\?{LETTER}")  # a question mark that ends a word is punctuation
_LEADING_QUESTION_MARK = re.compile(r"^\?(?=\w{3})")
_SENTENCE_WORDS = 4
_GLOB = re.compile(rf"(?:{LETTER}|[*?])+")
_PAUSE = re.compile(r"[;!?…—，。；！？、]|[,:](?!\d)|--")
_POSSESSIVE = re.compile(r"(?<=\w)'[sS](?=\W*$)")
_LESS_NUMBER = re.compile(r"-\d\S*")  # as in "windows -10"


def parse(text: str, analyzer: Analyzer, fields: Collection[str]) -> tree.Query:
    """`fields` are the metadata fields that the index has."""
    if not text.strip():
        raise QueryError("The query is empty.")
    query = _Converter(text, analyzer, fields).convert(syntax.read(text, fields))
    if query is None:
        raise QueryError("The query has no word to search for.")
    return query


class _Converter:
    """Gives None for a part without words."""

    def __init__(self, typed: str, analyzer: Analyzer, fields: Collection[str]) -> None:
        self._typed, self._analyzer, self._fields = typed, analyzer, fields
        self._is_sentence = len(typed.split()) >= _SENTENCE_WORDS
        self._seen_words, self._word_count, self._pattern_count = set[str](), 0, 0

    def convert(self, node: Any, plain: bool = True) -> tree.Query | None:
        """`plain` says that no operator or boost stands over the node."""
        plain = plain and node.boost == 1
        if isinstance(node, syntax.Group):
            query = self._group(node, plain and not node.operator)
        else:
            query = self._leaf(node, plain and not node.text.startswith("+"))
        return tree.Boost(query, node.boost) if query and node.boost != 1 else query

    def _group(self, group: syntax.Group, plain: bool) -> tree.Query | None:
        parts = [self.convert(node, plain) for node in group]
        match group.operator:
            case "NOT":
                return parts[0] and tree.Not(parts[0])
            case "AND":
                return _all(parts)
            case "OR":
                return _any(parts)
            case "ANDNOT":
                return _all([parts[0], *(part and tree.Not(part) for part in parts[1:])])
            case "ANDMAYBE":
                return _all(parts[:1], parts[1:])
            case "REQUIRE":
                return _all([parts[0], *(part and tree.Boost(part, 0) for part in parts[1:])])
        small = [_is_small(node) for node in group]
        if not all(small) and group[-1].is_text() and group[-1].text.isascii():
            small[-1] = False  # no question ends in one, but "vitamin a" and "doctor who" do
        return _side_by_side(parts, small)

    def _leaf(self, node: Any, plain: bool) -> tree.Query | None:
        field, word = node.fieldname or (None, None)
        if word is None or syntax.kind_of(node) == "range":
            return self._clause(node, field, plain and field is None)
        as_words = _all([self._text(None, word), self._clause(node, None)])
        return as_words if field == "text" else _any([self._clause(node, field), as_words])

    def _clause(self, node: Any, field: str | None, plain: bool = False) -> tree.Query | None:
        kind = syntax.kind_of(node)
        if field == tree.ID:
            return self._id(node, kind)
        if kind == "range":
            low, high = ((node.match[end] or "").strip("'\"*") for end in ("low", "high"))
            closed = node.match["open"] == "[", node.match["close"] == "]"
            return self._range(field, low, high, *closed)
        if kind == "phrase":
            phrase = self._phrase(field, node.text, max(int(node.match["slop"] or 1), 1))
            return self._as_value(field, node.text, phrase) if tree.is_metadata(field) else phrase
        if kind == "address":
            return self._address(field, node.text)
        if field is None and _LESS_NUMBER.fullmatch(node.text) and node.text != self._typed.strip():
            excluded = self._text(None, node.text)
            return excluded and tree.Not(excluded)
        return self._bare(field, node.text, plain)

    def _address(self, field: str | None, url: str) -> tree.Query | None:
        """A URL finds documents that have it or mention it, and a DOI's link finds its paper."""
        places = [field] if field or tree.URL not in self._fields else [None, tree.URL]
        found = [self._phrase(place, url) for place in places]
        doi_field = syntax.resolve_field("doi", self._fields)
        if doi_field and field in (None, doi_field) and (doi := catalogue.doi_in_link(url)):
            found.append(self._phrase(doi_field, doi))
        return _any(found)

    def _id(self, node: Any, kind: str) -> tree.Query:
        if kind == "range":
            raise QueryError("An id is matched whole or by a wildcard, not by a range.")
        start, end = node.match.span("text") if kind else (node.startchar, node.endchar)
        text = self._typed[start:end]
        if not kind and "*" in text:
            return self._counted(tree.Pattern(tree.ID, text))
        return tree.Word(tree.ID, text)

    def _bare(self, field: str | None, text: str, plain: bool) -> tree.Query | None:
        """What stands between two spaces."""
        if text == "*:*" or not text.strip("*"):
            return self._counted(tree.Everything(field))
        if tree.is_metadata(field) and (bounded := self._short_range(field, text.rstrip(",;"))):
            return bounded
        if found := _FUZZY.fullmatch(text):
            edits, prefix = int(found["edits"] or 1), int(found["prefix"] or 0)
            limits.check(edits, limits.MAX_EDITS, "edits for a fuzzy word")
            words = map(fold, self._words(found["text"]))
            return _all(self._counted(tree.Fuzzy(field, word, edits, prefix)) for word in words)
        if self._is_sentence:  # there it is a quotation mark that was saved in a wrong encoding
            text = _LEADING_QUESTION_MARK.sub("", text)
        if _WILD.search(text):
            return _all(self._glob(field, glob) for glob in _GLOB.findall(text))
        if tree.is_metadata(field):
            return self._as_value(field, text.rstrip(",;"), self._text(field, text))
        return self._text(field, text, plain)

    def _short_range(self, field: str | None, text: str) -> tree.Query | None:
        """A range without brackets, if the text is one."""
        if compared := ranges.comparison(field, text):
            return self._counted(compared)
        if ends := ranges.dotted_ends(text):
            return self._range(field, *ends)
        if ends := ranges.year_ends(text):  # a value may be "2018-2019" itself
            return _any([self._range(field, *ends), self._phrase(field, text)])
        return None

    def _as_value(
        self, field: str | None, text: str, as_words: tree.Query | None
    ) -> tree.Query | None:
        """In a metadata field, a number, a date or an ISBN matches however it is spelt."""
        if catalogue.holds_isbns(field) and (isbn := catalogue.isbn_word(text)):
            return _any([tree.Word(field, isbn), as_words])
        equal = ranges.equal_to(field, text)
        if equal and not text[0].isalnum():  # as a word, "-5" or ".5" would be "5"
            return equal
        return _any([equal, as_words])

    def _glob(self, field: str | None, glob: str) -> tree.Query | None:
        if not _WILD.search(glob) or not glob.strip("*?"):
            return self._text(field, glob)
        pattern = self._counted(tree.Pattern(field, fold(glob)))
        # Nobody can know where the segmenter cut, so the characters count by themselves too.
        return _any([pattern, self._text(field, glob)]) if is_unspaced(glob) else pattern

    def _text(self, field: str | None, text: str, plain: bool = False) -> tree.Query | None:
        """Words joined as in "COVID-19" are a phrase; those of a Chinese sentence are not."""
        parts: list[tree.Query | None] = []
        for piece in _PAUSE.split(text):
            if is_unspaced(piece) and not tree.is_metadata(field):
                parts += [tree.Word(field, word, plain) for word in self._words(piece)]
            else:
                parts.append(self._phrase(field, _POSSESSIVE.sub("", piece), plain=plain))
        small = [part is not None and tree.is_small(part) for part in parts]
        return _side_by_side(parts, small) if is_unspaced(text) else _all(parts)

    def _phrase(
        self, field: str | None, text: str, slop: int = 1, plain: bool = False
    ) -> tree.Query | None:
        words = self._words(text)
        if len(words) > 1:
            return tree.Phrase(field, text, slop, plain)
        return tree.Word(field, words[0], plain) if words else None

    def _range(self, field: str | None, low: str, high: str, *closed: bool) -> tree.Query:
        if not low and not high:
            return self._counted(tree.Everything(field))
        return self._counted(ranges.between(field, low, high, *closed))

    def _words(self, text: str) -> list[str]:
        words = self._analyzer.words(text)
        self._word_count += len(words)
        self._seen_words.update(map(str.lower, words))
        limits.check(self._word_count, limits.MAX_WORDS, "words")
        limits.check(len(self._seen_words), limits.MAX_DIFFERENT_WORDS, "different words")
        return words

    def _counted(self, pattern: tree.Query) -> tree.Query:
        self._pattern_count += 1
        limits.check(self._pattern_count, limits.MAX_PATTERNS, "wildcards, fuzzy words and ranges")
        return pattern


def _is_small(node: Any) -> bool:
    """Capitals make a real word of one, as in "WHO report"."""
    kind = syntax.kind_of(node)
    if kind or isinstance(node, syntax.Group) or node.fieldname:
        return kind == "stray"
    word = _POSSESSIVE.sub("", node.text)
    if not word.isascii():
        return fold(word) in tree.SMALL_WORDS
    capitals = word.isupper() and (len(word) > 1 or node.startchar > 0)
    return word.lower() in tree.SMALL_WORDS and not capitals


def _side_by_side(parts: Sequence[tree.Query | None], small: Sequence[bool]) -> tree.Query | None:
    """Small words are optional, provided that other words are sought in the text."""
    real = [part for part, is_small in zip(parts, small, strict=True) if part and not is_small]
    if not any(map(_seeks_text, real)):
        return _all(parts)
    return _all(real, [part for part in parts if part not in real])


def _seeks_text(query: tree.Query) -> bool:
    match query:
        case tree.And(parts) | tree.Or(parts):
            return any(map(_seeks_text, parts))
        case tree.Boost(inner) | tree.Ranked(inner):
            return _seeks_text(inner)
        case tree.Not() | tree.Everything():
            return False
    return not tree.is_metadata(query.field)


def _all(
    required: Iterable[tree.Query | None], optional: Iterable[tree.Query | None] = ()
) -> tree.Query | None:
    needed, extra = _distinct(required), _distinct(optional)
    if not needed:
        return _any(extra)
    return tree.And(needed, extra) if extra or len(needed) > 1 else needed[0]


def _any(alternatives: Iterable[tree.Query | None]) -> tree.Query | None:
    distinct = _distinct(alternatives)
    return tree.Or(distinct) if len(distinct) > 1 else next(iter(distinct), None)


def _distinct(parts: Iterable[tree.Query | None]) -> tuple[tree.Query, ...]:
    return tuple(dict.fromkeys(filter(None, parts)))
