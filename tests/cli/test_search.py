import csv
import io
import re
from pathlib import Path

import pytest

import searchclust
from searchclust.testing import planted_topics
from tests.command import error_of, run, run_json

pytestmark = pytest.mark.usefixtures("library")


def labels(*arguments):
    return [folder["label"] for folder in run_json("search", "survey", *arguments)["folders"]]


def ids(*arguments):
    return [hit["id"] for hit in run_json("search", "survey", *arguments)["hits"]]


def test_json_is_the_library_s_result(library):
    with searchclust.open(library) as index:
        expected = index.search("survey", hits=30, algorithm="kmeans", options={"k": 3}).to_dict()
    assert run_json("search", "survey", "--hits", 30, "-a", "kmeans", "-o", "k=3") == expected


def test_text_shows_how_many_were_grouped_and_each_folder_with_its_best_hits():
    result = run_json("search", "survey", "--hits", 40)
    outcome = run("search", "survey", "--hits", 40, "--top", 1)
    lines, titles = outcome.stdout.splitlines(), {hit["id"]: hit["title"] for hit in result["hits"]}
    assert lines[0].startswith("The best 40 of 48 matches")
    assert result["folders"]
    for folder in result["folders"]:
        at = lines.index(f"{folder['id']} {folder['label']} ({len(folder['hits'])})")
        assert lines[at + 1].strip(" │") in {titles[id_] for id_ in folder["hits"]}
    assert not outcome.stderr


def test_the_words_of_a_query_need_no_quotes():
    assert run_json("search", "bread", "OR", "loan")["total"] == 24


def test_all_hits():
    assert len(ids("--hits", "all")) == 48


def test_the_index_can_be_named_by_flag_or_environment(library):
    library.rename("moved")
    assert "searchclust index PATH" in error_of("search", "survey")
    assert run_json("search", "survey", "--index", "moved")["total"] == 48
    assert run_json("search", "survey", env={"SEARCHCLUST_INDEX": "moved"})["total"] == 48


def test_an_open_folder_shows_each_hit_s_strength_and_words():
    folder = run_json("search", "survey")["folders"][1]
    text = run("search", "survey", "--folder", 2).stdout
    reasons = zip(folder["strengths"], folder["words"], strict=True)
    expected = [f"{strength:.2f}  {', '.join(words)}".strip() for strength, words in reasons]
    assert re.findall("strength (.*)", text) == expected
    assert run("search", "survey", "--folder", folder["label"].upper()).stdout == text
    assert ids("--folder", 2) == folder["hits"]


def test_other_can_be_opened():
    other = run_json("search", "survey", "--max-folders", 1)["other"]
    assert other
    assert ids("--max-folders", 1, "--folder", "other") == other


@pytest.mark.parametrize(("format", "start"), [("ris", "TY  - "), ("bibtex", "@")])
def test_a_folder_s_records_as_references(format, start):
    folder = run_json("search", "survey")["folders"][0]
    lines = run("search", "survey", "--folder", 1, "--format", format).stdout.splitlines()
    assert sum(line.startswith(start) for line in lines) == len(folder["hits"])


def test_csv_keeps_the_mark_and_line_ends_that_spreadsheets_want():
    data = run("search", "survey", "--format", "csv").stdout_bytes
    assert data.startswith(b"\xef\xbb\xbf") and data.endswith(b"\r\n")
    rows = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    assert {row["id"] for row in rows} == set(ids())


def test_html():
    page = run("search", "survey", "--format", "html").stdout
    assert "</html>" in page and labels()[0] in page


@pytest.mark.parametrize(
    ("filters", "total"),
    [
        (["year=2012"], 4),
        (["year=2012", "year=2013"], 8),
        (["year=2012..2014"], 12),
        (["year=2020.."], 8),
        (["year=..2010", "label=baking"], 1),
    ],
)
def test_filters(filters, total):
    assert len(ids(*(f"--filter={text}" for text in filters))) == total


def test_facets_count_all_matches_or_the_open_folder():
    assert "baking (12)" in run("search", "survey", "--hits", 5, "--facets").stdout
    in_folder = run("search", "survey", "--folder", 1, "--facets", "--top", 0).stdout
    assert "2010 (1)" in in_folder


def test_did_you_mean():
    for arguments in [], ["--folder", 1]:
        lines = run("search", "telescpe", *arguments).stdout.splitlines()
        assert lines == ["0 matches for “telescpe”", "Did you mean: telescope"]


def test_grouping_flags():
    assert len(labels("--max-folders", 2)) == 2
    assert run_json("search", "survey", "--max-folders", 2, "--place-all")["other"] == []
    by_title = run_json("search", "survey", "--fields", "title")["folders"]
    titles = " ".join(document["title"] for document in planted_topics()).lower()
    words = {word for folder in by_title for words in folder["words"] for word in words}
    assert words and all(word.lower() in titles for word in words)
    assert "field colour" in error_of("search", "survey", "--fields", "colour")
    halves = "search", "survey", "-a", "kmeans", "-o", "k=2"
    assert any(folder["folders"] for folder in run_json(*halves)["folders"])
    assert not any(folder["folders"] for folder in run_json(*halves, "--no-sub-folders")["folders"])


def test_banned_labels_from_flags_or_a_file():
    first, second, *_ = labels()
    by_flag = labels("--banned-labels", f"{first},{second}")
    assert first not in by_flag and second not in by_flag
    Path("banned.txt").write_text(f"# a remark\r\n{first}\r\n\r\n{second}", encoding="utf-16")
    assert labels("--banned-labels", "@banned.txt") == by_flag


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["-a", "nope"], 1, "no clusterer 'nope'"),
        (["--refine", "nope"], 1, "no refiner 'nope'"),
        (["-a", "kmeans", "-o", "nope=1"], 1, "no option 'nope'"),
        (["-a", "kmeans", "-o", "k=many"], 1, "Option k"),
        (["-o", "k"], 2, "KEY=VALUE"),
        (["--hits", "100000"], 1, "limit of 50,000"),
        (["--hits", "0"], 1, "hits must be"),
        (["--folder", "99"], 1, "no folder '99'"),
        (["--filter", "year=2010..2012", "--filter", "year=2015"], 1, "only filter"),
        (["--stop-words", "@missing.txt"], 2, "no file missing.txt"),
        (["--synonyms", "photo"], 2, "'photo' stands alone"),
        (["--backend-option", "colour=red"], 1, "no option 'colour'"),
        (["--format", "json", "caf\udce9"], 1, "not text"),
    ],
)
def test_a_mistake_is_named_in_a_line_or_two(arguments, status, cause):
    message = error_of("search", "survey", *arguments, status=status)
    assert cause in message
    assert len(message.splitlines()) <= 2


def test_a_shortened_list_of_authors_says_so(library):
    with searchclust.open(library) as index:
        index.add({"title": "Owls", "authors": list(names)} for names in ("ABC", "WXYZ"))
    shown = run("search", "owls").stdout
    assert "W; X; Y et al. ·" in shown
    assert "A; B; C ·" in shown


def test_csv_has_each_whole_text(library):
    abstract = "Owls hunt. " + "They fly far over the fields. " * 40 + "The end."
    with searchclust.open(library) as index:
        index.add([{"text": abstract}])
    [row] = csv.DictReader(io.StringIO(run("search", "owls", "--format", "csv").stdout))
    assert row["text"] == abstract
