"""The commands that read files, and those that describe or change an index."""

import json
from pathlib import Path

import searchclust
from searchclust.testing import planted_topics
from tests.command import error_of, run, run_json, write_jsonl

TABLE = "ref,heading,blurb\nr1,Comets,Ice and dust\nr2,Bread,Flour and water\n"
COLUMNS = "--column", "id=ref", "--column", "title=heading", "--column", "text=blurb"


def found(query):
    return [hit["id"] for hit in run_json("search", query)["hits"]]


def test_index_follows_a_folder_and_reports_what_it_did():
    Path("notes").mkdir()
    for name in "comet", "bread", "loan":
        Path(f"notes/{name}.txt").write_text(f"All about the {name}.")
    outcome = run("index", "notes")
    assert "3 documents added" in outcome.stderr and not outcome.stdout
    Path("notes/loan.txt").unlink()
    Path("notes/bread.txt").write_text("Now it is about sourdough.")
    assert "1 updated, 1 removed, 1 file unchanged" in run("index", "notes").stderr
    assert found("sourdough") == ["bread.txt"]


def test_a_bad_record_is_named_last_and_stops_nothing():
    Path("a.jsonl").write_text('{"id": "a", "text": "comet"}\n{broken\n')
    assert "a.jsonl, line 2" in run("index", "a.jsonl").stderr.splitlines()[-1]
    assert found("comet") == ["a"]
    assert "a.jsonl, line 2" in error_of("index", "a.jsonl", "--strict", "--index", "second")
    assert "a.jsonl, line 2" in run("cluster", "a.jsonl").stderr


def test_a_run_that_can_read_nothing_fails():
    Path("a.docx").write_text("no zip")
    for command in "index", "cluster":
        assert "Could not read a.docx" in error_of(command, "a.docx")


def test_a_mistyped_path_makes_no_index():
    assert "nope.csv" in error_of("index", "nope.csv")
    assert not any(Path().iterdir())


def test_columns_can_be_chosen_and_the_choice_is_told():
    Path("a.csv").write_text(TABLE)
    assert 'title from "heading"' in run("index", "a.csv", *COLUMNS).stderr
    assert found("title:comets") == ["r1"]
    assert run_json("cluster", "a.csv", *COLUMNS)["hits"][1]["title"] == "Bread"


def test_merged_papers_are_counted():
    for name in "a.ris", "b.ris":
        Path(name).write_text("TY  - JOUR\nTI  - On comets\nPY  - 2020\nDO  - 10.1000/1\nER  - \n")
    assert "Merged 1 duplicate record" in run("index", "a.ris", "b.ris").stderr


def test_cluster_reads_a_file_or_standard_input_and_makes_no_index():
    documents = planted_topics("zh")
    path = write_jsonl(Path("a.jsonl"), documents)
    expected = searchclust.cluster(documents, "面包").to_dict()["folders"]
    assert run_json("cluster", path, "--query", "面包")["folders"] == expected
    assert run_json("cluster", "-", "-q", "面包", input=path.read_bytes())["folders"] == expected
    assert list(Path().iterdir()) == [path]


def test_info(library):
    assert run_json("info")["documents"] == 48
    assert run("info").stdout.split()[:2] == ["documents", "48"]


def test_remove_names_unknown_ids_and_removes_the_rest(library):
    assert "Removed 2 documents" in run("remove", "baking-0", "baking-1").stderr
    assert "no document 'baking-0'" in error_of("remove", "baking-0", "baking-2")
    assert run_json("info")["documents"] == 45


def test_an_export_indexes_to_the_same_documents(library):
    run("export", "all.jsonl")
    assert Path("all.jsonl").read_bytes() == run("export").stdout_bytes
    run("index", "all.jsonl", "--index", "copy")
    original, copy = (
        {d["id"]: d for d in map(json.loads, run("export", "--index", at).stdout.splitlines())}
        for at in (library, "copy")
    )
    assert len(original) == 48 and copy == original


def test_export_overwrites_no_file(library):
    Path("mine.jsonl").write_text("mine")
    assert "exists" in error_of("export", "mine.jsonl")
    assert Path("mine.jsonl").read_text() == "mine"


def test_reindex(library):
    before = found("bread")
    assert "48 documents" in run("reindex", "--language", "English").stderr
    assert run_json("settings")["language"] == "en"
    assert found("bread") == before


def test_settings_are_added_removed_and_cleared(library):
    run("settings", "--stop-words", "a,b", "--synonyms", "photo = picture")
    saved = run_json("settings", "--stop-words", "b，c", "--stop-words", "@@d")
    assert saved["stop_words"] == ["a", "b", "c", "@d"]
    assert "photo = picture" in run("settings").stdout
    saved = run_json("settings", "--remove", "--stop-words", "B", "--synonyms", "picture,photo")
    assert (saved["stop_words"], saved["synonyms"]) == (["a", "c", "@d"], [])
    assert "'z' is not among" in error_of("settings", "--remove", "--stop-words", "a,z")
    assert run_json("settings", "--clear", "stop-words", "--stop-words", "e")["stop_words"] == ["e"]
    assert run_json("settings", "--clear", "stop-words")["stop_words"] == []


def test_a_saved_ban_holds_for_later_searches(library):
    label = run_json("search", "survey")["folders"][0]["label"]
    run("settings", "--banned-labels", label)
    assert label not in [folder["label"] for folder in run_json("search", "survey")["folders"]]


def test_a_user_dictionary_may_be_in_jieba_s_format():
    Path("words.txt").write_text("大语言模型 120 n\n知识图谱 nz\n向量数据库\n", encoding="utf-8")
    Path("a.txt").write_text("大语言模型的应用", encoding="utf-8")
    run("index", "a.txt", "--user-words", "@words.txt")
    run("index", "a.txt")
    assert run_json("settings")["user_words"] == ["大语言模型", "知识图谱", "向量数据库"]
