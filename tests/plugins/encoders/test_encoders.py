import json
import sys

import numpy as np
import pytest

import searchclust
from searchclust import Encoder, Registry, hookimpl
from searchclust.encoders.model import choose_model, load_model
from searchclust.errors import OptionError, PluginError
from searchclust.testing import planted_topics
from tests.tiny_model import write_model

MEANINGS = [["car", "automobile"], ["owl"], ["asking"]]


@pytest.fixture
def folder(tmp_path):
    write_model(tmp_path / "model", MEANINGS)
    return tmp_path / "model"


def model_in(place):
    return choose_model(f"onnx:{place}", remember=False)


def test_a_text_s_row_does_not_depend_on_its_batch(folder):
    texts = ["car " * n + "owl" for n in range(20, 0, -1)] + ["", "automobile owl"]
    rows = model_in(folder).encode(texts)
    alone = np.vstack([model_in(folder / "model.onnx").encode([text]) for text in texts])
    assert np.allclose(rows, alone, atol=1e-5)
    assert rows[-1] @ rows[-3] == pytest.approx(1)


@pytest.mark.parametrize(
    ("file", "config", "same_as"),
    [
        ("1_Pooling/config.json", {"pooling_mode_cls_token": True}, "car"),
        ("1_Pooling/config.json", {"pooling_mode_lasttoken": True}, "owl"),
        ("sentence_bert_config.json", {"max_seq_length": 1}, "car"),
        ("config_sentence_transformers.json", {"prompts": {"query": "asking "}}, "asking car owl"),
    ],
)
def test_the_saved_configuration_is_followed(folder, file, config, same_as):
    expected = model_in(folder).encode([same_as])
    (folder / file).parent.mkdir(exist_ok=True)
    (folder / file).write_text(json.dumps(config))
    assert np.allclose(model_in(folder).encode(["car owl"], is_query=True), expected, atol=1e-5)


def test_what_is_missing_is_named(folder, monkeypatch):
    with pytest.raises(OptionError, match="no model at"):
        model_in(folder / "elsewhere")
    with pytest.raises(OptionError, match="Name the encoder again"):
        load_model("onnx:nobody/not-in-the-cache", None, download=False)
    (folder / "model.onnx").write_text("damaged")
    with pytest.raises(OptionError, match="cannot be loaded"):
        model_in(folder)
    (folder / "tokenizer.json").unlink()
    with pytest.raises(OptionError, match=r"no tokenizer\.json"):
        model_in(folder)
    for module, name in ("onnxruntime", "onnx"), ("sentence_transformers", "sentence-transformers"):
        monkeypatch.setitem(sys.modules, module, None)
        with pytest.raises(OptionError, match=f"pip install {name}"):
            choose_model(f"{name}:{folder}", remember=False)


@pytest.mark.parametrize(
    ("encode", "message"),
    [
        (lambda texts, _: [[1.0]], "a row for each of"),
        (lambda texts, _: [[np.nan]] * len(texts), "not finite"),
        (lambda texts, _: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_faulty_encoder_is_named(encode, message):
    class Plugin:
        @hookimpl
        def searchclust_encoders(self):
            return [Encoder("faulty", lambda *_: encode)]

    plugins = Registry()
    plugins.register(Plugin())
    with pytest.raises(PluginError, match=f"faulty.*{message}"):
        searchclust.cluster(planted_topics(), encoder="faulty", plugins=plugins)


@pytest.mark.parametrize(
    "name", ["onnx:Xenova/all-MiniLM-L6-v2", "sentence-transformers:all-MiniLM-L6-v2"]
)
def test_a_real_model_if_this_machine_has_it(name):
    try:
        model = load_model(name, None, download=False)
    except OptionError as error:
        pytest.skip(str(error))
    dog, puppy, tax = model.encode(["A dog barks.", "The puppy yelps.", "Taxes are due in May."])
    assert dog @ puppy > dog @ tax + 0.25
