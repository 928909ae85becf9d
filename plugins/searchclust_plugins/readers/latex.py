"""LaTeX documents: the words that would be printed, with the sections as anchors."""

import re
from collections.abc import Iterator

from searchclust import Document, hookimpl
from searchclust.document import MAX_DOCUMENT_CHARACTERS
from searchclust.errors import LimitError
from searchclust.reading import Reader, Source
from searchclust.reading.anchored import AnchoredText
from searchclust.reading.values import keywords_of, year_of
from searchclust.reading.wrapping import unwrap
from searchclust_plugins.readers import tex

_OPTION = r"\*?\s*(?:\[[^][\n]*\]\s*)?"
_ARGUMENT = r"\{((?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*\})*+\})*+\})*+)\}"
_HEADING = re.compile(rf"\\(?:part|chapter|(?:sub)*section|frametitle){_OPTION}{_ARGUMENT}")
_FACT = re.compile(rf"\\(title|author|date|keywords){_OPTION}{_ARGUMENT}")
_ABBREVIATION = re.compile(rf"\\(?:(?:re)?newcommand\*?|def)\s*\{{?\\([a-zA-Z]+)\}}?\s*{_ARGUMENT}")
_SLIDE = re.compile(r"\\begin\{frame\}(?:<[^<>]*>)?(?:\[[^][\n]*\])?(?=\{)")
# Placements, widths and the formats of columns, which the converter would take for words.
_SETTINGS = re.compile(
    r"(\\begin\{(?:figure|table|frame|itemize|enumerate|algorithm)\*?\})\[[^][\n]*\]"
    r"|(\\begin\{(?:longtable|tabularx|minipage|thebibliography|multicols|subfigure|column)\})"
    rf"(?:\[[^][\n]*\])?(?:{_ARGUMENT})++"
)
_MACRO = re.compile(r"\\([a-zA-Z]+)(?:\{\})?")
# Code is found before comments, since a per cent sign in it starts none.
_CODE_OR_COMMENT = re.compile(
    r"(?s)\\begin\{(?P<kind>verbatim|Verbatim|lstlisting|minted|comment|tikzpicture)\}"
    r"(?:\[[^][]*\])?(?:\{\w*\})?(?P<block>.*?)(?:\\end\{(?P=kind)\}|\Z)"
    r"|\\verb\*?(?P<mark>[^a-zA-Z\s])(?P<inline>[^\n]*?)(?P=mark)"
    r"|(?P<kept>\\(?:url|href)\{[^{}]*\}|\\.)|%[^\n]*(?:\n[ \t]*+(?!\n))?"
)
_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_"}
    | {"\\": r"{\textbackslash}", "{": r"{\textbraceleft}", "}": r"{\textbraceright}"}
)
_NEXT_AUTHOR = re.compile(r"\\(?:and|And|AND)\b")
_LONGEST_ABBREVIATION = 200


def read(source: Source) -> Iterator[Document]:
    latex = source.text()
    if len(latex) > MAX_DOCUMENT_CHARACTERS:
        raise LimitError(f"it is over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters")
    latex = _expand_abbreviations(_CODE_OR_COMMENT.sub(_without_comment, latex))
    facts: dict[str, list[str]] = {"title": [], "author": [], "date": [], "keywords": []}
    for name, value in _FACT.findall(latex):
        facts[name].append(value)
    # A chapter that another file includes has no preamble.
    body = latex.split(r"\begin{document}", 1)[-1].partition(r"\end{document}")[0]
    body = _SETTINGS.sub(r"\1\2 ", _SLIDE.sub(r"\\frametitle", body))
    opening, *sections = _HEADING.split(_FACT.sub("", body))
    text = AnchoredText()
    _add_paragraphs(text, opening)
    for heading, section in zip(sections[::2], sections[1::2], strict=True):
        text.add_heading(_line(heading))
        _add_paragraphs(text, section)
    title = _line("".join(facts["title"][:1] or sections[:1]))
    if title or text:
        people = (person for names in facts["author"] for person in _NEXT_AUTHOR.split(names))
        yield source.document(
            title,
            text,
            # An affiliation follows a name on the next line.
            authors=[name for each in people if (name := _line(each.partition("\\\\")[0]))],
            year=year_of(_line(" ".join(facts["date"]))),
            keywords=keywords_of(_line(", ".join(facts["keywords"]))),
        )


def _without_comment(found: re.Match[str]) -> str:
    if found["kind"] in ("comment", "tikzpicture"):
        return ""
    if found["kind"]:
        return f"\n\n{found['block'].translate(_ESCAPES)}\n\n"
    return found["kept"] or (found["inline"] or "").translate(_ESCAPES)


def _expand_abbreviations(latex: str) -> str:
    """Expand the author's own macros that take no argument, such as the name of a system."""
    defined = {n: v for n, v in _ABBREVIATION.findall(latex) if len(v) <= _LONGEST_ABBREVIATION}
    return _MACRO.sub(
        lambda macro: f"{{{defined[macro[1]]}}}" if macro[1] in defined else macro[0],
        _ABBREVIATION.sub("", latex),
    )


def _add_paragraphs(text: AnchoredText, latex: str) -> None:
    for paragraph in re.split(r"\n\s*\n", _plain(latex)):
        text.add(unwrap(paragraph))


def _line(latex: str) -> str:
    return unwrap(_plain(latex))


def _plain(latex: str) -> str:
    try:
        return tex.to_text(latex)
    except Exception:  # the converter fails in many ways on faulty LaTeX; the words are still kept
        return re.sub(r"\\[a-zA-Z]+|[{}]", " ", latex)


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("latex", read, (".tex", ".ltx", ".latex"), "LaTeX documents")]
