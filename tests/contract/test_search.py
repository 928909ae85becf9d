"""What a query finds."""

import pytest

from searchclust.errors import LimitError, QueryError

TEXTS = {
    "square": "我爱北京天安门",
    "bridge": "南京市长江大桥",
    "panda": "熊猫在竹林里",
    "cat": "这只猫很可爱，它每天在院子里晒太阳，也喜欢在屋顶上睡觉",
    "academy": "小明碩士畢業於中國科學院計算所",
    "cpp": "Templates in C++ compile slowly",
    "sharp": "Generics in C# came later",
    "c": "Pointers in C are plain",
    "r": "Plotting with R",
    "vitamin-d": "Sunlight makes vitamin D",
    "vitamin-a": "Carrots hold vitamin A",
    "covid": "Vaccines against COVID-19",
    "nineteen": "19 cases of covid",
    "cafe": "Breakfast at the café",
    "bert": "BERT reads text in both directions",
    "hamlet": "To be, or not to be, that is the question",
    "band": "The Who played loudly",
    "riddle": "Who knows?",
    "memory": "Alzheimer disease doesn't spare memory",
    "women": "Women were running",
    "woman": "One woman runs",
    "link": "See https://example.org/wiki/Jaguar_(car)?page=2 for more",
    "german": "Die Häuser der Stadt sind sehr alt und werden von den Bürgern geliebt",
}
TITLED = {
    "id": "Paper/1 (draft)",
    "title": "Learning from Text: A Survey (Part 2) [Revised] - Does It Work?",
    "text": "Quick brown foxes jump",
    "keywords": ["zoology"],
    "url": "https://example.org/papers/1",
}
PAPER = TITLED["id"]
FOUND = {
    "北京": {"square"},
    '"北京天安门"': {"square"},
    "“长江大桥”": {"bridge"},
    '"大桥长江"': set(),
    "猫": {"cat", "panda"},
    "学院": {"academy"},
    "學院": {"academy"},
    "什么是天安门？": {"square"},
    "天安*": {"square"},
    "C++": {"cpp"},
    "C#": {"sharp"},
    "C": {"c"},
    "R": {"r"},
    "vitamin D": {"vitamin-d"},
    "vitamin A": {"vitamin-a"},
    "vitamin a": {"vitamin-a"},
    "COVID-19": {"covid"},
    "cafe": {"cafe"},
    "ＢＥＲＴ": {"bert"},
    '"to be or not to be"': {"hamlet"},
    "the who": {"band"},
    "what is BERT?": {"bert"},
    "Alzheimer’s disease": {"memory"},
    "doesn’t": {"memory"},
    "run": {"women", "woman"},
    "Haus": {"german"},
    '"unclosed vitamin': set(),
    '"vitamin carrots': {"vitamin-a"},
    "((vitamin": {"vitamin-a", "vitamin-d"},
    "NOT NOT sunlight": {"vitamin-d"},
    "sunlight AND": {"vitamin-d"},
    "sunlight OR carrots": {"vitamin-a", "vitamin-d"},
    "（sunlight OR pointers） vitamin": {"vitamin-d"},
    "vitamin NOT carrots": {"vitamin-d"},
    "vitamin -carrots": {"vitamin-d"},
    'vitamin -"hold vitamin"': {"vitamin-d"},
    "vitamin ANDNOT carrots": {"vitamin-d"},
    "vitamin ANDMAYBE pointers": {"vitamin-a", "vitamin-d"},
    "vitamin REQUIRE carrots": {"vitamin-a"},
    "*:* AND sunlight": {"vitamin-d"},
    "*:*": {*TEXTS, PAPER},
    "NOT vitamin": {*TEXTS, PAPER} - {"vitamin-a", "vitamin-d"},
    '"quick foxes"': set(),
    '"quick foxes"~2': {PAPER},
    '"foxes quick"~5': set(),
    '"work quick"~9': set(),
    "vacc*": {"covid"},
    "*light": {"vitamin-d"},
    "wom?n": {"women", "woman"},
    "sunlihgt~": {"vitamin-d"},
    "sanlite~2": set(),
    "sanlighd~2": {"vitamin-d"},
    "sanlight~1/2": set(),
    "text:[carrots TO carrotz]": {"vitamin-a"},
    "text:{carrots TO carrotz]": set(),
    "title:survey": {PAPER},
    "Title：（survey OR bert）": {PAPER},
    "text:survey": set(),
    "keyword:zoology": {PAPER},
    "title:*": {PAPER},
    TITLED["title"]: {PAPER},
    TITLED["title"].lower(): {PAPER},
    "https://example.org/wiki/Jaguar_(car)?page=2": {"link"},
    "https://example.org/papers/1": {PAPER},
    "id:cafe": {"cafe"},
    "id:vitamin": set(),
    "id:vitamin-*": {"vitamin-a", "vitamin-d"},
    f'id:"{PAPER}"': {PAPER},
}


