"""Writes the stored index that `test_stored_format` reads.

Run `python -m tests.index.whoosh.stored_format` once for each new format. The indexes of earlier
formats stay as they are: they show that this version can still read them.
"""

import shutil
import tempfile
from itertools import product
from pathlib import Path

import searchclust
from searchclust_index.manifest import FORMAT

HERE = Path(__file__).parent
ANIMALS = ["otter", "heron", "beaver", "trout", "newt", "swan", "vole"]
DEEDS = ["swims", "dives", "rests", "feeds", "hides", "waits"]
PLACES = ["river", "lake", "marsh", "pond", "stream"]
FIRST = [
    {
        "id": f"n{number}",
        "text": " in the ".join([f"{animal} {deed}", place]),
        "year": 2000 + number % 7,
    }
    for number, (animal, deed, place) in enumerate(product(ANIMALS, DEEDS, PLACES))
]
SECOND = [
    {"id": "n0", "title": "A walrus", "keywords": ["tusks"], "authors": ["Author, A."]},
    {
        "id": "zh",
        "title": "大语言模型",
        "text": "水獺在長江裡游泳",
        "url": "https://example.org/zh",
    },
]
DELETED = ["n1", "n2"]
NOTE = b"\0kept\xff"


def write(folder):
    with searchclust.open(folder, create=True, user_words=["大语言模型"]) as index:
        index.add(FIRST)
        index.add(SECOND)
        with index.store.writer() as writer:
            writer.delete(DELETED)
            writer.set_note("example", NOTE)
    (folder / "MAIN_WRITELOCK").unlink(missing_ok=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write(Path(scratch))
        print(shutil.make_archive(str(HERE / f"format-{FORMAT}"), "zip", scratch))
