"""Plain words: how they rank, what else they find, and where near matches stop."""

import unicodedata

import pytest

from searchclust.errors import OptionError
from searchclust.search import expansion, ranking
from searchclust.testing import planted_topics
from tests.command import run, run_json

DOCUMENTS = [
    {
        "id": "owls",
        "title": "How barn owls hunt",
        "text": "Barn owls locate mice by hearing, and hunt in total darkness.",
        "authors": ["Quillfeather, Ada"],
        "year": 2019,
        "doi": "10.5555/owl.2019.7",
        "isbn": "978-0-306-40615-7 (pbk.)",
    },
    {"id": "nests", "title": "Nests", "text": "Owls nest in hollow trees.", "year": 2021},
    {"id": "cars", "title": "Repairing an automobile", "text": "Engines and brakes.", "year": 2020},
    {"id": "soil", "title": "土壤侵蚀", "text": "暴雨造成坡地的土壤侵蚀。", "date": "2021-03-05"},
    {"id": "tea", "title": "Growing tea", "text": "Tea bushes need rain and acid ground."},
    {"id": "uk", "text": "Summarisation of colour charts", "file": "chart_notes.pdf"},
    {"id": "us", "text": "Summarization of color charts"},
    {"id": "net", "title": "神经网络", "text": "用神经网络识别手写数字。"},
    {"id": "ja", "text": "機械学習を使ってりんごを数えます。"},
    {"id": "db", "text": unicodedata.normalize("NFD", "データベースの設計")},
    {"id": "th", "text": "ช้างเป็นสัตว์เลี้ยงลูกด้วยนมขนาดใหญ่ที่อาศัยอยู่ในป่า"},
    {"id": "win10", "text": "Windows 10 updates"},
    {"id": "win11", "text": "Windows 11 updates"},
    {"id": "keys", "text": "A list", "keywords": ["deep learning", "machine translation"]},
    {"id": "odd", "title": "Why Bees Do NOT Swarm -ever", "text": "On hives."},
]


@pytest.fixture
def index(open_index):
    index = open_index()
    index.add(DOCUMENTS)
    return index


def found(index, query, **choices):
    """The ids in order, a near match's after "~"."""
    return ["~" * (not hit.exact) + hit.id for hit in index.find(query, **choices).hits]


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.marks]


def test_a_question_finds_what_answers_it(index):
    result = index.find("How can an owl find its prey in the darkness?")
    assert (result.hits[0].id, result.hits[0].exact, result.exact) == ("owls", False, 0)
    assert marked(result.hits[0]) == ["owls", "locate", "darkness"]  # like "find"
    assert {hit.id for hit in result.hits} <= {"owls", "nests"}


def test_near_matches_are_marked_and_counted_apart(index):
    result = index.find("owls hunt")
    assert found(index, "owls hunt") == ["owls", "~nests"]
    assert (result.total, result.exact) == (2, 1)
    assert [hit["exact"] for hit in result.to_dict()["hits"]] == [True, False]


def test_match_chooses_between_every_word_and_any(index):
    assert found(index, "owls hunt", match="all") == ["owls"]
    assert set(found(index, "the owls brakes", match="any")) == {"~owls", "~nests", "~cars"}
    assert index.find("owls hunt", match="any").exact == 1
    with pytest.raises(OptionError, match="auto, all, any"):
        index.find("owls", match="some")


def test_many_exact_matches_get_no_near_ones(index):
    index.add({"id": str(n), "text": f"owls hunt {n}"} for n in range(ranking.FEW))
    result = index.find("owls hunt")
    assert result.total == result.exact == ranking.FEW + 1


@pytest.mark.parametrize("query", ["xqzt blorf", "asdfghjkl", "10.5555/owl.2019.8", "犇骉鱻"])
def test_nonsense_finds_nothing(index, query):
    assert found(index, query) == []


def test_words_of_like_meaning_bring_a_hit_and_are_marked(index):
    [hit] = index.find("car").hits
    assert (hit.id, hit.exact) == ("cars", False)
    assert [hit.title[start:end] for start, end in hit.title_marks] == ["automobile"]


def test_a_large_index_keeps_its_word_vectors_until_it_changes(index, open_index, monkeypatch):
    monkeypatch.setattr(expansion, "_SMALL", 0)
    assert found(index, "car") == ["~cars"]
    with monkeypatch.context() as patch:
        patch.setattr(expansion._IndexedWords, "_rough_bytes", None)  # so it can only be read
        assert found(open_index(), "car") == ["~cars"]
    index.add([{"id": "new", "text": "The physician examined her patients."}])
    assert found(open_index(), "doctors")[0] == "~new"


def test_chinese_finds_english_and_the_reverse(index):
    assert found(index, "猫头鹰")[0] in ("~owls", "~nests")
    assert found(index, "soil erosion")[0] == "~soil"
    assert found(index, "neural network")[0] == "~net"


def test_syntax_stays_exact(index):
    expected = {
        '"owls hunt"': ["owls"],
        "owls AND hunt": ["owls"],
        "+owls +brakes": [],
        '"hunt owls" nest': [],
        "owls -hunt": ["nests"],
        "owls hunt year:2019": ["owls"],
        "windows -10": ["win11"],
        '"learning machine"': [],
        '"machine translation"': ["keys"],
    }
    assert {query: found(index, query) for query in expected} == expected


def test_a_question_with_syntax_gets_near_matches_that_obey_it(index):
    assert found(index, "where do owls sleep year:2021") == ["~nests"]
    assert found(index, "where do owls sleep -trees") == ["~owls"]


