from math import log2
from pathlib import Path

import pytest

from tests.command import error_of, run, run_json, write_jsonl

CORPUS = {"a": "otter otter otter", "b": "otter among many other river animals", "c": "glacier"}
QUERIES = {"01": "otter", "2": "zzqqxx", "3": "glacier", "4": "x" * 100_000}
QRELS = "query-id\tcorpus-id\tscore\n1\tb\t1\n1\tgone\t1\n2\tc\t1\n4\tc\t1\n9\tc\t1\n"
FILES = "--queries", "set/queries.jsonl", "--qrels", "set/qrels/test.tsv"


@pytest.fixture(autouse=True)
def beir_folder():
    Path("set/qrels").mkdir(parents=True)
    for name, texts in ("corpus", CORPUS), ("queries", QUERIES):
        write_jsonl(Path(f"set/{name}.jsonl"), [{"_id": k, "text": v} for k, v in texts.items()])
    Path("set/qrels/test.tsv").write_text(QRELS)
    Path("set/qrels/train.tsv").write_text("3\tc\t1\n")


def test_a_folder_a_corpus_and_an_index_score_alike():
    scores = run_json("evaluate", "set")
    assert not Path("searchclust-index").exists()
    assert run_json("evaluate", "set/corpus.jsonl", *FILES) == scores
    run("index", "set/corpus.jsonl")
    assert run_json("evaluate", *FILES) == scores

    ndcg = (1 / log2(3)) / (1 + 1 / log2(3))  # one of two relevant documents, at rank 2
    first = {"ndcg": ndcg, "map": 0.25, "recall": 0.5, "mrr": 0.5, "precision": 0.1}
    assert scores["queries"]["01"] == pytest.approx(first)
    assert scores["ndcg"] == pytest.approx(ndcg / 3)
    assert (scores["empty"], list(scores["refused"])) == (["2", "4"], ["4"])
    assert (scores["unjudged"], scores["missing_queries"]) == (["3"], ["9"])
    assert scores["missing_documents"] == ["gone"]


def test_people_get_the_means_and_what_lowered_them():
    outcome = run("evaluate", "set", "--hits", 1)
    assert [line.split() for line in outcome.stdout.splitlines()[1:]] == [
        ["nDCG@10", "MAP@1", "recall@1", "MRR@1", "P@10", "empty"],
        [*["0.000"] * 5, "2"],
    ]
    for note in (
        "scoring 0: 2, 4",
        "1 relevant document not in the index: gone",
        "Query 4 was refused",
    ):
        assert note in outcome.stderr


def test_other_judgements_can_be_chosen():
    assert run_json("evaluate", "set", "--qrels", "set/qrels/train.tsv")["ndcg"] == 1
    Path("set/qrels/test.tsv").rename("set/qrels/dev.tsv")
    assert "--qrels" in error_of("evaluate", "set", status=2)


@pytest.mark.parametrize(
    ("qrels", "cause"),
    [
        ("q1 0 a 1", "ids such as '01', '2', '3', and the judgements are for 'q1'"),
        ("1 0 a.txt 1", "none of the relevant documents, such as 'a.txt'. Its ids are such as 'a'"),
        ("1 0 a 0", "No document is judged relevant"),
    ],
)
def test_files_that_do_not_fit_get_no_score(qrels, cause):
    Path("set/qrels/test.tsv").write_text(qrels)
    assert cause in error_of("evaluate", "set")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Give labelled documents"),
        (FILES[:2], "needs both"),
        (["set", "-a", "stc"], "--algorithm scores folders"),
        (["set", "--index", "other"], "one or the other"),
        ([*FILES, "--language", "de"], "--language is for a corpus"),
        (["set/corpus.jsonl", "--topic-field", "title"], "needs --topics"),
    ],
)
def test_a_flag_that_would_have_no_effect_is_refused(arguments, cause):
    assert cause in error_of("evaluate", *arguments, status=2)


def test_two_records_of_one_paper_keep_their_judged_ids():
    record = "TY  - JOUR\nID  - {}\nTI  - On the otter\nDO  - 10.1000/1\nER  - \n"
    Path("papers.ris").write_text(record.format("b") + record.format("gone"))
    assert run_json("evaluate", "papers.ris", *FILES)["queries"]["01"]["recall"] == 1


def test_match_is_passed_to_the_search():
    Path("topics.tsv").write_text("1\totter zzqqxx")
    for match, empty in ("any", []), ("all", ["1"]):
        scores = run_json("evaluate", "set", "--topics", "topics.tsv", "--match", match)
        assert scores["empty"] == empty
