"""Turns text into a `Corpus`."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import filterfalse

import numpy as np
from xxhash import xxh3_64_hexdigest

from searchclust.arrays import Array, owners
from searchclust.document import Document
from searchclust.errors import OptionError
from searchclust.lazy import cached_property
from searchclust.plugin import Segmenter
from searchclust.registry import Registry, installed
from searchclust.settings import Settings
from searchclust.text.chinese import DEFAULT_SEGMENTER
from searchclust.text.corpus import END_FORM, SECTIONS, Corpus
from searchclust.text.detect import detect
from searchclust.text.forms import (
    END,
    LETTER,
    NEW_HEADING,
    NEW_KEYWORD,
    NEW_PASSAGE,
    RESERVED,
    SEAM,
    UNDERSCORE,
    describe,
    restored,
    with_tails,
)
from searchclust.text.languages import CODES, NUMBERS, language_code
from searchclust.text.normalize import is_unspaced, without_markup
from searchclust.text.passages import is_one_passage, passage_spans
from searchclust.text.strings import Strings
from searchclust.text.tokenizer import numbered_pieces
from searchclust.text.unspaced import with_seams

_TOKEN = re.compile(f"{LETTER}++")
_RESERVED = re.compile(f"[{''.join(RESERVED)}]")
_BATCH = 1_000_000  # characters
# A little of each script, so that a new stemmer, segmenter or OpenCC shows in the fingerprint.
_PROBE = (
    "Generously running naïve C++ tests; Häuser, книгами, ＢＥＲＴ_2 "
    "南京市长江大桥的研究生在乾燥的後院裡學習神經網絡，データベースとは ภาษาไทยง่าย"
)


@dataclass(frozen=True)
class Analyzer:
    """Tokens and stems for a stated `language`, or for each document's own."""

    language: str | None = None
    user_words: tuple[str, ...] = ()
    segmenter: str | None = None
    plugins: Registry | None = None

    def __post_init__(self) -> None:
        if self.language is not None:
            object.__setattr__(self, "language", language_code(self.language))
        if self.segmenter == DEFAULT_SEGMENTER.name:  # naming the default changes nothing
            object.__setattr__(self, "segmenter", None)

    @classmethod
    def of(cls, settings: Settings, plugins: Registry | None = None) -> Analyzer:
        """The analyser of an index. Its segmenter is looked for among the `plugins`."""
        return cls(settings.language, settings.user_words, settings.segmenter, plugins)

    def find_segmenter(self) -> Segmenter:
        """Looked up only when needed, so that an index can be exported or changed without it."""
        if self.segmenter is None:
            return DEFAULT_SEGMENTER
        try:
            found: Segmenter = (self.plugins or installed()).get("segmenters", self.segmenter)
        except OptionError as error:
            raise OptionError(f"{error} Or install the plugin that provides it.") from None
        return found

    def analyse(self, documents: Iterable[Document]) -> Corpus:
        """Whole documents, each judged by itself, as an index stores them."""
        analyse = partial(self._analyse, language=self.language, together=False)
        first, *others = _batches(documents, ())
        if not others:
            return analyse(first)
        # NumPy works on one batch while Python works on the other.
        with ThreadPoolExecutor(2) as threads:
            return Corpus.concat(list(threads.map(analyse, [first, *others])))

    def excerpts(
        self, documents: Iterable[Document], words: Sequence[str] = (), fields: Sequence[str] = ()
    ) -> Corpus:
        """The excerpts of hits around `words`, from the named `fields` if there are any.

        A hit too short to show its language takes that of the others.
        """
        wholes = (self._analyse(b, self.language, True) for b in _batches(documents, fields))
        return Corpus.concat([whole.excerpts(None, words) for whole in wholes])

    def phrases(self, texts: Iterable[str], language: str | None = None) -> Corpus:
        """Short texts, such as queries or names, each as the title of a document.

        They are too short for detection: the language is the given or stated one, else English.
        """
        sections = [section for text in texts for section in (text, "", "")]
        return self._analyse(sections, language or self.language or "en", together=False)

    def values(self, texts: Iterable[str]) -> Corpus:
        """The values of metadata fields, each as a title. They are matched without stemming."""
        english = replace(self, language="en")
        return english.analyse(Document(title=text) for text in texts).unstemmed()

    def words(self, text: str) -> list[str]:
        """The words of a text, as written."""
        return list(map(restored, _TOKEN.findall(self._joined([text]))[:-1]))

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the settings, and with any library that analyses differently."""
        probe = self.phrases([_PROBE])
        terms = probe.forms["term"][probe.tokens].tolist()
        return xxh3_64_hexdigest(repr((self.language, self.user_words, terms)).encode())

    def _joined(self, sections: Sequence[str]) -> str:
        """All the sections as one text, in which a token is any run of `LETTER`s."""
        text = "".join(sections)
        if any(reserved in text for reserved in RESERVED):
            sections = [_RESERVED.sub(" ", section) for section in sections]
        if "&" in text or "<" in text:
            sections = [without_markup(s) if "&" in s or "<" in s else s for s in sections]
        if "+" in text or "#" in text:
            sections = [with_tails(s) if "+" in s or "#" in s else s for s in sections]
        if not text.isascii():  # some systems save a letter and its marks as separate characters
            sections = [unicodedata.normalize("NFC", section) for section in sections]
        text = f"{SEAM}{END}{SEAM}".join([*sections, ""]).replace("_", UNDERSCORE)
        if any(map(is_unspaced, filterfalse(str.isascii, sections))):
            text = with_seams(text, self.user_words, self.find_segmenter())
        return text

    def _analyse(self, sections: Sequence[str], language: str | None, together: bool) -> Corpus:
        stream, distinct = numbered_pieces(self._joined(sections))
        gaps, tokens = stream[::2].copy(), stream[1::2].copy()
        bounds = np.concatenate([[0], np.flatnonzero(tokens == END_FORM) + 1])
        forms, surfaces = describe(distinct, language or "en")
        languages = np.full(len(sections) // SECTIONS, NUMBERS[language or "en"], np.uint8)
        corpus = Corpus(tokens, gaps, bounds, languages, forms, surfaces)
        if language or not sections:
            return corpus
        documents = owners(bounds[::SECTIONS])
        languages = detect(corpus, documents, together=together)
        corpus = replace(corpus, languages=languages)
        return _restemmed(corpus, distinct, documents) if _foreign(languages).any() else corpus


def _foreign(languages: Array) -> Array:
    """The script alone tells Chinese words, and other words among them count as English."""
    foreign: Array = languages > NUMBERS["zh"]
    return foreign


def _restemmed(english: Corpus, pieces: list[str], documents: Array) -> Corpus:
    """Describe again the words of those documents that turned out not to be English."""
    tokens, forms, surfaces = english.tokens.copy(), [english.forms], [english.surfaces]
    languages = english.languages
    # Each token's language. A closing token gets 0, which is English, and so keeps its form.
    spoken = languages[documents] * (tokens != END_FORM)
    for number in np.unique(languages[_foreign(languages)]).tolist():
        theirs = spoken == number
        used, renumbered = np.unique(tokens[theirs], return_inverse=True)
        if len(used):
            tokens[theirs] = renumbered + sum(map(len, forms))
            records, written = describe([pieces[form] for form in used.tolist()], CODES[number])
            forms.append(records)
            surfaces.append(written)
    table, written_all = np.concatenate(forms), Strings.concat(surfaces)
    corpus = replace(english, tokens=tokens, forms=table, surfaces=written_all)
    return corpus.take(np.arange(len(corpus)))  # drops the forms that nothing uses now


def _batches(documents: Iterable[Document], fields: Sequence[str]) -> Iterator[list[str]]:
    """The documents' sections, a few at a time: tokens take much memory while they are strings."""
    batch, characters = list[str](), 0
    for document in documents:
        if characters > _BATCH:
            yield batch
            batch, characters = [], 0
        batch += (sections := _sections(document, fields))
        characters += sum(map(len, sections))
    yield batch


def _sections(document: Document, fields: Sequence[str]) -> tuple[str, str, str]:
    """The title, the text and the keywords, with marks between passages and between keywords."""
    if fields:
        others = [value for name in fields if name != "title" for value in document.values(name)]
        title = document.title if "title" in fields else ""
        return _unmarked(title), _unmarked("\n\n".join(others)), ""
    text, keywords = _unmarked(document.text), ""
    if not is_one_passage(document):
        text = "".join(
            (NEW_HEADING if opens_heading else NEW_PASSAGE) * (start > 0) + text[start:end]
            for start, end, _, opens_heading in passage_spans(document)
        )
    if "keywords" in document.fields:
        keywords = f";{NEW_KEYWORD}".join(map(_unmarked, document.values("keywords")))
    return _unmarked(document.title), text, keywords


def _unmarked(text: str) -> str:
    return text.replace(NEW_PASSAGE, " ").replace(NEW_HEADING, " ").replace(NEW_KEYWORD, " ")
