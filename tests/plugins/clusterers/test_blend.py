from itertools import permutations

import pytest

import searchclust
from searchclust.testing import planted_topics

SENSES = {
    "planet": ["orbit", "crater", "solar wind", "space probe", "telescope"],
    "metal": ["toxic vapour", "thermometer", "poisoned fish", "amalgam", "contamination"],
    "singer": ["rock band", "concert tour", "lead vocals", "album", "piano ballad"],
}
IN_TWO_LANGUAGES = {
    "cars": [
        "The engine and the brakes of the car were repaired.",
        "This sedan has a diesel engine and an automatic gearbox.",
        "The dealer sells cars with new tyres.",
        "这辆汽车的发动机需要维修。",
        "新款轿车配有自动变速箱。",
        "经销商为汽车更换了轮胎。",
    ],
    "health": [
        "The doctor gave the patient a vaccine at the hospital.",
        "A nurse treated the fever with antibiotics.",
        "Surgeons operate on patients with cancer.",
        "医生在医院给病人注射疫苗。",
        "护士用抗生素治疗发烧的患者。",
        "癌症患者接受了外科手术。",
    ],
    "football": [
        "The striker scored a goal in the football match.",
        "The coach praised the goalkeeper of the team.",
        "Fans cheered as their team won the league.",
        "前锋在足球比赛中进球。",
        "教练表扬了球队的守门员。",
        "球队赢得联赛冠军，球迷欢呼。",
    ],
}


def as_hits(texts_by_topic):
    return [
        {"id": f"{topic} {n}", "text": text}
        for topic, texts in texts_by_topic.items()
        for n, text in enumerate(texts)
    ]


def folders(hits, query="", **settings):
    result = searchclust.cluster(hits, query, **settings)
    return sorted(sorted(hit.id for hit in folder.hits) for folder in result.folders)


def topics(hits):
    names = {hit["id"].split()[0] for hit in hits}
    return sorted(sorted(hit["id"] for hit in hits if hit["id"].startswith(n)) for n in names)


@pytest.mark.parametrize("each", [6, 20])
@pytest.mark.parametrize("stray", ["The parcel arrived late", "Nobody filled in this form"])
def test_one_stray_does_not_merge_topics(stray, each):
    hits = as_hits(
        {
            sense: [f"Mercury: a report on {a} and {b}" for a, b in permutations(words, 2)][:each]
            for sense, words in SENSES.items()
        }
    )
    found = folders([*hits, {"id": "stray", "text": stray}], "mercury")
    assert [[id_ for id_ in folder if id_ != "stray"] for folder in found] == topics(hits)


def test_hits_in_two_languages_are_grouped_by_subject():
    hits = as_hits(IN_TWO_LANGUAGES)
    assert folders(hits) == topics(hits)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_dropping_a_few_hits_moves_no_other(language):
    hits = planted_topics(language)
    dropped = {hit["id"] for hit in hits[::25]}
    expected = sorted([id_ for id_ in folder if id_ not in dropped] for folder in folders(hits))
    assert folders([hit for hit in hits if hit["id"] not in dropped]) == expected


def test_more_cohesion_gives_smaller_folders():
    hits = planted_topics()
    usual, tight = (folders(hits, options={"cohesion": value}) for value in (0.22, 0.95))
    assert max(map(len, tight), default=0) < min(map(len, usual))
