"""The examples of docs/integrations.md run, with a tiny model and a server on loopback."""

import re
import subprocess
import sys
from pathlib import Path

from tests.chat_server import chat_server
from tests.tiny_model import write_model

PAGE = Path(__file__).parents[2] / "docs" / "integrations.md"


def test_the_examples(tmp_path, monkeypatch):
    script = "\n".join(re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL))
    encoder = write_model(tmp_path / "model", [["loan", "mortgage"]])
    script = script.replace('"onnx:Xenova/all-MiniLM-L6-v2"', repr(encoder))
    monkeypatch.delenv("XDG_STATE_HOME", raising=False)
    with chat_server(monkeypatch, tmp_path):
        done = subprocess.run(
            [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
        )
    assert done.returncode == 0, done.stderr
    for printed in "\n2 folders\n", "48 encoded", " Hits on ", "\n[]\n0 ", "Use open_folder":
        assert printed in done.stdout
    assert "without the encoder" not in done.stdout
