"""What people note about a paper in their reference manager."""

import pytest

from searchclust.formats import to_bibtex, to_ris
from searchclust.reading import read_documents
from tests.read_back import read
from tests.sample_files import write

NOTE, ABSTRACT = "Cite in chapter two", "Tides follow the moon."


def ris(*lines):
    start = ["TY  - JOUR", "TI  - Tides", "AU  - Reed, A.", "PY  - 2001"]
    return "\n".join([*start, *lines, "ER  - \n"])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ris", ris(f"N1  - <p>{NOTE}</p>")),
        ("a.bib", f"@article{{a, title = {{Tides}}, annote = {{{NOTE}}}}}"),
        ("a.enw", f"%0 Journal Article\n%T Tides\n%Z {NOTE}\n"),
    ],
)
def test_notes_stand_in_for_a_missing_abstract(tmp_path, name, content):
    [paper] = read(tmp_path / name, content)
    assert (paper.text, paper.values("notes")) == (NOTE, [NOTE])
    assert f"N1  - {NOTE}" in to_ris([paper])
    assert "abstract" not in to_bibtex([paper])


@pytest.mark.parametrize(("abstract", "text"), [(ABSTRACT, ABSTRACT), ("", NOTE)])
def test_every_note_is_kept(tmp_path, abstract, text):
    notes = ["Export Date: 1 May 2020", NOTE]
    [paper] = read(tmp_path / "a.ris", ris(f"AB  - {abstract}", *(f"N1  - {n}" for n in notes)))
    assert (paper.text, paper.fields["notes"]) == (text, notes)


def test_notes_neither_prevent_a_merge_nor_are_lost_in_it(tmp_path):
    write(tmp_path / "a.ris", ris(f"N1  - {NOTE}"))
    write(tmp_path / "b.ris", ris("N1  - Ask about the sample"))
    write(tmp_path / "c.ris", ris(f"AB  - {ABSTRACT}", "N1  - Read twice"))
    [paper] = read_documents(tmp_path)
    assert paper.fields["notes"] == [NOTE, "Ask about the sample", "Read twice"]
    assert all(part in paper.text for part in (ABSTRACT, NOTE, "Ask about the sample"))
