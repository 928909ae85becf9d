"""Rebuilds the tables in searchclust/features/vectors: `python tools/distil_vectors.py`.

Needs torch and transformers, and a quarter of an hour. Each Chinese word, and each piece of a word
in other scripts, is put through a multilingual sentence model by itself, as Model2Vec does, so
that using the result needs no model.
"""

import json
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jieba
import numpy as np
import torch
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
OUTPUT = Path(__file__).parent.parent / "searchclust" / "features" / "vectors"
CHINESE_WORDS, PIECES, DIMENSIONS, BATCH = 50_000, 150_000, 96, 500
SCRIPTS = (
    *("LATIN", "CYRILLIC", "GREEK", "ARABIC", "HEBREW", "DEVANAGARI"),
    *("ARMENIAN", "TAMIL", "THAI", "HANGUL", "KATAKANA"),
)
RARE_IDF = 11.0
ENDING = 0.5  # the weight of a piece that does not start a word
LEVELS = 7  # each value is rounded to a whole number from -7 to 7, which compresses well

Array = NDArray[Any]


def embed(texts: Sequence[list[int]]) -> Array:
    tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModel.from_pretrained(MODEL)
    rows = []
    with torch.inference_mode():
        for start in range(0, len(texts), BATCH):
            batch = tokenizer.pad({"input_ids": texts[start : start + BATCH]}, return_tensors="pt")
            mask = batch["attention_mask"][..., None]
            rows.append(((model(**batch).last_hidden_state * mask).sum(1) / mask.sum(1)).numpy())
    return np.concatenate(rows)


def save(name: str, pieces: list[str], vectors: Array, counts: Array, weights: Array) -> None:
    vectors = vectors - np.average(vectors, axis=0, weights=np.sqrt(counts))
    squares, axes = np.linalg.eigh(vectors.T @ vectors)
    # Half whitened, so that the first axes do not drown the rest.
    vectors = vectors @ (axes / np.abs(squares) ** 0.25)[:, : -DIMENSIONS - 1 : -1]
    vectors *= weights[:, None]
    scales = np.abs(vectors).max(axis=1) / LEVELS
    # Every Chinese search loads its table, and unpacking it would take 15 ms.
    write = np.savez if name == "chinese" else np.savez_compressed
    write(
        OUTPUT / f"{name}.npz",
        pieces=np.frombuffer("\n".join(pieces).encode(), np.uint8),
        steps=np.round(vectors / scales[:, None]).astype(np.int8),
        scales=(scales / scales.mean()).astype(np.float16),
    )


def jieba_table(name: str) -> dict[str, float]:
    lines = (Path(jieba.__file__).parent / name).read_text(encoding="utf-8").splitlines()
    return {word: float(value) for word, value, *_ in map(str.split, lines)}


def chinese() -> None:
    """jieba's commonest words, the telling ones with long rows."""
    counts, idf = jieba_table("dict.txt"), jieba_table("analyse/idf.txt")
    words = [word for word in counts if re.fullmatch("[\u4e00-\u9fff]{1,4}", word)]
    words = sorted(words, key=lambda word: -counts[word])[:CHINESE_WORDS]
    vectors = embed(AutoTokenizer.from_pretrained(MODEL)(words)["input_ids"])
    weights = np.array([idf.get(word, RARE_IDF) for word in words])
    save("chinese", words, vectors, np.array([counts[word] for word in words]), weights)


def multilingual() -> None:
    """The model's own commonest pieces. Long ones that start a word tell the most."""
    tokenizer = json.loads(Path(hf_hub_download(MODEL, "tokenizer.json")).read_bytes())
    pieces, log_counts = zip(*tokenizer["model"]["vocab"], strict=True)
    numbers = [n for n, piece in enumerate(pieces) if is_letters(piece.removeprefix("▁"))]
    numbers = sorted(numbers, key=lambda n: -log_counts[n])[:PIECES]
    kept, counts = [pieces[n] for n in numbers], np.exp([log_counts[n] for n in numbers])
    weights = -np.log(counts) * [1 if piece.startswith("▁") else ENDING for piece in kept]
    opening, closing = pieces.index("<s>"), pieces.index("</s>")
    save("multilingual", kept, embed([[opening, n, closing] for n in numbers]), counts, weights)


def is_letters(text: str) -> bool:
    return bool(text) and all(unicodedata.name(letter, "").startswith(SCRIPTS) for letter in text)


if __name__ == "__main__":
    chinese()
    multilingual()
