"""The flags of `index` that say how files are read and kept."""

from pathlib import Path

from tests.command import error_of, run, run_json
from tests.sample_files import write

PAPER = "TY  - JOUR\nID  - {}\nTI  - On comets\nPY  - 2020\nDO  - 10.1000/1\nER  - \n"


def ids(query):
    return sorted(hit["id"] for hit in run_json("search", query)["hits"])


def test_merges_are_listed_and_turned_off_and_on():
    for name in "ab":
        write(Path(f"d/{name}.ris"), PAPER.format(name))
    run("index", "d")
    listed = run("index", "--list-merges").stdout.splitlines()
    assert listed == ["On comets  a", *(f"  {Path.cwd()}/d/{n}.ris: {n}" for n in "ab")]
    run("index", "--no-merge")
    write(Path("d/c.ris"), PAPER.format("c"))
    assert "No records are merged" in run("index", "d", "--list-merges").stderr
    assert ids("comets") == ["a", "b", "c"]
    run("index", "--merge")
    assert ids("comets") == ["a"]
    assert len(run_json("cluster", "d", "--no-merge")["hits"]) == 3


def test_columns_are_remembered_until_forgotten():
    write(Path("d/a.csv"), "Code,Blurb\nq1,comets and more\n")
    run("index", "d", "--column", "id=Code", "--column", "text=Blurb")
    assert "1 file unchanged" in run("index", "d").stderr
    assert ids("comets") == ["q1"]
    run("index", "d", "--forget")
    assert ids("comets") != ["q1"]


def test_links_are_followed_from_when_that_is_asked_until_it_is_taken_back():
    write(Path("d/a.txt"), "comets")
    Path("d/b.txt").symlink_to(write(Path("outside.txt"), "comets").resolve())
    assert "--follow-links reads them): d/b.txt" in run("index", "d").stderr
    for flags, count in (["--follow-links"], 2), ([], 2), (["--no-follow-links"], 1):
        run("index", "d", *flags)
        assert len(ids("comets")) == count


def test_a_missing_path_is_named_and_stays_until_it_is_pruned():
    run("index", write(Path("a.txt"), "comets"))
    Path("a.txt").unlink()
    assert "--prune" in run("index", write(Path("b.txt"), "more comets")).stderr
    assert "1 removed" in run("index", "--prune").stderr
    assert ids("comets") == ["b.txt"]


def test_a_path_is_needed_otherwise():
    assert "Missing argument" in error_of("index", status=2)
