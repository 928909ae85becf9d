"""Builds the labeller's table of parts of speech: tag_words.py WORDNET_FOLDER

English comes from WordNet 3.0, which Debian's wordnet-base puts in /usr/share/wordnet, and
Chinese from the dictionary of the jieba package.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

import numpy as np

from searchclust.folders.labels.fields import WORDS
from searchclust.folders.labels.word_classes import WordClass, short_keys, with_s
from searchclust.text import fold, key

# A sense key gives its part of speech as a digit; 5 is a kind of adjective.
PARTS = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
PERSONS, PLACES = "18", "15"  # WordNet's files of such nouns
# Roughly what share of a word's uses each inflection has.
PLURAL, BARE_VERB, THIRD_PERSON, PARTICIPLE = 0.3, 0.3, 0.1, 0.3
SMALL_WORDS = {
    WordClass.DETERMINER: "a an the this these those my your his her its our their it them me him",
    WordClass.BEFORE_VERB: "to i we you he she they who can cannot could will would shall should "
    "may might must do does did not t also please",
    WordClass.CONNECTOR: "of and 与 和",
}
JIEBA_TAGS = {
    WordClass.NOUN: "n nz nt j ng",
    WordClass.UNKNOWN: "l x g nrt",  # set phrases, of which about half are nouns; foreign names
    WordClass.PERSON: "nr nrfg",
    WordClass.PLACE: "ns",
    WordClass.NOUN_OR_VERB: "vn an",
    WordClass.VERB: "v vg",
    WordClass.ADJECTIVE: "a b",
}
RARE = 3  # jieba's count for words that it never saw. It calls many of them people, often wrongly
NOUN_SUFFIXES = "器法学率机性量费员权剂者术仪业区期力图表站场室厂品物"


def english(wordnet: Path) -> dict[str, int]:
    uses = uses_by_spelling(wordnet)
    classes = {spelling: english_class(counts) for spelling, counts in uses.items()}
    return classes | proper_nouns(wordnet, classes)


def rows(file: Path) -> Iterator[list[str]]:
    """The fields of each line. The licence at the top of a file is indented."""
    return (line.split() for line in file.read_text().splitlines() if not line.startswith(" "))


def uses_by_spelling(wordnet: Path) -> dict[str, dict[str, float]]:
    """About how often each inflected word is each part of speech, in WordNet's tagged texts."""
    tagged = Counter[tuple[str, str]]()
    for sense, _, count in rows(wordnet / "cntlist.rev"):
        lemma, _, kind = sense.partition("%")
        tagged[lemma, PARTS[kind[0]]] += int(count)
    uses: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for part in ("noun", "verb", "adj", "adv"):
        irregular = defaultdict(list)
        for spelling, *lemmas in rows(wordnet / f"{part}.exc"):
            irregular[lemmas[0]].append(spelling)
        for lemma, _, senses, *_ in rows(wordnet / f"index.{part}"):
            count = tagged[lemma, part] + int(senses)  # the senses stand in for unseen uses
            for spelling, use, share in inflections(lemma, part, irregular[lemma]):
                if spelling.isalpha() and len(spelling) > 2:
                    uses[spelling][use] += share * count
    return uses


def inflections(lemma: str, part: str, irregular: list[str]) -> list[tuple[str, str, float]]:
    """Each spelling of a word, what it is used as, and its share of the word's uses."""
    if part == "noun":
        return [(lemma, part, 1), *((s, part, PLURAL) for s in [with_s(lemma), *irregular])]
    root = lemma.removesuffix("e")
    if part == "verb":
        participles = [root + "ed", root + "ing", *irregular]
        return [
            (lemma, part, BARE_VERB),
            (with_s(lemma), part, THIRD_PERSON),
            *((s, "gerund" if s.endswith("ing") else "adj", PARTICIPLE) for s in participles),
        ]
    compared = [root + "er", root + "est", *irregular] if part == "adj" and len(lemma) < 7 else []
    return [(lemma, part, 1), *((spelling, part, 0.02) for spelling in compared)]


def english_class(uses: dict[str, float]) -> int:
    total = sum(uses.values())
    noun, verb, gerund, adjective = (uses[use] / total for use in ("noun", "verb", "gerund", "adj"))
    if noun > 0.8 or (noun >= 0.5 and not verb):
        return WordClass.NOUN
    if gerund and gerund + noun > 0.6:
        return WordClass.GERUND
    if adjective > 0.4:
        return WordClass.ADJECTIVE
    if noun > 0.2:
        return WordClass.NOUN_OR_VERB
    return WordClass.VERB if verb > 0.4 else WordClass.OTHER


def proper_nouns(wordnet: Path, classes: dict[str, int]) -> dict[str, int]:
    """The nouns that only ever name one person, or one place."""
    meanings = defaultdict(set)
    for row in rows(wordnet / "data.noun"):
        for word in row[4 : 4 + 2 * int(row[3], 16) : 2]:
            meanings[word.lower()].add(row[1] if "@i" in row else "common")  # @i: an instance
    return {
        word: WordClass.PLACE if PLACES in kinds else WordClass.PERSON
        for word, kinds in meanings.items()
        if kinds <= {PERSONS, PLACES} and classes.get(word) == WordClass.NOUN
    }


def chinese() -> dict[str, int]:
    lines = (files("jieba") / "dict.txt").read_text(encoding="utf-8").splitlines()
    tags = {word: tag for word, _, tag in map(str.split, lines) if not word.isascii()}
    by_tag = {tag: word_class for word_class, some in JIEBA_TAGS.items() for tag in some.split()}
    classes = {
        word: by_tag.get(tag, WordClass.OTHER)
        for word, count, tag in map(str.split, lines)
        if word in tags and not (tag == "nr" and int(count) <= RARE)
    }
    # jieba calls both 识别 and 遭到 verbs. The first kind also forms nouns: 图像识别, 识别率.
    compounds = Counter[str]()
    for word, tag in tags.items():
        if tag in ("n", "nz", "nt", "vn", "l", "j"):
            if len(word) > 3 and tags.get(word[:-2], "x")[0] in "nvb":
                compounds[word[-2:]] += 1
            elif len(word) == 3 and word[2] in NOUN_SUFFIXES:
                compounds[word[:2]] += 1
    for word, count in compounds.items():
        if count >= 3 and classes.get(word) == WordClass.VERB:
            classes[word] = WordClass.NOUN_OR_VERB
    return classes


def main(wordnet: Path) -> None:
    small = {word: word_class for word_class, some in SMALL_WORDS.items() for word in some.split()}
    words = chinese() | english(wordnet) | small
    table = {key(fold(word)): each for word, each in words.items() if each != WordClass.UNKNOWN}
    keys = sorted(table)
    classes = np.array([table[each] for each in keys], np.uint8)
    np.savez(WORDS / "classes.npz", keys=short_keys(np.array(keys, np.uint64)), classes=classes)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
