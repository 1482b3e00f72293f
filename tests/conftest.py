import json
import os
from functools import cache
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from tokenizer.cli import main
from tokenizer.errors import LoadError
from tokenizer.formats import hub

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared" / "files"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def unavailable(reason):
    """Skip, except in CI, where everything must be there."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared():
    """The folder of real tokenizer files, which are other people's and so are not in the repository."""
    if not SHARED.is_dir():
        unavailable("the folder of real tokenizer files is not beside the repository")
    return SHARED


@pytest.fixture(scope="session")
def hub_file():
    """hub_file(name, filename="tokenizer.json") is the path of a downloaded file."""
    from huggingface_hub import hf_hub_download

    @cache
    def download(name, filename="tokenizer.json"):
        try:
            hub.fetch(name)
        except LoadError as error:
            unavailable(f"the Hugging Face Hub is not available: {error}")
        return Path(hf_hub_download(name, filename))

    return download


def run(*arguments, stdin=None):
    """run("encode", path, ...) runs a command and returns its result, with `.json` parsed if it printed JSON."""
    result = CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)
    result.json = json.loads(result.stdout) if "--json" in arguments and result.stdout else None
    return result


@pytest.fixture
def cli():
    return run
