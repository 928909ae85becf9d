"""Writes documents in each format that has a reader, for tests and benchmarks."""

import csv
import io
import json
import textwrap
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from searchclust.formats import to_bibtex, to_ris

COLUMNS = ["Title", "Abstract", "Authors", "Year"]
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
DUBLIN_CORE = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'


def zipped(members):
    output = io.BytesIO()
    with ZipFile(output, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()


def pdf(pages, info="", trailer="", outline=()):
    """A PDF whose pages are lists of (font size, line), or of (font size, line, x, y).

    The outline's entries are (heading, page from 0, y).
    """
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
    root = 5 + 2 * len(pages)
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R /Outlines {root} 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 612 792] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
        f"<< {info} >>",
    ]
    for lines in pages:
        shown, x, y = [], 50, 720
        for size, line, *place in lines:
            x, y = place or (x, y - 1.2 * size)
            code = line.encode("cp1252", "replace").hex()
            shown.append(f"/F {size} Tf 1 0 0 1 {x} {y:.1f} Tm <{code}> Tj")
        stream = f"BT {' '.join(shown)} ET"
        contents = f"/Contents {len(objects) + 2} 0 R /Resources << /Font << /F 3 0 R >> >>"
        objects.append(f"<< /Type /Page /Parent 2 0 R {contents} >>")
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    objects.append(f"<< /First {root + 1} 0 R >>")
    for number, (heading, page, y) in enumerate(outline, root + 2):
        target = f"[{5 + 2 * page} 0 R /XYZ 0 {y} 0]"
        objects.append(f"<< /Title ({heading}) /Dest {target} /Next {number} 0 R >>")
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R /Info 4 0 R {trailer} >>"
    return f"{body}{table}{end}\nstartxref\n{len(body)}\n%%EOF\n".encode()


def docx(body, **parts):
    document = f"<w:document {WORD}><w:body>{body}</w:body></w:document>"
    others = {f"word/{name}.xml": content for name, content in parts.items()}
    return zipped({"word/document.xml": document, **others})


def paragraph(text, style="Normal"):
    run = f"<w:r><w:t>{escape(text)}</w:t></w:r>"
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{run}</w:p>'


def epub(title, chapters, more=()):
    numbers = range(len(chapters))
    items = "".join(f'<item id="c{n}" href="part%20{n}.xhtml"/>' for n in reversed(numbers))
    items += '<item id="toc" href="toc.ncx" media-type="application/x-dtbncx+xml"/>'
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    package = (
        f"<package {DUBLIN_CORE}><metadata><dc:title>{escape(title)}</dc:title></metadata>"
        f"<manifest>{items}</manifest><spine>{spine}</spine></package>"
    )
    container = '<container><rootfiles><rootfile full-path="b/book.opf"/></rootfiles></container>'
    pages = {f"b/part {n}.xhtml": f"<html><body>{chapters[n]}</body></html>" for n in numbers}
    return zipped(
        {"META-INF/container.xml": container, "b/book.opf": package, **pages, **dict(more)}
    )


def parquet(documents):
    import pyarrow.parquet

    rows, output = [dict(zip(COLUMNS, _row(d), strict=True)) for d in documents], io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), output)
    return output.getvalue()


def xlsx(**sheets):
    from openpyxl import Workbook

    workbook, output = Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(output)
    return output.getvalue()


def marc_record(document):
    from pymarc import Field, Record, Subfield

    def field(tag, code, value):
        return Field(tag, subfields=[Subfield(code, value)])

    title, text, authors, year = _row(document)
    record = Record(force_utf8=True)
    record.add_field(field("245", "a", f"{title} /"), field("264", "c", f"c{year}."))
    record.add_field(field("520", "a", text[:3000]))
    record.add_field(*(field("700", "a", name) for name in authors.split("; ")))
    return record


def oai(*records):
    namespaces = f'xmlns="http://www.openarchives.org/OAI/2.0/" {DUBLIN_CORE}'
    return f"<OAI-PMH {namespaces}><ListRecords>{''.join(records)}</ListRecords></OAI-PMH>"


def oai_record(document, datestamp="2020-01-01", deleted=False):
    header = f"<identifier>{document.id}</identifier><datestamp>{datestamp}</datestamp></header>"
    if deleted:
        return f'<record><header status="deleted">{header}</record>'
    names = ("dc:title", "dc:description", "dc:creator", "dc:date")
    values = "".join(map(_element, names, _row(document)))
    return f"<record><header>{header}<metadata><dc>{values}</dc></metadata></record>"