def test_prose_may_quote_what_no_document_says(index):
    query = 'I read in "A Night Abroad" that barn owls hunt mice by hearing'
    assert found(index, query)[0] == "~owls"
    assert found(index, query, match="all") == []


@pytest.mark.parametrize("extra", ["https://example.org/lost", "10.5555/lost.1", "h*"])
def test_prose_may_hold_a_link_an_identifier_or_a_star(index, extra):
    query = f"barn owls can hunt mice at night by ear, see {extra}"
    assert found(index, query)[0] == "~owls"


def test_a_filter_changes_neither_scores_nor_near_matches(index):
    whole = index.find("owls hunt")
    scores = {hit.id: hit.score for hit in whole.hits}
    assert whole.facets["year"] == [("2019", 1), ("2021", 1)]
    for year, exact in (2019, 1), (2021, 0):
        part = index.find("owls hunt", filters={"year": year})
        assert (part.total, part.exact) == (1, exact)
        assert part.hits[0].score == scores[part.hits[0].id]


@pytest.mark.parametrize(
    "query",
    [
        "Quillfeather",
        "ada quillfeather darkness",
        "10.5555/owl.2019.7",
        "https://doi.org/10.5555/owl.2019.7",
        "9780306406157",
        "978-0-306-40615-7",
        "0-306-40615-2",
        "isbn:9780306406157",
        "isbn:0306406152",
    ],
)
def test_names_and_identifiers_are_found_by_plain_words(index, query):
    assert found(index, query) == ["owls"]
    assert index.find(query).suggestion is None


def test_a_file_is_found_by_its_name(index):
    assert found(index, "chart_notes.pdf", match="all") == ["uk"]


@pytest.mark.parametrize("query", ["summarisation", "summarization", "colour", "color"])
def test_british_and_american_spellings_find_each_other(index, query):
    assert sorted(found(index, query)) == ["uk", "us"]


def test_the_word_as_typed_outranks_others_of_its_stem(open_index):
    index = open_index()
    index.add(
        {"id": f"other{n}", "title": "Interpretation", "text": "interpret " * 5} for n in range(60)
    )
    index.add([{"id": "typed", "text": "On interpretability" + " and much else" * 30}])
    assert found(index, "interpretability")[0] == "typed"
    index.delete(f"other{n}" for n in range(1, 60))
    assert found(index, "interpretability") == ["typed", "other0"]


def test_saved_synonyms_match(index):
    index.configure(synonyms=[["tyto alba", "barn owl", "screecher"]])
    assert (
        found(index, "Tyto alba", match="all") == found(index, "screecher", match="all") == ["owls"]
    )
    assert marked(index.find("screecher").hits[0]) == ["Barn", "owls"]
    assert found(index, '"tyto alba"') == []


@pytest.mark.parametrize(
    ("query", "id_"),
    [
        ("有哪些关于神经网络的研究", "net"),
        ("機械学習とは", "ja"),
        ("リンゴ", "ja"),
        ("データベース", "db"),
        ("ช้างอาศัยอยู่ที่ไหน", "th"),
    ],
)
def test_scripts_without_spaces(index, query, id_):
    hit = index.find(query).hits[0]
    assert hit.id == id_ and hit.marks


def test_a_wrong_chinese_character_is_mended(index):
    assert index.find("神经网落").suggestion == "神经网络"
    assert index.find("神经网络").suggestion is None


def test_a_title_that_looks_like_syntax_is_offered_in_quotes(index):
    suggestion = index.find("Why Bees Do NOT Swarm -ever").suggestion
    assert found(index, suggestion) == ["odd"]
    assert index.find("bees NOT wasps please").suggestion is None


def test_sorting_is_over_all_matches_and_puts_the_undated_last(index):
    query = "owls OR 土壤 OR automobile OR tea"
    assert found(index, query, sort="newest") == ["soil", "nests", "cars", "owls", "tea"]
    assert found(index, query, sort="oldest") == ["owls", "cars", "nests", "soil", "tea"]
    assert found(index, query, sort="newest", hits=1) == ["soil"]
    assert found(index, "owls hunt", sort="newest") == ["~nests", "owls"]


def test_similar_takes_any_text(index, location):
    text = 'NOT "a query": mice (hunted by owls* at night'
    assert index.similar(text=text).hits[0].id == "owls"
    assert index.similar(text="Heavy rain causes soil erosion").hits[0].id == "soil"
    assert index.similar(text="").hits == index.similar(text="?!").hits == []
    assert run_json("similar", "--text", text, "--index", location)["hits"][0]["id"] == "owls"
    with pytest.raises(OptionError, match="either"):
        index.similar()


def test_regrouping_marks_what_the_search_did(index):
    for query in "owls AND hunt", "hunt* year:2019", "how do owls hunt":
        [searched, *_], [regrouped] = index.find(query).hits, index.cluster(["owls"], query).hits
        assert marked(regrouped) == marked(searched) != []


def test_a_search_inside_a_topic(open_index):
    index = open_index()
    index.add({**document, "text": f"{document['text']} report"} for document in planted_topics())
    first, second, *_ = index.browse().folders
    assert set(found(index, "report", within=first.id)) == {hit.id for hit in first.hits}
    both = index.find("*", within=[first.id, second.id])
    assert both.total == len(first.hits) + len(second.hits)


def test_the_command_line_tells_near_matches_apart(index, location):
    output = run("search", "owls hunt", "--index", location).stdout
    assert "(1 with every word, 1 near)" in output and "≈ Nests" in output
    assert run_json("search", "owls hunt", "--match", "all", "--index", location)["total"] == 1
