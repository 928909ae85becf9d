"""The lists of hits that most often break a clusterer or a labeller."""

import random
from typing import Literal

from searchclust.folders.levels import LEAST_HITS
from searchclust.testing.planted import planted_topics


def unlabelled_topics(language: Literal["en", "zh"]) -> list[dict[str, str]]:
    return [{"title": d["title"], "text": d["text"]} for d in planted_topics(language)]


def awkward_inputs() -> dict[str, list[dict[str, str]]]:
    """Lists of documents, by a name that says what is awkward about each."""
    english, chinese = unlabelled_topics("en"), unlabelled_topics("zh")
    chance = random.Random(0)
    words = sorted({w for d in english for w in d["text"].split() if w.isalpha() and len(w) > 4})
    empty = [{"text": text} for text in ("", " ", "...", "the of and", "12 34")]
    return {
        **{f"{size} hits": english[:size] for size in (0, 1, 2, LEAST_HITS, LEAST_HITS + 1, 10)},
        "empty texts": empty,
        "some empty texts": english[:8] + empty,
        "one text repeated": english[:1] * 12,
        "duplicates": english[:6] * 3,
        "texts that differ by a number": [{"text": f"telescope {n}"} for n in range(10, 22)],
        "texts that share no word": [{"text": word} for word in words[:12]],
        "texts with no topics": [{"text": " ".join(chance.sample(words, 6))} for _ in range(30)],
        "Chinese": chinese,
        "Chinese and English": chinese[:10] + english[:10],
    }