def _element(name, value):
    return f"<{name}>{escape(str(value))}</{name}>"


def _row(document):
    authors = "; ".join(document.values("authors"))
    return [document.title, " ".join(document.text.split()), authors, document.fields.get("year")]


def _csv(documents):
    output = io.StringIO()
    csv.writer(output).writerows([COLUMNS, *map(_row, documents)])
    return output.getvalue()


def _tagged(template, header=""):
    return lambda documents: header + "".join(template.format(*_row(d)) for d in documents)


def _html(documents):
    return "".join(_element("h1", d.title) + _element("p", d.text) for d in documents)


def _pdf(documents):
    return pdf([[(18, d.title), *((9, s) for s in textwrap.wrap(d.text, 110))] for d in documents])


def _xml(template, root):
    """`root` has a place for the records, and `template` has four, for the columns."""

    def write_records(documents):
        records = (template.format(*(escape(str(v)) for v in _row(d))) for d in documents)
        return root.format("".join(records))

    return write_records


def _paragraphs(template):
    return lambda documents: "".join(template.format(d.title, d.text) for d in documents)


def pptx(*slides, **parts):
    """A presentation whose slides are XML. Their parts are named in the opposite order."""
    numbers = range(len(slides), 0, -1)
    order = "".join(f'<sldId id="{255 + n}" r:id="r{n}"/>' for n in numbers)
    links = "".join(f'<Relationship Id="r{n}" Target="slides/{n}.xml"/>' for n in numbers)
    main = f'<presentation xmlns:r="r"><sldIdLst>{order}</sldIdLst></presentation>'
    return zipped(
        {
            "ppt/presentation.xml": main,
            "ppt/_rels/presentation.xml.rels": f"<Relationships>{links}</Relationships>",
            **{
                f"ppt/slides/{n}.xml": f"<sld>{s}</sld>"
                for n, s in zip(numbers, slides, strict=True)
            },
            **parts,
        }
    )


def shape(text, kind="body"):
    placeholder = f'<nvSpPr><nvPr><ph type="{kind}"/></nvPr></nvSpPr>'
    return f"<sp>{placeholder}<txBody><p><r><t>{escape(text)}</t></r></p></txBody></sp>"


def odf(body, **parts):
    return zipped({"content.xml": f"<content><body>{body}</body></content>", **parts})


def notebook(*cells):
    """Each cell is a string of Markdown, or a cell as Jupyter has it."""
    whole = [c if isinstance(c, dict) else {"cell_type": "markdown", "source": [c]} for c in cells]
    return json.dumps({"cells": whole, "metadata": {}, "nbformat": 4})


