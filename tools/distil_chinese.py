"""Rebuilds searchclust/features/chinese_vectors.npz: `python tools/distil_chinese.py`.

Needs torch and transformers, and a few minutes. Each of jieba's commonest words is put through a
multilingual sentence model (Apache-2.0) by itself, as Model2Vec does, so that using the result
needs no model.
"""

import re
from pathlib import Path

import jieba
import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WORDS, DIMENSIONS, BATCH = 50_000, 96, 256
RARE_IDF = 11.0
LEVELS = 7  # each value is rounded to a whole number from -7 to 7, which compresses well
OUTPUT = Path(__file__).parent.parent / "searchclust" / "features" / "chinese_vectors.npz"


def jieba_table(name: str) -> dict[str, float]:
    lines = (Path(jieba.__file__).parent / name).read_text(encoding="utf-8").splitlines()
    return {word: float(value) for word, value, *_ in map(str.split, lines)}


def embed(words: list[str]) -> NDArray[np.float32]:
    tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModel.from_pretrained(MODEL)
    rows = []
    with torch.inference_mode():
        for start in range(0, len(words), BATCH):
            batch = tokenizer(words[start : start + BATCH], padding=True, return_tensors="pt")
            mask = batch["attention_mask"][..., None]
            rows.append(((model(**batch).last_hidden_state * mask).sum(1) / mask.sum(1)).numpy())
    return np.concatenate(rows)


def main() -> None:
    counts, idf = jieba_table("dict.txt"), jieba_table("analyse/idf.txt")
    chinese = [word for word in counts if re.fullmatch("[\u4e00-\u9fff]{1,4}", word)]
    words = sorted(chinese, key=lambda word: -counts[word])[:WORDS]
    vectors = embed(words)
    vectors -= np.average(vectors, axis=0, weights=np.sqrt([counts[word] for word in words]))
    _, spreads, axes = np.linalg.svd(vectors, full_matrices=False)
    # Half whitened, so that the first axes do not drown the rest; telling words get long rows.
    vectors = vectors @ axes[:DIMENSIONS].T / np.sqrt(spreads[:DIMENSIONS])
    vectors *= np.array([idf.get(word, RARE_IDF) for word in words])[:, None]
    scales = np.abs(vectors).max(axis=1) / LEVELS
    np.savez_compressed(
        OUTPUT,
        words=np.frombuffer("\n".join(words).encode(), np.uint8),
        steps=np.round(vectors / scales[:, None]).astype(np.int8),
        scales=(scales / np.linalg.norm(vectors, axis=1).mean()).astype(np.float16),
    )


if __name__ == "__main__":
    main()
