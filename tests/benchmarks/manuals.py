"""Debian's manuals, and look-ups whose answers come from the manuals' own indexes and outlines.

The packages are r-doc-pdf, python3.11-doc and debian-reference-zh-cn.
"""

import random
import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import lxml.html
import pypdfium2

R = Path("/usr/share/R/doc/manual")
R_GUIDES = [R / f"R-{name}.pdf" for name in ("admin", "data", "exts", "intro", "ints", "lang")]
R_REFERENCE = R / "fullrefman.pdf"
CHINESE = Path("/usr/share/debian-reference/debian-reference.zh-cn.pdf")
PYTHON = Path("/usr/share/doc/python3.11/html")
PDFS = [*R_GUIDES, R / "R-FAQ.pdf", R_REFERENCE, CHINESE]
HELD_OUT, FOR_TUNING = 20, 80  # of each kind of look-up

# "Recycling rule . . . 9, 22" or "licence (license), 335"
INDEX_LINE = re.compile(r"(.+?)(?: \(.*\))?(?:(?: ?\.){2,} ?|, )(\d+(?:, \d+)*)")
OPENING = 40  # letters, by which a place in a web page is known


class LookUp(NamedTuple):
    """The right `places` in the file are page numbers or, in a web page, ids of elements."""

    query: str
    file: Path
    places: list

    def is_answered_by(self, passage):
        if self.file.suffix == ".pdf":
            return passage.page in self.places
        return any(_opening(self.file, id_) in _letters(passage.text) for id_ in self.places)


# A model wrote these. Each has the outline's entry for the section that answers it.
QUESTIONS = [
    ("how do I multiply two matrices", "R-intro", "Matrix multiplication"),
    ("how to solve a system of linear equations", "R-intro", "Linear equations and inversion"),
    ("how can I delete variables from the workspace", "R-intro", "Data permanency"),
    ("send output to a file instead of the console", "R-intro", "Executing commands from"),
    ("how do I give an argument a default value", "R-intro", "Named arguments and defaults"),
    ("several plots on one page", "R-intro", "Multiple figure environment"),
    ("how do I read an Excel spreadsheet", "R-data", "Reading Excel spreadsheets"),
    ("read a file whose columns have fixed widths", "R-data", "Fixed-width-format files"),
    ("how do I uninstall a package", "R-admin", "Removing packages"),
    ("find memory leaks with valgrind", "R-exts", "Using valgrind"),
    ("protect an object from the garbage collector in C", "R-exts", "Handling the effects of"),
    ("why are two floating point numbers not equal", "R-FAQ", "think these numbers are equal"),
    ("how do I convert a factor to numbers", "R-FAQ", "convert factors to numeric"),
    ("Kolmogorov-Smirnov test", "fullrefman", "ks.test"),
    ("principal components analysis", "fullrefman", "prcomp"),
    ("how do I join two data frames by a common column", "fullrefman", "merge"),
    ("remove leading and trailing whitespace", "fullrefman", "trimws"),
    ("test whether a sample is normally distributed", "fullrefman", "shapiro.test"),
    ("adjust p-values for multiple comparisons", "fullrefman", "p.adjust"),
    ("pause execution for some seconds", "fullrefman", "Sys.sleep"),
]


def files():
    return [*PDFS, *sorted(PYTHON.rglob("*.html"))]


def look_ups(tuning=False):
    """By kind, a seeded sample. The one for tuning shares no query with the held-out one."""
    kinds = {
        "R's guides, index terms": [each for path in R_GUIDES for each in _index_terms(path)],
        "R's reference, index terms": _index_terms(R_REFERENCE),
        "R's reference, outline": _outline_entries(R_REFERENCE),
        "Python, index terms": _python_index_terms(),
        "Chinese, outline": _outline_entries(CHINESE),
    }
    samples = {}
    for kind, entries in kinds.items():
        # A term such as "[<-" has no word to search for.
        worded = {each.query: each for each in entries if re.search(r"[^\W\d_]{2}", each.query)}
        drawn = random.Random(0).sample(list(worded.values()), HELD_OUT + FOR_TUNING)
        samples[kind] = drawn[HELD_OUT:] if tuning else drawn[:HELD_OUT]
    if tuning:
        held_out = {each.query for sample in look_ups().values() for each in sample}
        return {k: [e for e in sample if e.query not in held_out] for k, sample in samples.items()}
    return samples


def questions():
    """Any page of the answering section is right."""
    found = []
    for query, name, heading in QUESTIONS:
        outline = _outline(path := R / f"{name}.pdf")
        titles = [title for title, _ in outline]
        holding = (n for n, title in enumerate(titles) if heading in title)
        at = titles.index(heading) if heading in titles else next(holding)
        found.append(LookUp(query, path, list(range(outline[at][1], outline[at + 1][1] + 1))))
    return found


@cache
def _outline(path):
    with pypdfium2.PdfDocument(path) as pdf:
        return [(each.get_title(), each.get_dest().get_index() + 1) for each in pdf.get_toc()]


def _outline_entries(path):
    pages = defaultdict(list)
    for title, page in _outline(path):
        pages[title].append(page)
    return [LookUp(title, path, own) for title, own in pages.items()]


@cache
def _index_terms(path):
    """An index gives printed page numbers, which are the PDF's page labels."""
    first = min(page for title, page in _outline(path)[-4:] if title.lower().endswith("index"))
    pages = defaultdict(list)
    with pypdfium2.PdfDocument(path) as pdf:
        by_label = {pdf.get_page_label(n): n + 1 for n in range(len(pdf))}
        for number in range(first - 1, len(pdf)):
            for line in pdf[number].get_textpage().get_text_range().splitlines():
                if entry := INDEX_LINE.fullmatch(line.strip()):
                    pages[entry[1].strip()] += map(by_label.get, entry[2].split(", "))
    # What ends in a number is the rest of a long list of pages, and no term.
    return [LookUp(term, path, own) for term, own in pages.items() if not re.search(r"\d{3}", term)]


@cache
def _python_index_terms():
    ids = defaultdict(list)
    for entry in _page(PYTHON / "genindex-all.html").xpath("//td/ul/li"):
        term = entry.text_content().strip().splitlines()[0].split(" (")[0].removesuffix("()")
        for link in entry.xpath(".//a/@href"):
            file, _, id_ = link.partition("#")
            if id_ and (PYTHON / file).exists():  # Debian compresses the changelog
                ids[term.removesuffix(", [1]"), file].append(id_)
    return [LookUp(term, PYTHON / file, own) for (term, file), own in ids.items()]


@cache
def _page(path):
    return lxml.html.parse(path).getroot()


def _opening(path, id_):
    """The first letters at an element. An empty element marks the one after it."""
    xpath = "(descendant-or-self::* | following::*)[normalize-space()][not(self::section)][1]"
    return _letters(_page(path).get_element_by_id(id_).xpath(xpath)[0].text_content())[:OPENING]


def _letters(text):
    return re.sub(r"[\W_]", "", text)