@pytest.fixture
def index(open_index):
    index = open_index()
    index.add([TITLED, *({"id": id_, "text": text} for id_, text in TEXTS.items())])
    return index


def ids(index, query, **keywords):
    return [hit.id for hit in index.find(query, **keywords).hits]


def test_queries_find_what_they_mean(index):
    assert {query: set(ids(index, query, match="all")) for query in FOUND} == FOUND


def test_a_whole_word_ranks_above_a_part_of_one(index):
    assert ids(index, "猫") == ["cat", "panda"]


def test_a_snippet_keeps_its_script_and_marks_the_match(index):
    [hit] = index.find("学院").hits
    assert hit.snippet == TEXTS["academy"]
    assert [hit.snippet[start:end] for start, end in hit.marks] == ["學院"]


@pytest.mark.parametrize(
    ("query", "marked"),
    [("vacc*", "Vaccines"), ("vacines~", "Vaccines"), ("the question -loudly", "question")],
)
def test_only_the_words_that_were_sought_are_marked(index, query, marked):
    [hit] = index.find(query).hits
    assert [hit.snippet[start:end] for start, end in hit.marks] == [marked]


@pytest.mark.parametrize("favoured", ["sunlight", "carrots"])
def test_boosts_and_optional_words_set_the_order(index, favoured):
    [first] = ids(index, favoured, match="all")
    assert ids(index, f"sunlight OR carrots OR {favoured}^9")[0] == first
    assert ids(index, f"vitamin ANDMAYBE {favoured}")[0] == first


def test_a_title_counts_for_more_than_the_text(open_index):
    index = open_index()
    index.add([{"id": "in-text", "title": "Rivers", "text": "Otters"}])
    index.add([{"id": "in-title", "title": "Otters", "text": "Rivers"}])
    assert ids(index, "otter") == ["in-title", "in-text"]


def test_a_limit_gives_the_start_of_the_whole_ranking(open_index):
    index = open_index()
    index.add(
        {"id": str(n), "title": "otter " * (n % 3), "text": "otter " * (n % 4) + "river " * (n % 5)}
        for n in range(120)
    )
    for query in ("otter", "otter OR river", "title:otter^3 OR river"):
        whole = ids(index, query, hits="all")
        assert ids(index, query, hits=10) == whole[:10]
        assert index.find(query, hits=10).total == len(whole) > 10


def test_a_query_that_cannot_run_names_the_cause(index):
    for query, error, cause in [
        ("NOT OR x", QueryError, "NOT needs a word"),
        ("(((", QueryError, "no word"),
        (" ", QueryError, "empty"),
        ("word~5", LimitError, "3 edits"),
        ("(" * 1000 + "x", LimitError, "levels of brackets"),
    ]:
        with pytest.raises(error, match=cause):
            index.find(query)


def test_an_empty_index_finds_nothing(open_index):
    index = open_index()
    for query in ("otter", "ott*", "otter~", '"sea otter"', "NOT otter", "*:*", "id:a*", "猫"):
        result = index.find(query)
        assert (result.total, result.hits, result.suggestion, result.facets) == (0, [], None, {})


def test_a_user_word_stays_whole(open_index):
    index = open_index(user_words=["大语言模型"])
    index.add(
        [{"id": "whole", "text": "大语言模型的训练"}, {"id": "apart", "text": "语言很大的模型"}]
    )
    assert ids(index, "大语言模型", match="all") == ["whole"]


def test_a_misspelt_word_is_mended_in_place(index):
    expected = {
        "vitamn": "vitamin",
        'Sunlihgt OR text:"hold vitamn"^2': 'Sunlight OR text:"hold vitamin"^2',
        "titel:survey": "title:survey",
        "vitamins": None,
        "vitamn*": None,
        "xylophone": None,
        "北京": None,
    }
    assert {query: index.find(query).suggestion for query in expected} == expected
