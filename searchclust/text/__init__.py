"""Text analysis, shared by indexing, queries, features and snippets."""

from searchclust.text.analyzer import Analyzer
from searchclust.text.corpus import KEYWORDS, SECTIONS, TEXT, TITLE, Corpus
from searchclust.text.forms import Kind, key, stem, term_keys
from searchclust.text.languages import LANGUAGES, language_code
from searchclust.text.normalize import fold, is_unspaced
from searchclust.text.strings import Strings

__all__ = [
    "KEYWORDS",
    "LANGUAGES",
    "SECTIONS",
    "TEXT",
    "TITLE",
    "Analyzer",
    "Corpus",
    "Kind",
    "Strings",
    "fold",
    "is_unspaced",
    "key",
    "language_code",
    "stem",
    "term_keys",
]
