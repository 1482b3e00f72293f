"""`encode`, `stats`, `convert` and `serve`, and what all commands share."""

import json
import os
import subprocess
import sys
import tomllib
from importlib.metadata import EntryPoint
from itertools import pairwise

import pytest

import tokenizer
from tests.conftest import ROOT
from tests.released.files import CORPUS, MERGES, SMALL, edited, hub_cache, read, write


@pytest.mark.slow
def test_python_m_runs_a_command_on_a_hugging_face_name(tmp_path):
    command = [sys.executable, "-m", "tokenizer", "encode", "someone/small", "--json"]
    printed = subprocess.check_output(command, input=b"the cat", cwd=ROOT, env=os.environ | hub_cache(tmp_path))
    assert json.loads(printed)["ids"] == [257, 261]


def test_the_installed_name_is_the_same_command(monkeypatch, capsys):
    target = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["scripts"]["tokenizer-explorer"]
    monkeypatch.setattr(sys, "argv", ["tokenizer-explorer", "encode", str(SMALL), "--text", "the", "--json"])
    with pytest.raises(SystemExit) as stop:
        EntryPoint("tokenizer-explorer", target, "console_scripts").load()()
    assert (stop.value.code, json.loads(capsys.readouterr().out)["ids"]) == (0, [257])


@pytest.mark.parametrize("flag", ["-h", "--help"])
def test_help_lists_each_command(cli, flag):
    result = cli(flag)
    assert result.exit_code == 0
    assert set(result.stdout.split()) >= set("serve encode stats check repair convert compare train grade".split())


@pytest.mark.parametrize(
    "line",
    [
        "serve BAD",
        "encode BAD --text a",
        "stats BAD",
        "check BAD",
        "repair BAD -o OUT",
        "convert BAD -o OUT",
        "compare GOOD BAD",
        "train BAD --recipe cs336 --merges 1 -o OUT",
        "grade BAD --recipe cs336 GOOD",
    ],
)
def test_unreadable_input_gives_one_line_and_exit_code_2(cli, tmp_path, line):
    paths = {"BAD": tmp_path / "absent.json", "GOOD": SMALL, "OUT": tmp_path / "out.json"}
    result = cli(*(paths.get(word, word) for word in line.split()))
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)


def test_notes_go_to_standard_error(cli, tmp_path):
    result = cli("encode", write(tmp_path / "merges.txt", MERGES), "--text", "the", "--json")
    assert result.json["ids"] == [257]
    assert "gpt-2" in result.stderr


def test_encode_prints_tokens_and_steps_as_json(cli):
    result = cli("encode", SMALL, "--text", "at c", "--json")
    assert result.exit_code == 0
    expected = {"ids": [259, 260], "tokens": ["at", "Ġc"], "spans": [[0, 2], [2, 4]], "dropped": []}
    assert result.json.items() >= expected.items()
    steps = [[step[key] for key in ("kind", "word", "rank", "left", "right", "made")] for step in result.json["steps"]]
    assert steps == [["merge", 0, 3, "a", "t", ["at"]], ["merge", 1, 4, "Ġ", "c", ["Ġc"]]]


def test_encode_gives_the_spans_of_dropped_text(cli, tmp_path):
    only_a = edited(tmp_path / "t.json", {"vocab": {"a": 0}, "merges": []})
    assert cli("encode", only_a, "--text", "aba", "--json").json["dropped"] == [[1, 2]]


@pytest.mark.parametrize(("form", "text"), [("text", "at"), ("hex", "61 74"), ("bits", "01100001 01110100")])
def test_encode_reads_each_form_of_input(cli, form, text):
    assert cli("encode", SMALL, "--input", form, "--text", text, "--json").json["ids"] == [259]
    assert cli("encode", SMALL, "--input", form, "--json", stdin=text).json["ids"] == [259]


def test_encode_reads_standard_input_byte_for_byte(cli):
    assert cli("encode", SMALL, "--json", stdin=b"\xff\r\n").json["ids"] == [255, 13, 10]


def test_steps_adds_a_line_for_each_merge(cli):
    plain, stepped = (cli("encode", SMALL, "--text", "the cat", *flag).stdout for flag in ([], ["--steps"]))
    assert "cat" in plain
    assert len(stepped.splitlines()) >= len(plain.splitlines()) + 5


def test_stats_prints_the_headline_numbers(cli, tmp_path):
    model = read(SMALL)["model"]
    # One token is two thirds of a character, and no merge builds the other two.
    more = {"vocab": model["vocab"] | {"ä½": 262, "zebra": 263, "ox": 264}, "merges": [*model["merges"], "ä ½"]}
    path = edited(tmp_path / "t.json", more)
    expected = {"tokens": 265, "merges": 7, "byte_tokens": 256, "partial_utf8_tokens": 1, "unreachable_tokens": 2}
    expected |= {"longest_token_bytes": 5, "max_merge_depth": 3}
    assert cli("stats", path, "--json").json.items() >= expected.items()
    result = cli("stats", path)
    assert result.exit_code == 0
    assert "265" in result.stdout


@pytest.mark.parametrize("flag", ["-o", "--output"])
def test_convert_writes_a_tokenizer_json(cli, tmp_path, flag):
    source = write(tmp_path / "vocab.json", read(SMALL)["model"]["vocab"]), write(tmp_path / "merges.txt", MERGES)
    assert cli("convert", *source, flag, out := tmp_path / "out.json").exit_code == 0
    assert read(out)["version"] == "1.0"
    assert tokenizer.load(out).encode(CORPUS.read_bytes()) == tokenizer.load(SMALL).encode(CORPUS.read_bytes())


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", {"--server.address": "127.0.0.1"}),
        ("serve --host localhost --port 8765", {"--server.address": "localhost", "--server.port": "8765"}),
    ],
)
def test_serve_is_the_default_and_hands_streamlit_its_host_and_port(cli, monkeypatch, line, expected):
    started = []
    monkeypatch.setattr("streamlit.web.cli.main", lambda arguments, **_: started.extend(pairwise(arguments)))
    assert cli(*line.split()).exit_code == 0
    assert dict(started).items() >= expected.items()
