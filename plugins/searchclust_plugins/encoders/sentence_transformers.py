"""Sentence embeddings from the sentence-transformers library, which uses a GPU if there is one."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from searchclust import Encoder, hookimpl
from searchclust.errors import OptionError
from searchclust.integrations.extras import import_extra

_NAME = "sentence-transformers"


def load(model: str, download: bool) -> Callable[[Sequence[str], bool], Any]:
    if not model:
        raise OptionError(f"Name a model or a folder too, as in {_NAME}:all-MiniLM-L6-v2.")
    if Path(model).is_absolute() and not Path(model).is_dir():
        raise OptionError(f"There is no model at {model}.")
    library = import_extra("sentence_transformers", f"The {_NAME} encoder", _NAME)

    def opened(*, offline: bool) -> Any:
        return library.SentenceTransformer(model, local_files_only=offline, trust_remote_code=False)

    try:
        try:  # the cache comes first, so that a model is not updated behind an index's back
            loaded = opened(offline=True)
        except (OSError, ValueError):
            if not download:
                raise
            loaded = opened(offline=False)
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise OptionError(f"The model {model} cannot be loaded: {cause}") from None

    lock = threading.Lock()  # its tokenizer changes its own settings on each call

    def encode(texts: Sequence[str], is_query: bool) -> Any:
        method = loaded.encode_query if is_query else loaded.encode_document
        with lock:
            return method(list(texts), show_progress_bar=False)

    return encode


@hookimpl
def searchclust_encoders() -> list[Encoder]:
    return [Encoder(_NAME, load, f"Any model of that library, as in {_NAME}:all-MiniLM-L6-v2")]
