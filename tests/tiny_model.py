"""A real ONNX model, small enough to be made by each test that needs one."""

import numpy as np


def write_model(folder, meanings, seed=0):
    """Each list of `meanings` holds words that get one vector. Any other word gets a faint one."""
    from onnx import TensorProto, helper, numpy_helper, save
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

    numbers = {"[UNK]": 0} | {word: n for n, words in enumerate(meanings, 1) for word in words}
    table = np.random.default_rng(seed).normal(size=(len(meanings) + 1, 32)).astype(np.float32)
    table[0] /= 100
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(numbers)}, "[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "tiny",
        [
            helper.make_tensor_value_info(name, TensorProto.INT64, ["texts", "tokens"])
            for name in ("input_ids", "attention_mask")
        ],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, ["texts", "tokens", 32])],
        [numpy_helper.from_array(table[list(numbers.values())], "table")],
    )
    folder.mkdir(exist_ok=True)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    save(model, folder / "model.onnx")
    tokenizer.save(str(folder / "tokenizer.json"))
    return f"onnx:{folder}"
