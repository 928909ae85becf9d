import pytest

from tests.read_back import attempt, read
from tests.sample_files import WORD, docx, epub, notebook, odf, paragraph, pdf, pptx, shape

BODY = [(10, "Ordinary words that fill the rest of the page.")] * 3


def test_html_gives_only_what_a_visitor_sees(tmp_path):
    page = """<title>B&amp;B
    guide</title><style>p {}</style><script>var a</script><!-- note -->
    <main><p>One<p><span>he</span>llo<br>there</p><div hidden><p>gone</p></div>
    <b style="display: none">gone</b><svg><title>icon</title></svg>
    <table><tr><td>left<td>right</table></main>"""
    [document] = read(tmp_path / "a.html", page)
    assert (document.title, document.text) == ("B&B guide", "One\n\nhello\nthere\n\nleft\nright")


def test_deeply_nested_html_keeps_its_text(tmp_path):
    [document] = read(tmp_path / "deep.html", "<div>" * 20_000 + "bottom")
    assert (document.title, document.text) == ("deep", "bottom")


def places(document):
    """Each anchor's heading and fragment, and the word that it starts at."""
    return [(a.heading, a.fragment, document.text[a.start :].split()[0]) for a in document.anchors]


def test_html_headings_and_defined_terms_are_anchors(tmp_path):
    page = """<section id="top"><span id="old"></span><h1>Bees<a href="#top">¶</a></h1>Intro
    <h2><a name="hives"></a>Hives</h2><dl><dt id="queen">Queen<dd>Lays eggs</dl>
    <h2 id="own"><span>Honey</span></h2><h2>Wax</h2></section>"""
    [document] = read(tmp_path / "a.html", page)
    assert places(document) == [
        ("Bees", "top", "Bees"),
        ("Hives", "hives", "Hives"),
        ("Hives", "queen", "Queen"),
        ("Honey", "own", "Honey"),
        ("Wax", None, "Wax"),
    ]


@pytest.mark.parametrize(
    "page",
    [
        "<div>Donate</div><main><p>Bees fly</p><nav>Next</nav></main>",
        '<div role="main">Bees fly</div><p>Donate',
        "<nav>Home</nav><p>Bees fly</p><aside>Adverts</aside><footer>Donate</footer>",
        '<ul class="top-menu"><li><a href="/">Home</a></ul>Bees fly<div id="footer">Donate</div>',
        '<div class="has-sidebar"><div class="menu">Bees fly</div></div>',
        "<article><footer>Bees fly</footer></article>",
        '<a class="skip-link" href="#a">Skip</a><header>Honey Ltd</header>Bees fly',
        "<header><h1>Bees fly</h1></header><footer>Donate</footer>",
        "<nav>Bees fly</nav>",
    ],
)
def test_html_loses_its_navigation_and_keeps_its_content(tmp_path, page):
    assert read(tmp_path / "a.html", page)[0].text == "Bees fly"


def test_an_unclosed_menu_does_not_take_the_article_with_it(tmp_path):
    [document] = read(tmp_path / "a.html", "<p>Hello<nav><a>Home</a><p>" + "Bees fly. " * 200)
    assert document.text.count("Bees") == 200


@pytest.mark.parametrize(
    "line",
    [
        "Use the <title> tag",
        "Put it between <title> and </title> tags",
        "<script> runs code",
        "<textarea> takes text",
        "<!-- starts a comment",
        "if a<b then zebra holds while c>d",
        "A List<String> of names",
    ],
)
def test_markdown_keeps_the_tags_that_it_mentions(tmp_path, line):
    [document] = read(tmp_path / "a.md", f"{line}\n\n## Later\n\nThe *end*")
    assert document.text == f"{line}\n\nLater\n\nThe end"
    assert places(document) == [("Later", None, "Later")]


def test_markdown_loses_its_html(tmp_path):
    content = (
        '<div align="center">\n\nCO<sub>2</sub> <img src="a.png"> rises<!-- why -->\n\n</div>\n\n'
        "<script>\nvar a\n\nvar b\n</script>\n\n<details>\n<summary>More</summary>\n</details>"
    )
    assert read(tmp_path / "a.md", content)[0].text == "CO2 rises\n\nMore"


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
    assert document.text == "Big cats"
    assert (document.fields["year"], document.fields["keywords"]) == (2019, ["cats"])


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
    assert (document.title, document.text) == ("标题", "split\n\n标题\n\ncell\n\nnote")


def test_epub_chapters_are_in_reading_order(tmp_path):
    [document] = read(tmp_path / "a.epub", epub("Book", ["<p>第一章</p>", "<p>two</p>"]))
    assert (document.title, document.text) == ("Book", "第一章\n\ntwo")


