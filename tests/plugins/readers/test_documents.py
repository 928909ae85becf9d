import pytest

from tests.read_back import attempt, read
from tests.sample_files import WORD, docx, epub, paragraph, pdf

BODY = [(10, "Ordinary words that fill the rest of the page.")] * 3


def test_html_gives_only_what_a_visitor_sees(tmp_path):
    page = """<title>B&amp;B
    guide</title><style>p {}</style><script>var a</script><!-- note -->
    <main><p>One<p><span>he</span>llo<br>there</p><div hidden><p>gone</p></div>
    <b style="display: none">gone</b><svg><title>icon</title></svg>
    <table><tr><td>left<td>right</table></main>"""
    [document] = read(tmp_path / "a.html", page)
    assert (document.title, document.text) == ("B&B guide", "One\nhello\nthere\nleft\nright")


def test_deeply_nested_html_keeps_its_text(tmp_path):
    [document] = read(tmp_path / "deep.html", "<div>" * 20_000 + "bottom")
    assert (document.title, document.text) == ("deep", "bottom")


@pytest.mark.parametrize(
    ("content", "title"),
    [
        ("---\ntitle: 'Stated: here'\n---\n# Heading\nwords", "Stated: here"),
        ("A *fine* title\n===\nwords", "A fine title"),
        ("## Opening\nwords", "Opening"),
        ("```\n# comment\n```\nwords", "note"),
    ],
)
def test_markdown_titles(tmp_path, content, title):
    assert read(tmp_path / "note.md", content)[0].title == title


def test_markdown_loses_its_markup_and_keeps_its_front_matter(tmp_path):
    content = "---\ntags: [cats]\ndate: 2019-03-01\n---\n**Big** [cats](http://example.org)"
    [document] = read(tmp_path / "a.md", content)
    assert (document.text, document.fields) == ("Big cats", {"year": 2019, "keywords": ["cats"]})


@pytest.mark.parametrize(
    ("lines", "info", "title"),
    [
        (BODY, "/Title (Stated title)", "Stated title"),
        (BODY, "/Title (Node.js and ASP.net)", "Node.js and ASP.net"),
        (BODY, "/Title (Microsoft Word - draft.doc)", "paper"),
        ([(10, "Journal"), (18, "A large"), (18, "heading"), *BODY], "", "A large heading"),
    ],
)
def test_pdf_titles(tmp_path, lines, info, title):
    [document] = read(tmp_path / "paper.pdf", pdf([lines, [(10, "Last page")]], info))
    assert document.title == title
    assert document.text.endswith("page.\nLast page")


LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>"
LOCKED_CHAPTER = '<encryption><CipherReference URI="b/part%200.xhtml"/></encryption>'


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", pdf([[]]), "scanned"),
        ("a.pdf", pdf([BODY], trailer=LOCK), "encrypted"),
        ("a.pdf", pdf([BODY])[:80], "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
        ("a.docx", docx(paragraph("a" * 30_000_000)), "over the limit"),
        ("a.epub", epub("A", ["x"], {"META-INF/encryption.xml": LOCKED_CHAPTER}), "encrypted"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_document_is_named_with_its_cause(tmp_path, name, content, cause):
    documents, problems = attempt(tmp_path / name, content)
    assert not documents
    assert cause in problems.partition(f"{name}: ")[2]


def test_docx_has_tables_notes_and_a_title_in_a_localised_style(tmp_path):
    style = '<w:style w:styleId="1"><w:name w:val="heading 1"/></w:style>'
    table = f"<w:tbl><w:tr><w:tc>{paragraph('cell')}</w:tc></w:tr></w:tbl>"
    runs = "<w:p><w:r><w:t>sp</w:t><w:delText>old</w:delText><w:t>lit</w:t></w:r></w:p>"
    content = docx(
        runs + paragraph("标题", "1") + table,
        styles=f"<w:styles {WORD}>{style}</w:styles>",
        footnotes=f"<w:footnotes {WORD}>{paragraph('note')}</w:footnotes>",
    )
    [document] = read(tmp_path / "a.docx", content)
    assert (document.title, document.text) == ("标题", "split\n标题\ncell\nnote")


def test_epub_chapters_are_in_reading_order(tmp_path):
    [document] = read(tmp_path / "a.epub", epub("Book", ["<p>第一章</p>", "<p>two</p>"]))
    assert (document.title, document.text) == ("Book", "第一章\ntwo")
