"""The languages that have a stemmer or stop words, and their scripts."""

import unicodedata
from typing import NamedTuple

from searchclust.errors import OptionError


class Language(NamedTuple):
    """Snowball knows it by `name` in lower case. Its letters' Unicode names start with `script`."""

    code: str
    name: str
    script: str = "LATIN"


# An index stores positions in this table: append only. A script's first language is its default.
_TABLE = (
    Language("en", "English"),
    Language("zh", "Chinese", "CJK"),
    Language("ar", "Arabic", "ARABIC"),
    Language("hy", "Armenian", "ARMENIAN"),
    Language("eu", "Basque"),
    Language("ca", "Catalan"),
    Language("cs", "Czech"),
    Language("da", "Danish"),
    Language("nl", "Dutch"),
    Language("eo", "Esperanto"),
    Language("et", "Estonian"),
    Language("fi", "Finnish"),
    Language("fr", "French"),
    Language("de", "German"),
    Language("el", "Greek", "GREEK"),
    Language("he", "Hebrew", "HEBREW"),
    Language("hi", "Hindi", "DEVANAGARI"),
    Language("hu", "Hungarian"),
    Language("id", "Indonesian"),
    Language("ga", "Irish"),
    Language("it", "Italian"),
    Language("ja", "Japanese", "HIRAGANA"),
    Language("ko", "Korean", "HANGUL"),
    Language("lt", "Lithuanian"),
    Language("ne", "Nepali", "DEVANAGARI"),
    Language("no", "Norwegian"),
    Language("fa", "Persian", "ARABIC"),
    Language("pl", "Polish"),
    Language("pt", "Portuguese"),
    Language("ro", "Romanian"),
    Language("ru", "Russian", "CYRILLIC"),
    Language("sr", "Serbian", "CYRILLIC LATIN"),
    Language("st", "Sesotho"),
    Language("es", "Spanish"),
    Language("sv", "Swedish"),
    Language("ta", "Tamil", "TAMIL"),
    Language("th", "Thai", "THAI"),
    Language("tr", "Turkish"),
    Language("yi", "Yiddish", "HEBREW"),
    Language("bg", "Bulgarian", "CYRILLIC"),
    Language("uk", "Ukrainian", "CYRILLIC"),
    Language("vi", "Vietnamese"),
)
LANGUAGES = {language.code: language for language in _TABLE}
CODES = tuple(LANGUAGES)
NUMBERS = {code: number for number, code in enumerate(CODES)}
_BY_SCRIPT = {language.script: language.code for language in reversed(_TABLE)}
_BY_NAME = {name.lower(): language.code for language in _TABLE for name in language[:2]}


def language_code(given: str) -> str:
    """The code for "de", "German", "zh-TW" or "Chinese-Traditional"."""
    name = given.strip().lower().replace("_", "-").partition("-")[0]
    if name not in _BY_NAME:
        raise OptionError(f"Unknown language {given!r}. Choose from {', '.join(sorted(CODES))}.")
    return _BY_NAME[name]


def language_of(word: str, context: str) -> str:
    """The language of a folded word in a text: the text's own, unless the script says otherwise."""
    script = "LATIN" if word.isascii() else unicodedata.name(word[0], "CJK").partition(" ")[0]
    return context if script in LANGUAGES[context].script else _BY_SCRIPT.get(script, "en")
