"""PowerPoint presentations: each slide's title, text, tables, diagrams and speaker's notes."""

from collections.abc import Iterator

from searchclust import Document, hookimpl
from searchclust.errors import InputError
from searchclust.reading import Reader, Source
from searchclust.reading.anchored import AnchoredText
from searchclust.reading.archive import Archive
from searchclust.reading.markup import attribute
from searchclust_plugins.readers import office

_TITLES = ("title", "ctrTitle")
_REPEATED = ("sldNum", "dt", "ftr", "hdr")  # the slide's number, the date, footers and headers
_DEFAULT_TITLES = ("", "PowerPoint Presentation", "PowerPoint 演示文稿", "Slide 1", "幻灯片 1")


def read(source: Source) -> Iterator[Document]:
    text = AnchoredText()
    titles = []
    with source.archive() as archive:
        for number, slide in enumerate(_slides(archive), 1):
            shapes = list(_shapes(archive, slide))
            title = " ".join(line for kind, line in shapes if kind in _TITLES)
            titles.append(title)
            text.start_page(number)
            text.add_heading(title)
            for kind in ("diagramData", "chart", "notesSlide"):
                for part in office.linked_parts(archive, kind, slide):
                    shapes += _shapes(archive, part)
            for kind, line in shapes:
                if kind not in _TITLES + _REPEATED:
                    text.add(line)
        facts = office.metadata(archive)
    if not text:
        raise InputError("it has no text; if its slides are pictures, run OCR on them first")
    stated = facts.pop("title")
    yield source.document(titles[0] if stated in _DEFAULT_TITLES else stated, text, **facts)


def _slides(archive: Archive) -> list[str]:
    """The slides' parts in the order of the show, which need not be that of their names."""
    [main, *_] = [*office.linked_parts(archive, "officeDocument"), "ppt/presentation.xml"]
    links = office.links(archive, main)
    # A slide has two attributes named id. The one in a namespace is its link.
    entries = archive.element(main, "presentation").iterfind("sldIdLst/sldId")
    ids = (value for entry in entries for key, value in entry.items() if key.endswith("}id"))
    return [links[id_][1] for id_ in ids if id_ in links]


def _shapes(archive: Archive, part: str) -> Iterator[tuple[str, str]]:
    """Each paragraph of a part, after the kind of placeholder that it fills."""
    for shape in archive.elements(part, "sp", "p", "Fallback"):
        if shape.tag != "Fallback":
            kind = attribute(shape.find("nvSpPr/nvPr/ph"), "type")
            yield from ((kind, line) for line in map(office.shown_text, shape.iter("p")) if line)


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("pptx", read, (".pptx", ".pptm", ".ppsx"), "PowerPoint presentations")]
