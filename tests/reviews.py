"""What the tests of saved folders share."""

from searchclust.testing import planted_topics

TOPICS = ("astronomy", "baking", "football", "banking")


def papers(numbers, topics=TOPICS, language="en"):
    """These documents of each topic, with ids such as "baking-3". All hold "survey" or 调查."""
    word = {"en": " Survey.", "zh": "调查。"}[language]
    return [
        {"id": each["id"], "title": each["title"], "text": each["text"] + word, "year": 2000 + n}
        for each in planted_topics(language, each=60)
        if each["label"] in topics and (n := int(each["id"].partition("-")[2])) in numbers
    ]


def ids(hits):
    return {hit.id for hit in hits}


def home(saved, id):
    """The top-level folder that holds a hit, or None."""
    return next((folder for folder in saved.folders if id in ids(folder.hits)), None)


def layout(saved):
    """All that a person has decided, to compare."""

    def described(folder):
        return folder.id, folder.label, ids(folder.hits), list(map(described, folder.folders))

    return list(map(described, saved.folders)), ids(saved.other), ids(saved.excluded)
