"""Text analysis, shared by indexing, queries, features and snippets."""

from searchclust.text.analysed import AnalysedDocuments
from searchclust.text.analyzer import Analyzer
from searchclust.text.chinese import DEFAULT_SEGMENTER, USER_WORD_COUNT
from searchclust.text.corpus import (
    ELLIPSIS_FORM,
    KEYWORDS,
    LONG_TEXT,
    SECTIONS,
    TEXT,
    TITLE,
    Corpus,
)
from searchclust.text.forms import FORM, Kind, key, stem, term_keys
from searchclust.text.languages import CODES, LANGUAGES, NUMBERS, language_code
from searchclust.text.normalize import fold, is_unspaced
from searchclust.text.stopwords import stop_words
from searchclust.text.strings import Strings

__all__ = [
    "CODES",
    "DEFAULT_SEGMENTER",
    "ELLIPSIS_FORM",
    "FORM",
    "KEYWORDS",
    "LANGUAGES",
    "LONG_TEXT",
    "NUMBERS",
    "SECTIONS",
    "TEXT",
    "TITLE",
    "USER_WORD_COUNT",
    "AnalysedDocuments",
    "Analyzer",
    "Corpus",
    "Kind",
    "Strings",
    "fold",
    "is_unspaced",
    "key",
    "language_code",
    "stem",
    "stop_words",
    "term_keys",
]