def test_docx_headings_are_anchors_and_ruby_readings_are_left_out(tmp_path):
    ruby = "<w:ruby><w:rt><w:r><w:t>hǎi</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>海</w:t></w:r>"
    body = paragraph("Ports", "Heading2") + f"<w:p><w:r>{ruby}</w:rubyBase></w:ruby></w:r></w:p>"
    [document] = read(tmp_path / "a.docx", docx(paragraph("Intro") + body))
    assert document.text == "Intro\n\nPorts\n\n海"
    assert places(document) == [("Ports", None, "Ports")]


def test_epub_chapters_are_named_by_their_headings_or_the_table_of_contents(tmp_path):
    point = '<navPoint><navLabel>Spring</navLabel><content src="part%200.xhtml#a"/></navPoint>'
    contents = {"b/toc.ncx": f"<ncx><navMap>{point}</navMap></ncx>"}
    content = epub("Book", ["<p>Buds", '<h2 id="x">Summer</h2>Fruit'], contents)
    [document] = read(tmp_path / "a.epub", content)
    assert places(document) == [("Spring", None, "Buds"), ("Summer", None, "Summer")]


def slides(document):
    return [(a.page, a.heading, document.text[a.start :].split()[0]) for a in document.anchors]


def test_pptx_slides_come_in_order_with_their_notes_and_without_their_numbers(tmp_path):
    link = '<Relationships><Relationship Type="a/notesSlide" Target="../n.xml"/></Relationships>'
    notes = {"ppt/slides/_rels/1.xml.rels": link, "ppt/n.xml": shape("Pause")}
    first = shape("Ebb") + shape("Tides", "title") + shape("1", "sldNum")
    [talk] = read(tmp_path / "a.pptx", pptx(first, "", shape("Flood"), **notes))
    assert (talk.title, talk.text) == ("Tides", "Tides\n\nEbb\n\nFlood\n\nPause")
    assert slides(talk) == [(1, "Tides", "Tides"), (3, None, "Flood")]


def test_odp_slides(tmp_path):
    first = '<frame><p>Ebb</p></frame><frame class="title"><p>Tides</p></frame>'
    second = '<frame class="footer"><p>Draft</p></frame><notes><p>Pause</p></notes>'
    [talk] = read(tmp_path / "a.odp", odf(f"<page>{first}</page><page>{second}</page>"))
    assert (talk.title, talk.text) == ("Tides", "Tides\n\nEbb\n\nPause")
    assert slides(talk) == [(1, "Tides", "Tides"), (2, None, "Pause")]


def test_odt_has_its_footnotes_and_not_its_deletions(tmp_path):
    note = "<note><note-citation>1</note-citation><note-body><p>Twice</p></note-body></note>"
    body = f"<tracked-changes><p>old</p></tracked-changes><h>Tides</h><p>High{note}<s/>water</p>"
    [document] = read(tmp_path / "a.odt", odf(body))
    assert document.text == "Tides\n\nHigh water\nTwice"


def test_rtf_has_its_title_headings_and_characters(tmp_path):
    content = (
        r"{\rtf1\ansi\ansicpg936{\info{\title \'b3\'b1\'cf\'ab}}\outlinelevel0 Ebb\par\pard "
        r"Z\u252?rich \u-10179?\u-9187?{\pict " + "ab" * 200 + r"}{\footnote twice}\par}"
    )
    [document] = read(tmp_path / "a.rtf", content)
    assert (document.title, document.text) == ("潮汐", "Ebb\n\nZürich 🐝\ttwice")
    assert places(document) == [("Ebb", None, "Ebb")]


def test_a_notebook_has_its_code_and_printed_output_but_no_pictures(tmp_path):
    picture = {"data": {"image/png": "iVBORw0K", "text/plain": ["<Figure size 1x1>"]}}
    outputs = [{"text": ["\x1b[31mhigh\x1b[0m\n"]}, picture]
    code = {"cell_type": "code", "source": ["a = 1\n", "show(a)"], "outputs": outputs}
    [document] = read(tmp_path / "a.ipynb", notebook("# *Tides*", code))
    assert (document.title, document.text) == ("Tides", "Tides\n\na = 1\nshow(a)\n\nhigh")


def test_latex_gives_what_would_be_printed(tmp_path):
    content = r"""\documentclass{article}\newcommand{\tool}{\textsc{Gauge}}
    \title{Tides of \emph{Z\"urich}}\author{A. Writer\thanks{x}\\A college \and B. Writer}
    \begin{document}\maketitle
    \section{Method}\label{a} \tool{} reads 5\% % not this
    of them\cite[p.~2]{k}.

    \begin{figure}[ht]\includegraphics{a.png}\caption{A \texttt{chart}}\end{figure}
    \begin{verbatim}x % 2\end{verbatim}
    \end{document} nor this"""
    [document] = read(tmp_path / "a.tex", content)
    assert document.title == "Tides of Zürich"
    assert document.fields["authors"] == ["A. Writer", "B. Writer"]
    assert document.text == "Method\n\nGauge reads 5% of them.\n\nA chart\n\nx % 2"
    assert places(document) == [("Method", None, "Method")]
