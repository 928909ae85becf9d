"""The Chinese interface. A string that a reader can meet must have a translation."""

import ast
import re
from pathlib import Path

import polib
import pytest
from jinja2 import nodes
from jinja2.ext import extract_from_ast

import searchclust
from searchclust.folders.notes import MESSAGES
from searchclust.registry import installed
from searchclust.web.pages.controls import GENERAL, pickers
from searchclust.web.pages.state import PageState
from searchclust.web.rendering import environment
from searchclust.web.report import to_html
from searchclust.web.translation import LANGUAGES, LOCALE, catalogue, language_of_browser

OTHERS = [language for language in LANGUAGES if language != "en"]
ENGLISH = environment("en")
SOURCES = {name: ENGLISH.loader.get_source(ENGLISH, name)[0] for name in ENGLISH.list_templates()}
CHINESE = {"accept-language": "zh-CN,zh;q=0.9,en;q=0.8"}
HAN = re.compile("[一-鿿]")


def entries(language):
    return [e for path in (LOCALE / language).glob("*.po") for e in polib.pofile(str(path))]


def raised_sentences(folder):
    """The messages of the errors that a package raises, with "x" for each value."""
    for path in (Path(searchclust.__file__).parent / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Raise) and getattr(node.exc, "args", None):
                message = node.exc.args[0]
                pieces = message.values if isinstance(message, ast.JoinedStr) else [message]
                text = "".join(str(p.value) if isinstance(p, ast.Constant) else "x" for p in pieces)
                if text.endswith("."):
                    yield text


@pytest.mark.parametrize("language", OTHERS)
@pytest.mark.parametrize("template", SOURCES)
def test_every_string_of_a_template_is_translated(language, template):
    calls = extract_from_ast(ENGLISH.parse(SOURCES[template]), ("_", "ngettext"), False)
    translated = {entry.msgid for entry in entries(language) if entry.translated()}
    assert [texts[0] for _, _, texts in calls if texts[0] not in translated] == []


@pytest.mark.parametrize("template", sorted(SOURCES.keys() - {"docs.html"}))
def test_no_template_has_words_outside_gettext(template):
    pieces = ENGLISH.parse(SOURCES[template]).find_all(nodes.TemplateData)
    html = " ".join(piece.data for piece in pieces)
    html = re.sub(r'[\w-]+="[^"A-Za-z]*"', " ", html)  # a macro may give only attributes
    spoken = re.findall(r'(?:title|aria-label|placeholder|alt)="([^"]*)"', html)
    text = " ".join([re.sub(r"<[^>]*>", " ", html), *spoken])
    assert set(re.findall(r"[A-Za-z]{2,}", text)) <= {"searchclust"}


@pytest.mark.parametrize("language", OTHERS)
def test_options_notes_and_errors_are_translated(language):
    plugins, controls = installed(), list(GENERAL)
    for kind, parameter in (("clusterers", "algorithm"), ("refiners", "refine")):
        for name in plugins.all(kind):
            controls += [
                c for side in pickers(PageState(((parameter, name),)), plugins) for c in side
            ]
    texts = {text for control in controls for text in (control.label, control.help) if text}
    texts |= {*MESSAGES.values(), *raised_sentences("query"), *raised_sentences("web/pages")}
    assert sorted(text for text in texts if catalogue(language).translate(text) == text) == []


@pytest.mark.parametrize("language", OTHERS)
def test_translations_keep_their_placeholders(language):
    for entry in entries(language):
        names = set(re.findall(r"\{(\w+)", entry.msgid))
        for text in filter(None, [entry.msgstr, *entry.msgstr_plural.values()]):
            assert set(re.findall(r"\{(\w+)", text)) == names, entry.msgid


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("", "en"),
        ("zh-TW", "zh"),
        ("fr, zh;q=0.8, en;q=0.5", "zh"),
        ("zh;q=0.2, en-GB;q=0.9", "en"),
        ("zh;q=0", "en"),
        ("*;q=., ;;", "en"),
    ],
)
def test_the_browser_chooses_the_language(header, language):
    assert language_of_browser(header) == language


def test_the_switch_overrides_the_browser_from_then_on(client):
    assert "全部结果" in client.get("/?q=survey", headers=CHINESE).text
    assert "All results" in client.get("/?q=survey&lang=en", headers=CHINESE).text
    assert "Similar documents" in client.get("/document?id=baking-1", headers=CHINESE).text


@pytest.mark.parametrize(
    "address",
    [
        "/?q=NOT+OR+x",
        f"/?q={'(' * 99}x",
        "/?q=survey&algorithm=kmeans&kmeans.k=-3",
        "/?q=survey&algorithm=nope",
        "/?q=survey&filter=colour=red",
        "/?q=survey&folder=99",
        "/document?id=<missing>",
        "/nowhere",
    ],
)
def test_errors_are_shown_in_chinese(client, address):
    [message] = re.findall(
        r'role="alert">(.*?)</p>', client.get(address, headers=CHINESE).text, re.S
    )
    assert HAN.search(message)
    assert "<" not in message


def test_the_report_is_in_the_language_of_the_environment(index, monkeypatch):
    result = index.search("survey")
    monkeypatch.setenv("LANGUAGE", "zh_CN:en")
    assert "全部结果" in to_html(result)
    assert "All results" in to_html(result, "en")
