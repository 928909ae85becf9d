"""The interface in other languages, through gettext. Each has a folder of .po files in locale/."""

import gettext
import os
import re
from collections.abc import Iterable
from functools import cache
from io import BytesIO
from pathlib import Path

LANGUAGES = {"en": "English", "zh": "中文"}
LOCALE = Path(__file__).with_name("locale")
_PLACEHOLDER = re.compile(r"\{(\w+)[^{}]*\}")
_WEIGHTED = re.compile(r"([a-z]+)[^,;]*(?:;\s*q=(\d(?:\.\d*)?))?")
_LONGEST_MESSAGE = 1000  # bounds the time of matching, since a message may quote a reader's input


class Catalogue:
    """The translations of one language, from all of its .po files."""

    def __init__(self, language: str) -> None:
        self.translations, self._sentences = gettext.NullTranslations(), []
        for path in sorted((LOCALE / language).glob("*.po")):
            import polib  # English needs none

            entries = polib.pofile(str(path))
            self.translations.add_fallback(gettext.GNUTranslations(BytesIO(entries.to_binary())))
            self._sentences += [
                (_pattern(entry.msgid), entry.msgstr)
                for entry in entries
                if entry.msgstr and entry.msgid.endswith(".") and _PLACEHOLDER.search(entry.msgid)
            ]
        self._sentences.sort(key=lambda sentence: -len(sentence[0].pattern))  # most specific first

    def translate(self, text: str) -> str:
        """Text that was finished in English, such as an error's message or an option's help.

        A sentence is also found by its pattern: "No field 'x'." by "No field {name}.".
        """
        lookup = self.translations.gettext
        if not text or len(text) > _LONGEST_MESSAGE:
            return text
        if (whole := lookup(text)) != text:
            return whole
        for pattern, translation in self._sentences:
            if found := pattern.fullmatch(text):
                values = found.groupdict()
                return _PLACEHOLDER.sub(lambda name: lookup(values[name[1]]), translation)  # noqa: B023
        return text


catalogue = cache(Catalogue)


def language_of_browser(accept_language: str) -> str:
    """The language that an Accept-Language header ranks highest, of those that there are."""
    weighted = _WEIGHTED.findall(accept_language.lower())
    weights = [(code, float(weight or 1)) for code, weight in weighted]
    return _first_known(code for code, weight in sorted(weights, key=lambda w: -w[1]) if weight)


def language_of_system() -> str:
    """The language of the environment, by the variables that gettext reads."""
    names = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    setting = next(filter(None, map(os.environ.get, names)), "")
    return _first_known(re.split(r"[-_.]", locale)[0] for locale in setting.lower().split(":"))


def _first_known(codes: Iterable[str]) -> str:
    return next((code for code in codes if code in LANGUAGES), "en")


def _pattern(sentence: str) -> re.Pattern[str]:
    pieces = _PLACEHOLDER.split(sentence)  # text and names alternate
    parts = (f"(?P<{piece}>.+?)" if n % 2 else re.escape(piece) for n, piece in enumerate(pieces))
    return re.compile("".join(parts), re.DOTALL)
