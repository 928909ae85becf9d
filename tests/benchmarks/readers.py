"""Times each reader on a small and a large file, beside JSON Lines with the same records."""

import argparse
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from searchclust.reading import read_documents
from tests.sample_files import DOCUMENT_FORMATS, RECORD_FORMATS, write


def write_samples(folder, documents, growth=10):
    """By reader, a small file and a large one. The small one has a `growth`th of the documents."""
    sizes = {"small": documents[: len(documents) // growth], "large": documents}
    return {
        name: [write(folder / f"{name}-{size}{suffix}", make(part)) for size, part in sizes.items()]
        for name, (suffix, make) in sorted((RECORD_FORMATS | DOCUMENT_FORMATS).items())
    }


def seconds(reader, path, repeats=3):
    """The best time to read a file to its end."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        for _ in read_documents([path], reader=reader):
            pass
        times.append(time.perf_counter() - start)
    return min(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--records", type=int, default=2000, help="in a large file")
    arguments = parser.parse_args()
    collection = read_documents([arguments.data / "collections" / "acl.jsonl.gz"])
    documents = list(islice(collection, arguments.records))
    with TemporaryDirectory() as folder:
        samples = write_samples(Path(folder), documents)
        times = {name: [seconds(name, path) for path in paths] for name, paths in samples.items()}
    print(f"{'reader':<12} {'records/s':>10} {'time / jsonl':>13} {'time / a tenth':>15}")
    for name, (small, large) in times.items():
        rate, relative = len(documents) / large, large / times["jsonl"][1]
        print(f"{name:<12} {rate:>10,.0f} {relative:>13.1f} {large / small:>15.1f}")


if __name__ == "__main__":
    main()
