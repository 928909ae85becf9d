from zlib import crc32

import numpy as np
import pytest

from searchclust.plugin import Encoder
from searchclust.testing import ConformanceError, check_encoder


def words(texts, is_query=False):
    rows = np.zeros((len(texts), 256))
    for row, text in zip(rows, texts, strict=True):
        row[[crc32(word.encode()) % 256 for word in text.split()]] = 1
    return rows


def shuffled_at_each_load(model, download, chance=np.random.default_rng(0)):  # noqa: B008
    order = chance.permutation(256)
    return lambda texts, _: words(texts)[:, order]


def noisy(texts, _, chance=np.random.default_rng(0)):  # noqa: B008
    return words(texts) + chance.random((len(texts), 256)) / 10


def unrelated(texts, _):
    return [np.random.default_rng(crc32(text.encode())).normal(size=64) for text in texts]


def test_the_model_s_name_reaches_a_sound_encoder():
    asked = set()
    check_encoder(Encoder("own", lambda *arguments: asked.add(arguments) or words), "small")
    assert asked == {("small", False)}


@pytest.mark.parametrize(
    ("encode", "fault"),
    [
        (lambda texts, _: words(texts)[:1], "a row for each"),
        (lambda texts, _: words([text.split()[0] for text in texts]), "On an empty text"),
        (lambda texts, _: words([t.encode("ascii").decode() for t in texts]), "On other scripts"),
        (lambda texts, is_query: words(texts)[:, is_query:], "different widths"),
        (lambda texts, _: words(sorted(texts)), "On a batch"),
        (noisy, "On repeated calls"),
        (unrelated, "On planted topics"),
        (lambda texts, _: np.ones((len(texts), 8)), "On planted topics"),
    ],
)
def test_each_fault_is_found(encode, fault):
    with pytest.raises(ConformanceError, match=fault):
        check_encoder(Encoder("own", lambda model, download: encode))


def test_a_model_that_differs_at_each_load_is_found():
    with pytest.raises(ConformanceError, match="On a second load"):
        check_encoder(Encoder("own", shuffled_at_each_load))
