"""Labels are whole noun phrases that name the subject. The groups are given, to test only that."""

import numpy as np
import pytest

from searchclust import Clusterer, Group, cluster
from searchclust.folders.labels.word_classes import WordClass, word_classes
from searchclust.text import key
from tests.samples import CARS, CATS

ORCHARDS = ["果园里的果树需要修剪", "果农在果园采摘水果", "果园防治病虫害", "山区果园收入增加"]


def label_of(texts, others=CATS, query="", **choices):
    """The label of `texts` as one group, beside a group of the `others`."""

    def two(features, _):
        own = features.ranks < len(texts)
        return [Group(np.flatnonzero(own)), Group(np.flatnonzero(~own))]

    result = cluster([*texts, *others], query, algorithm=Clusterer("two", two), **choices)
    return next(folder.label for folder in result.folders if folder.hits[0].rank == 0)


def long(texts):
    """The same with enough stop words not to count as snippets."""
    return [text + (" . it is so" if text.isascii() else "。这是的了") * 40 for text in texts]


def test_a_clause_that_the_hits_share_is_no_label():
    texts = [
        "We publicly release a glacier survey of the Alps",
        "They publicly release maps for each glacier",
        "Geologists publicly release photographs of the glacier",
        "We publicly release the depth of a glacier",
    ]
    assert label_of(long(texts), long(CATS)) == "Glacier"
    texts = [
        "新方案遭到反对，地铁停工",
        "票价遭到质疑，地铁客流下降",
        "地铁的设计遭到反对",
        "延期遭到质疑的地铁",
    ]
    assert label_of(long(texts), long(ORCHARDS)) == "地铁"


def test_a_vague_word_is_neither_a_label_nor_its_partner():
    texts = [
        f"{text}: factors and results" for text in ("Violin bows", "Violin strings", "Violins")
    ]
    assert label_of(texts) == "Violins"
    texts = [f"小提琴的{word}，领域，因素" for word in ("琴弓", "琴弦", "音色")]
    assert label_of(texts, ORCHARDS) == "小提琴"


def test_a_term_is_not_cut_short():
    texts = [f"A body language guide {rest}" for rest in ("for actors", "for nurses", "in brief")]
    assert label_of(texts, query="body language") == "Body Language Guide"
    texts = [f"{start}的支持向量机" for start in ("用于分类", "改进", "多核", "稀疏")]
    assert label_of(texts, ORCHARDS) == "支持向量机"


def test_the_subject_beats_an_example_that_more_hits_mention():
    texts = [
        "Dunmore: the bowler took five wickets in the cricket match",
        "Dunmore: the batsman scored a century in his second innings",
        "Dunmore: umpires stopped the cricket at the fall of a wicket",
        "Dunmore: a spin bowler and a wicketkeeper join the cricket squad",
        "Dunmore: the batsman was stumped before the innings ended",
    ]
    assert label_of(long(texts), long(CATS)) == "Cricket"


SURGERY = [
    "The surgeon removed a tumour",
    "Insulin for diabetic patients",
    "Symptoms of pneumonia",
    "Diagnosis of a kidney infection",
    "Chemotherapy for leukemia",
]
CLINIC = [
    "外科医生切除肿瘤",
    "糖尿病患者注射胰岛素",
    "肺炎的症状",
    "肾脏感染的诊断",
    "白血病的化疗",
]


def test_hits_that_share_only_a_field_are_named_by_it():
    assert label_of(long(SURGERY), long(CARS)) == "Medicine"
    assert label_of(long(CLINIC), long(ORCHARDS)) == "医学"
    traditional = ["外科醫生切除腫瘤", "糖尿病患者注射胰島素", "肺炎的症狀", "腎臟感染的診斷"]
    others = ["果園裡的果樹", "果農在果園採摘", "果園防治病蟲害", "山區果園"]
    assert label_of(long(traditional), long(others)) == "醫學"


@pytest.mark.parametrize("choice", [{"banned_labels": ["medicine"]}, {"query": "medicines"}])
def test_a_field_obeys_bans_and_is_never_the_query(choice):
    assert "Medicine" not in label_of(long(SURGERY), long(CARS), **choice)


def test_a_mixed_folder_is_labelled_in_the_language_of_the_query_or_of_most_hits():
    sedans = ["豪华轿车的发动机", "豪华轿车降价", "试驾豪华轿车", "豪华轿车的刹车", "电动豪华轿车"]
    mixed = [*CARS, *(f"捷豹{text}" for text in sedans)]
    assert label_of(mixed, ORCHARDS, "jaguar").isascii()
    assert "轿车" in label_of(mixed, CATS, "捷豹")
    assert "轿车" in label_of(mixed, ORCHARDS)
    assert label_of(mixed, CATS).isascii()
    assert label_of(CLINIC, [*CATS, *CARS], "jaguar") == "Medicine"


def test_word_classes():
    expected = {
        "violins": WordClass.NOUN,
        "facilitate": WordClass.VERB,
        "rugby": WordClass.HEADING,
        "factors": WordClass.VAGUE,
        "识别": WordClass.NOUN_OR_VERB,
        "遭到": WordClass.VERB,
        "qzxv": WordClass.UNKNOWN,
    }
    keys = np.array([*map(key, expected), 2**64 - 1], np.uint64)
    assert word_classes(keys).tolist() == [*expected.values(), WordClass.UNKNOWN]


def test_a_german_label_is_a_noun():
    texts = [f"Die Geige {rest} und wurde repariert" for rest in ("ist alt", "ist neu", "war dort")]
    others = [f"Der Hund {rest} und ist müde" for rest in ("bellt", "läuft", "frisst")]
    assert label_of(texts, others, language="de") == "Geige"
