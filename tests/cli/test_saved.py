import pytest

from tests.command import error_of, run, run_json, write_jsonl
from tests.reviews import TOPICS, papers


@pytest.fixture(autouse=True)
def review(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("index", write_jsonl(tmp_path / "old.jsonl", papers(range(12), TOPICS[:3])))
    run("saved", "save", "review", "survey")


def saved(command, *arguments, **options):
    return run("saved", command, "review", *arguments, **options).stdout


def labels():
    return [folder["label"] for folder in run_json("saved", "show", "review")["folders"]]


def test_a_review_from_saving_to_exporting(tmp_path):
    saved("rename", "1", "First")
    saved("add", "Mine", "baking-0", "--no-gather")
    assert saved("move", "mine", "football-0") == "4 Mine (2)\n"
    saved("exclude", "baking-1")
    run("index", write_jsonl(tmp_path / "new.jsonl", papers(range(12, 18))))
    run("remove", "football-0")
    printed = saved("refresh")
    assert printed.startswith("24 new hits.")
    assert "baking-12  [new]" in printed
    [proposal] = run_json("saved", "show", "review")["proposals"]
    assert proposal["label"] in printed
    assert saved("accept", proposal["label"]).endswith("(6)\n")
    assert "football-0  [missing]" in saved("show", "--folder", "Mine")
    assert "baking-1 " in saved("show", "--excluded")
    assert "First (18)  2000–2017" in saved("summary")
    saved("export", "review.ris")
    assert (tmp_path / "review.ris").read_text(encoding="utf-8").count("KW  - Mine") >= 2
    assert "exists already" in error_of("saved", "export", "review", "review.ris")


def test_folders_are_rearranged_and_put_back():
    before = labels()
    saved("merge", "1", "2", "--label", "Both")
    assert len(saved("split", "Both").splitlines()) == 2
    saved("nest", "4", "3")
    assert "\n    4 " in saved("show")
    saved("delete", "3")
    assert len(labels()) == 1
    for _ in range(4):
        saved("undo")
    assert labels() == before


def test_an_edit_that_is_based_on_an_earlier_revision_is_refused():
    saved("rename", "1", "Mine")
    assert "Someone else" in error_of("saved", "rename", "review", "1", "Yours", "--revision", 1)


def test_folders_are_exported_imported_published_and_removed():
    run("saved", "import", "-", "--name", "copy", input=saved("export"))
    run("saved", "save", "tree")
    saved("publish")
    listed = [(each["name"], each["published"]) for each in run_json("saved", "list")]
    assert listed == [("copy", False), ("review", True), ("tree", False)]
    saved("remove", input="n\n", status=130)
    saved("remove", "--yes")
    assert "No folders are saved as 'review'" in error_of("saved", "show", "review")