RECORD_FORMATS = {
    "feed": (
        ".xml",
        _xml(
            "<entry><title>{}</title><summary>{}</summary><author><name>{}</name></author>"
            "<published>{}-01-02</published></entry>",
            '<feed xmlns="http://www.w3.org/2005/Atom">{}</feed>',
        ),
    ),
    "jats": (
        ".nxml",
        _xml(
            "<article><front><article-meta><title-group><article-title>{}</article-title>"
            "</title-group><abstract><p>{}</p></abstract><contrib-group><contrib><string-name>{}"
            "</string-name></contrib></contrib-group><pub-date><year>{}</year></pub-date>"
            "</article-meta></front></article>",
            "<pmc-articleset>{}</pmc-articleset>",
        ),
    ),
    "mods": (
        ".xml",
        _xml(
            "<mods><titleInfo><title>{}</title></titleInfo><abstract>{}</abstract><name><namePart>{}"
            "</namePart></name><originInfo><dateIssued>{}</dateIssued></originInfo></mods>",
            "<modsCollection>{}</modsCollection>",
        ),
    ),
    "ovid": (
        ".txt",
        _tagged(
            "<1>\nTitle\n  {}\nAbstract\n  {}\nAuthor\n  {}\nSource\n  Mind. 3(1):1-2, {}.\n\n"
        ),
    ),
    "pubmed": (
        ".xml",
        _xml(
            "<PubmedArticle><ArticleTitle>{}</ArticleTitle><Abstract><AbstractText>{}</AbstractText>"
            "</Abstract><AuthorList><Author><LastName>{}</LastName></Author></AuthorList>"
            "<PubDate><Year>{}</Year></PubDate></PubmedArticle>",
            "<PubmedArticleSet>{}</PubmedArticleSet>",
        ),
    ),
    "bibtex": (".bib", to_bibtex),
    "cnki": (
        ".txt",
        _tagged("DataType: 1\nTitle-题名: {}\nSummary-摘要: {}\nAuthor-作者: {};\nYear-年: {}\n"),
    ),
    "csv": (".csv", _csv),
    "endnote": (".enw", _tagged("%0 Journal Article\n%T {}\n%X {}\n%A {}\n%D {}\n\n")),
    "endnote-xml": (
        ".xml",
        _xml(
            "<record><titles><title><style>{}</style></title></titles><abstract>{}</abstract>"
            "<contributors><authors><author>{}</author></authors></contributors>"
            "<dates><year>{}</year></dates></record>",
            "<xml><records>{}</records></xml>",
        ),
    ),
    "json": (".json", lambda documents: json.dumps([d.to_dict() for d in documents], indent=1)),
    "jsonl": (
        ".jsonl",
        lambda documents: "".join(json.dumps(d.to_dict()) + "\n" for d in documents),
    ),
    "marc": (".mrc", lambda documents: b"".join(marc_record(d).as_marc() for d in documents)),
    "medline": (".nbib", _tagged("PMID- 1\nTI  - {}\nAB  - {}\nFAU - {}\nDP  - {} Jan\n\n")),
    "noteexpress": (
        ".net",
        _tagged(
            "{{Reference Type}}: Thesis\n{{Title}}: {}\n"
            "{{Abstract}}: {}\n{{Author}}: {}\n{{Year}}: {}\n"
        ),
    ),
    "oai": (".xml", lambda documents: oai(*map(oai_record, documents))),
    "refworks": (".txt", _tagged("RT Journal Article\nT1 {}\nAB {}\nA1 {}\nYR {}\n\n")),
    "ris": (".ris", to_ris),
    "wos": (
        ".txt",
        _tagged("PT J\nTI {}\nAB {}\nAF {}\nPY {}\nER\n\n", "FN Web of Science\nVR 1.0\n"),
    ),
    "parquet": (".parquet", parquet),
    "xlsx": (".xlsx", lambda documents: xlsx(Papers=[COLUMNS, *map(_row, documents)])),
}
"""By reader: a suffix, and a function from documents to a file with a record for each."""

DOCUMENT_FORMATS = {
    "docx": (
        ".docx",
        lambda documents: docx(
            "".join(paragraph(d.title, "Title") + paragraph(d.text) for d in documents)
        ),
    ),
    "epub": (".epub", lambda documents: epub(documents[0].title, [_html([d]) for d in documents])),
    "html": (".html", _html),
    "lines": (".txt", lambda documents: "".join(_row(d)[1] + "\n" for d in documents)),
    "markdown": (".md", _paragraphs("# {}\n\n{}\n\n")),
    "latex": (
        ".tex",
        lambda documents: _paragraphs("\\section{{{}}}\n{}\n\n")(documents).replace("&", "\\&"),
    ),
    "mail": (
        ".mbox",
        _paragraphs("From a@example.org Mon Jan  1 10:00:00 2024\nSubject: {}\n\n{}\n\n"),
    ),
    "notebook": (
        ".ipynb",
        lambda documents: notebook(*(f"# {d.title}\n{d.text}" for d in documents)),
    ),
    "odf": (
        ".odt",
        lambda documents: odf(
            "".join(_element("h", d.title) + _element("p", d.text) for d in documents)
        ),
    ),
    "pdf": (".pdf", _pdf),
    "pptx": (
        ".pptx",
        lambda documents: pptx(*(shape(d.title, "title") + shape(d.text) for d in documents)),
    ),
    "rtf": (
        ".rtf",
        lambda documents: (
            "{\\rtf1 " + _paragraphs("\\outlinelevel0 {}\\par\\pard {}\\par ")(documents) + "}"
        ),
    ),
    "trec": (".trec", _paragraphs("<DOC><DOCNO>1</DOCNO><HEAD>{}</HEAD><TEXT>{}</TEXT></DOC>\n")),
    "text": (".txt", lambda documents: "\n\n".join(d.text for d in documents)),
}
"""The same for formats that hold running text."""


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
