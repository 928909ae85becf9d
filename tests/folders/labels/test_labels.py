import pytest

from searchclust import Clusterer, Group, cluster
from searchclust.registry import installed
from searchclust.text.headings import as_heading
from tests.samples import APPLES, CARS, CATS, JAGUARS, TEAMS, labels, texts

every_algorithm = pytest.mark.parametrize("algorithm", installed().all("clusterers"))


def parts(result):
    return [part.lower() for label in labels(result) for part in label.split(", ")]


def halves(*given):
    def split(features, _):
        first = features.ranks < features.size // 2
        return [
            Group(s.nonzero()[0], label=text)
            for s, text in zip((first, ~first), given, strict=True)
        ]

    return Clusterer("halves", split)


@every_algorithm
def test_no_label_is_only_the_query_stop_words_digits_or_boilerplate(algorithm):
    pages = [{"title": "Home Page 2024", "text": text} for text in JAGUARS[::2]]
    found = parts(cluster([*pages, *JAGUARS[1::2]], "jaguars", algorithm=algorithm))
    assert found
    assert not {"jaguar", "jaguars", "the", "2024", "home page", "home", "page"} & set(found)
    assert not any("home page" in part for part in found)
    papers = [f"本文{text}" if n % 2 else text for n, text in enumerate(APPLES)]
    assert not {"苹果", "本文"} & set(parts(cluster(papers, "苹果", algorithm=algorithm)))


@every_algorithm
def test_labels_are_short_and_distinct(algorithm):
    mining = [f"{case} {topic}" for case in ("Data Mining", "data mining") for topic in JAGUARS]
    found = [label.lower() for label in labels(cluster(mining, algorithm=algorithm))]
    assert found and len(set(found)) == len(found)
    assert all(len(label.split()) <= 6 and label.count(", ") <= 1 for label in found)


def test_two_groups_never_get_one_label():
    found = labels(cluster(CATS + CARS, "jaguar", algorithm=halves("Data Mining", "data mining")))
    assert found[0] == "Data Mining" and "Luxury Cars" in found[1]


def test_a_plugins_label_is_kept_unless_it_says_nothing_or_is_banned():
    def given(*two, **grouping):
        return labels(cluster(CATS + CARS, "jaguar", algorithm=halves(*two), **grouping))

    assert given("first half", "1999") == ["first half", "1999"]
    for bad in ("Jaguars", "Home Page", "", "Spams", "Other"):
        assert "Big Cat" in given(bad, "Cars", banned_labels=["spam"])[0]


def test_chinese_labels_are_words_and_english_in_them_keeps_its_space():
    courses = [f"Machine Learning{rest}" for rest in ("的课程", "在医疗中", "与统计", "入门")]
    found = " | ".join(labels(cluster(APPLES + courses, "苹果")))
    assert "智能手机" in found and "果园" in found and "Machine Learning" in found


def test_traditional_hits_get_traditional_labels():
    traditional = [text.translate(str.maketrans("苹机园树农", "蘋機園樹農")) for text in APPLES]
    found = " | ".join(labels(cluster(traditional, "苹果")))
    assert "智能手機" in found and "果園" in found and "机" not in found


def test_a_user_word_is_whole_in_labels():
    models = [f"{a}大语言模型{b}" for a, b in ("训练", "评测", "用写", "新好")]
    result = cluster(APPLES + models, "苹果", user_words=["大语言模型"])
    assert "大语言模型" in labels(result)


@every_algorithm
def test_hits_regroup_when_their_label_is_banned(algorithm):
    stories = [f"{text} - New York Times" for text in JAGUARS[:10]] + TEAMS[2:]
    result = cluster(stories, "jaguar", algorithm=algorithm, banned_labels=["new york times"])
    assert result.folders
    assert not any(word in part for part in parts(result) for word in ("york", "times"))
    assert not any(texts(folder) == set(stories[:10]) for folder in result.folders)


@every_algorithm
def test_a_preferred_label_names_the_folder_that_it_fits(algorithm):
    result = cluster(JAGUARS, "jaguar", algorithm=algorithm, preferred_labels=["rainforest"])
    assert any(label.startswith("Rainforest") for label in labels(result))


@every_algorithm
def test_extra_stop_words_leave_the_labels(algorithm):
    found = " ".join(parts(cluster(JAGUARS, "jaguar", algorithm=algorithm, stop_words=["luxury"])))
    assert found and "luxury" not in found


def test_an_engines_markup_stays_out_of_labels():
    inns = [f"<b>Cosy</b> B&amp;B {place}" for place in ("by the sea", "in town", "on a farm")]
    found = " ".join(labels(cluster(inns + CARS)))
    assert "Cosy" in found and "<" not in found and "amp" not in found.lower()


@pytest.mark.parametrize(
    ("written", "heading"),
    [
        ("lord of the flies", "Lord of the Flies"),
        ("iPhone apps", "iPhone Apps"),
        ("node.js server", "node.js Server"),
        ("NHL PLAYOFFS", "NHL Playoffs"),
        ("Rice's musical", "Rice's Musical"),
    ],
)
def test_letter_case(written, heading):
    assert as_heading(written) == heading
