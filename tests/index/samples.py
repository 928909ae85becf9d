"""Made-up documents that are the same on every run."""

import random

TOPICS = [
    "otter otters river rivers fish swimming swims bank reeds water",
    "engine engines piston fuel motor driving drives wheel gears oil",
    "violin violins string strings bow concert playing plays music tune",
    "planet planets orbit orbiting star stars telescope moon comet sky",
]
WORDS = " ".join(TOPICS).split()


def sample(count, start=0, seed=0):
    """Documents on four topics, of very different lengths."""
    chance = random.Random(f"{seed} {start}")

    def words(topic, most):
        pool = topic.split() * 6 + WORDS + ["the", "of"] * 8
        return " ".join(chance.choices(pool, k=chance.randint(0, most)))

    return [
        {
            "id": f"d{number}",
            "title": words(topic := chance.choice(TOPICS), 5),
            "text": words(topic, chance.choice([8, 40, 200])),
            "keywords": words(topic, 2).split(),
            "year": chance.randint(2015, 2020),
            "authors": [f"Author {letter}" for letter in chance.sample("ABCDEFGHIJKLMNOP", 2)],
        }
        for number in range(start, start + count)
    ]


def file_names(folder):
    return sorted(file.name for file in folder.iterdir())


def ranking(index, query, **keywords):
    return [(hit.id, hit.score) for hit in index.find(query, hits="all", **keywords).hits]
