import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.conftest import ROOT, unavailable

_IN_VERSION_1 = """
import json, sys, tokenizers
assert tokenizers.__version__.startswith("1."), tokenizers.__version__
job = json.load(sys.stdin)
loaded = tokenizers.Tokenizer.from_file(job["path"])
if job["save_as"]:
    loaded.save(job["save_as"])
    loaded = tokenizers.Tokenizer.from_file(job["save_as"])
compiled = loaded.compile()
json.dump([list(compiled.encode(text).ids) for text in job["texts"]], sys.stdout)
"""


@pytest.fixture(scope="session")
def tokenizers_1():
    """tokenizers_1(path, texts) maps a text to its ids in tokenizers 1.0, which cannot be installed beside 0.23."""
    python = Path(os.environ.get("TOKENIZERS_1_PYTHON") or ROOT / ".venv-tokenizers-1" / "bin" / "python")
    if not python.exists():
        unavailable("there is no environment with tokenizers 1.0: run make test, or set TOKENIZERS_1_PYTHON")

    def encode(path, texts, save_as=""):
        job = json.dumps({"path": str(path), "save_as": str(save_as), "texts": texts})
        done = subprocess.run([python, "-c", _IN_VERSION_1], input=job, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr[-500:]
        return dict(zip(texts, json.loads(done.stdout), strict=True)).get

    return encode
