import pytest

from searchclust import cluster


def hit(query, text, title=""):
    return cluster([{"title": "other"}, {"title": title, "text": text}], query).hits[1]


def marked(text, marks):
    return [text[start:end] for start, end in marks]


def test_a_snippet_centres_on_the_passage_with_most_query_words():
    text = "One owl. " + "Filler words go here. " * 40 + "Barn owls nest early. " + "More. " * 50
    found = hit("owl nests", text)
    assert found.snippet.startswith("… ") and found.snippet.endswith(" …")
    assert marked(found.snippet, found.marks) == ["owls", "nest"]


@pytest.mark.parametrize(
    ("query", "text", "words"),
    [
        ("学院", "小明畢業於中國科學院。", ["學院"]),
        ("cafe", "😀 (A café!)", ["café"]),
        ("C++", "C and C++", ["C++"]),
        ("absent", "Nothing to mark", []),
    ],
)
def test_marks_point_at_the_words_as_written(query, text, words):
    found = hit(query, text, title=text)
    assert found.snippet == text
    assert marked(found.snippet, found.marks) == marked(found.title, found.title_marks) == words


def test_control_characters_and_blobs_do_not_reach_a_snippet():
    assert "\x1b" not in hit("red", "a \x1b[31m red word").snippet
    assert len(hit("red", "red " + "x" * 5000).snippet) < 700
