"""Sentence embeddings from an ONNX model, in a folder or on the Hugging Face Hub."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from searchclust import Encoder, hookimpl
from searchclust.arrays import Array
from searchclust.errors import OptionError
from searchclust.integrations.extras import import_extra

_PACKAGES = "onnxruntime tokenizers huggingface-hub"
_USUAL_FILES = ("onnx/model.onnx", "model.onnx")
_USUAL_TOKENS = 256  # of each text, if the model names no length
_MOST_TOKENS = 512  # whatever it names, since the time grows with the square of the length
_BATCH = 8  # texts; on a CPU larger batches are no quicker
FileFinder = Callable[[str], Path | None]


class OnnxModel:
    """Follows the pooling, length and prompts that sentence-transformers saves beside a model."""

    def __init__(self, model: str, download: bool) -> None:
        runtime = import_extra("onnxruntime", "The onnx encoder", _PACKAGES)
        tokenizers = import_extra("tokenizers", "The onnx encoder", _PACKAGES)
        find, names = _locate(model, download)
        name = next(filter(find, names), None)
        vocabulary = name and find("tokenizer.json")
        if not name or not vocabulary:
            lacking = "tokenizer.json" if name else " or ".join(names)
            advice = "Name the encoder again to download it."
            advice = "The hub has none either, or cannot be reached." if download else advice
            message = f"The model {model} has no {lacking} on this machine."
            raise OptionError(message if Path(model).is_absolute() else f"{message} {advice}")
        find(f"{name}_data")  # a large model keeps its weights in this second file

        def config(file: str) -> Any:
            return json.loads(path.read_bytes()) if (path := find(file)) else {}

        self._pooling = config("1_Pooling/config.json")
        self._prompts = config("config_sentence_transformers.json").get("prompts") or {}
        length = config("sentence_bert_config.json").get("max_seq_length") or _USUAL_TOKENS
        positions = config("config.json").get("max_position_embeddings") or _MOST_TOKENS
        try:
            self._session = runtime.InferenceSession(find(name), providers=["CPUExecutionProvider"])
            self._tokenizer = tokenizers.Tokenizer.from_file(str(vocabulary))
        except Exception as error:  # neither library has a class for its errors
            raise OptionError(f"The model {model} cannot be loaded: {error}") from None
        self._padding = (self._tokenizer.padding or {}).get("pad_id", 0)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(min(length, positions, _MOST_TOKENS))

    def __call__(self, texts: Sequence[str], is_query: bool) -> Array:
        names = ["query"] if is_query else ["document", "passage"]
        prompt = next(filter(None, map(self._prompts.get, names)), "")
        tokens = [self._tokenizer.encode(prompt + text).ids for text in texts]
        order = np.argsort(list(map(len, tokens)), kind="stable")  # like lengths need less padding
        batches = np.array_split(order, -(-len(order) // _BATCH))
        rows = np.vstack([self._run([tokens[n] for n in batch]) for batch in batches])
        return rows[order.argsort()]

    def _run(self, tokens: list[list[int]]) -> Array:
        lengths = np.array(list(map(len, tokens)))
        mask = np.arange(max(lengths.max(), 1)) < lengths[:, None]
        ids = np.full(mask.shape, self._padding)
        ids[mask] = np.concatenate(tokens)
        known = {"input_ids": ids, "attention_mask": mask, "position_ids": mask.cumsum(1) - 1}
        inputs = {
            wanted.name: known.get(wanted.name, np.zeros_like(ids)).astype(
                np.int32 if "int32" in wanted.type else np.int64
            )
            for wanted in self._session.get_inputs()
        }
        outputs = [output.name for output in self._session.get_outputs()]
        wanted = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
        states: Array = self._session.run([wanted], inputs)[0]
        if states.ndim == 2:  # the model pools by itself
            return states
        mode = self._pooling.get("pooling_mode")
        if mode == "cls" or self._pooling.get("pooling_mode_cls_token"):
            return states[:, 0]
        if mode == "lasttoken" or self._pooling.get("pooling_mode_lasttoken"):
            return np.asarray(states[np.arange(len(states)), lengths - 1])
        return np.asarray((states * mask[..., None]).sum(axis=1) / lengths.clip(1)[:, None])


def _locate(model: str, download: bool) -> tuple[FileFinder, Sequence[str]]:
    """A function that finds the model's files, and the names that its ONNX file may have."""
    if not model:
        raise OptionError("Name a model or a folder too, as in onnx:Xenova/all-MiniLM-L6-v2.")
    path = Path(model)
    if not path.is_absolute():
        parts = model.split("/", 2)  # an owner, a model, and perhaps one of its files
        return _hub_finder("/".join(parts[:2]), download), parts[2:] or _USUAL_FILES
    if not path.exists():
        raise OptionError(f"There is no model at {path}.")
    folder, names = path, list(_USUAL_FILES)
    if path.is_file():
        folder = path.parent if (path.parent / "tokenizer.json").exists() else path.parent.parent
        names = [path.relative_to(folder).as_posix()]
    return lambda name: folder / name if (folder / name).is_file() else None, names


def _hub_finder(repository: str, download: bool) -> FileFinder:
    hub = import_extra("huggingface_hub", "A model from the hub", _PACKAGES)
    errors = import_extra("huggingface_hub.errors", "A model from the hub", _PACKAGES)

    def find(name: str) -> Path | None:
        """The cache comes first, so that a model is not updated behind an index's back."""
        try:
            cached = hub.try_to_load_from_cache(repository, name)
            if cached is None and download:
                return Path(hub.hf_hub_download(repository, name))
        except errors.EntryNotFoundError:
            return None
        except Exception as error:  # the hub's client passes on those of its HTTP library
            cause = str(error).strip().partition("\n")[0]
            raise OptionError(
                f"{repository} is no folder, and cannot be downloaded from the hub: {cause}"
            ) from None
        return Path(cached) if isinstance(cached, str) else None

    return find


@hookimpl
def searchclust_encoders() -> list[Encoder]:
    return [Encoder("onnx", OnnxModel, "An ONNX model, as in onnx:Xenova/all-MiniLM-L6-v2")]
