"""Past each limit comes a refusal that names it, within a cap on memory and processor time."""

import json
import os
import struct
import subprocess
import sys
import zipfile

import pytest

from tests.conftest import ROOT
from tests.formats.format_helpers import tekken_file, to_base64
from tokenizer import limits

pytest.importorskip("resource")
pytestmark = pytest.mark.slow  # each case starts a process, and many write a huge file

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (1_500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
import tokenizer
from tokenizer.errors import InputError
from tokenizer.formats import writing
try:
    loaded = tokenizer.load(sys.argv[1])
    writing.write(loaded.spec)
    loaded.trace("a" * int(sys.argv[2]))
    print("loaded")
except InputError as error:
    print(error)
"""
DOUBLING = [(97, 97), *((id_, id_) for id_ in range(256, 329))]
LONG = 90_000


def text(make):
    return lambda path: path.write_text(make())


def model(**fields):
    return json.dumps({"version": "1.0", "model": {"type": "BPE", "vocab": {"a": 0}, "merges": [], **fields}})


def sparse(path):
    path.touch()
    os.truncate(path, 5 * 10**9)


def zip_of(count, size):
    def write(path):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for number in range(count):
                archive.writestr(f"{number}.json", bytes(size))

    return write


def gguf_with(value):
    return lambda path: path.write_bytes(b"GGUF" + struct.pack("<IQQQ", 3, 0, 1, 1) + b"k" + value)


def tekken_of_size(size):
    file = tekken_file()
    return json.dumps({**file, "config": {**file["config"], "default_vocab_size": size}})


def minbpe(pairs):
    return "minbpe v1\n\n0\n" + "".join(f"{left} {right}\n" for left, right in pairs)


def replacing(pattern, content=""):
    return {"type": "Replace", "pattern": {"Regex": pattern}, "content": content}


def in_turn(normalizer, times):
    return {"type": "Sequence", "normalizers": [normalizer] * times}


def runs_of_a(longest):
    return {"type": "Unigram", "vocab": [["a" * length, -1.0] for length in range(1, longest + 1)]}


CASES = {
    "a large file": (sparse, limits.FILE_BYTES),
    "a zip that expands": (zip_of(3, 40 * limits.MB), limits.FILE_BYTES),
    "a zip of many files": (zip_of(limits.FILES.most + 1, 1), limits.FILES),
    "many merges": (text(lambda: model(merges=["a a"] * (limits.ENTRIES.most + 1))), limits.ENTRIES),
    "many lines": (text(lambda: "a b\n" * (limits.ENTRIES.most + 1)), limits.ENTRIES),
    "many declared tokens": (text(lambda: tekken_of_size(10**12)), limits.ENTRIES),
    "a long GGUF array": (gguf_with(struct.pack("<IIQ", 9, 8, 2**60)), limits.ENTRIES),
    "many values": (text(lambda: "[" + "[]," * limits.JSON_VALUES.most), limits.JSON_VALUES),
    "nested JSON": (text(lambda: '{"a":' * 100_000), limits.NESTING),
    "nested lists": (text(lambda: "[" * 100_000 + "1" + "]" * 100_000), limits.NESTING),
    "nested settings": (text(lambda: model(x=json.loads("[" * 200 + "]" * 200))), limits.NESTING),
    "nested GGUF arrays": (gguf_with(struct.pack("<I", 9) + struct.pack("<IQ", 9, 1) * 5000), limits.NESTING),
    "74 doubling id merges": (text(lambda: json.dumps(DOUBLING)), limits.TOKEN_LENGTH),
    "74 doubling minbpe merges": (text(lambda: minbpe(DOUBLING)), limits.TOKEN_LENGTH),
    "many long tokens": (text(lambda: minbpe([*DOUBLING[:16], *[(271, 98)] * 2000])), limits.TOKEN_BYTES),
    "a huge id": (text(lambda: model(vocab={"a": 10**30})), limits.TOKEN_ID),
    "an id of 5,000 digits": (text(lambda: model().replace('"a": 0', '"a": ' + "9" * 5000)), limits.TOKEN_ID),
    "a huge rank": (text(lambda: f"YQ== 0\nYg== {2**40}\n"), limits.TOKEN_ID),
}
# The sections of a tokenizer.json, and how many letters it is given to encode.
PIPELINES = {
    "a slow pattern": ({"normalizer": replacing("(?:a|aa)+(?<!a)")}, 60, limits.PATTERN_SECONDS),
    "a huge pattern": ({"normalizer": replacing("((a{999}){999}){999}")}, 1, limits.PATTERN_SIZE),
    "doubling stages": ({"normalizer": in_turn(replacing("a", "aa"), 60)}, 1, limits.GROWTH),
    "many stages": ({"normalizer": in_turn({"type": "NFC"}, 100_000)}, 1, limits.STAGES),
    "huge padding": ({"padding": {"strategy": {"Fixed": 4 * 10**9}, "pad_id": 0}}, 1, limits.PADDING),
    "tokens of every length": ({"model": runs_of_a(1_000)}, 1, limits.SEARCHED_LENGTHS),
    "a wide Unigram search": ({"model": runs_of_a(150)}, 200_000, limits.UNIGRAM_PATHS),
    "a long text": ({}, limits.CORPUS_BYTES.most + 1, limits.CORPUS_BYTES),
}
# Within the limits, but costly if handled naively.
STRAINS = {
    "the largest id": lambda: model(vocab={"a": limits.TOKEN_ID.most}),
    "a long token with no merge list": lambda: f"YQ== 0\nYg== 1\n{to_base64(b'a' * LONG)} 2\n",
    "a long merge with no separator": lambda: model(merges=["a" * LONG]),
    "a long merge of spaces": lambda: model(merges=[" " * LONG]),
    "brackets before the JSON": lambda: "[" * LONG + " x\n" + model(vocab={"a" * 300: 0}),
}


def outcome(path, letters=0):
    command = [sys.executable, "-c", CAPPED, path, str(letters)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    path.unlink()
    assert done.returncode == 0, done.stderr[-500:]
    return done.stdout.strip()


@pytest.mark.parametrize("case", CASES)
def test_refusal(tmp_path, case):
    write, limit = CASES[case]
    write(tmp_path / "file")
    assert outcome(tmp_path / "file") == str(limit.refusal())


@pytest.mark.parametrize("case", PIPELINES)
def test_refusal_of_a_pipeline(tmp_path, case):
    sections, letters, limit = PIPELINES[case]
    (tmp_path / "file").write_text(json.dumps(json.loads(model()) | sections))
    assert outcome(tmp_path / "file", letters) == str(limit.refusal())


@pytest.mark.parametrize("case", STRAINS)
def test_strain(tmp_path, case):
    (tmp_path / "file").write_text(STRAINS[case]())
    assert outcome(tmp_path / "file") == "loaded"


def test_a_large_corpus_beside_the_merges_is_passed_over(tmp_path):
    with zipfile.ZipFile(tmp_path / "file", "w") as archive:
        archive.writestr("merges", "t h\nth e\n")
        archive.writestr("corpus", "a line of prose, with more than two words in it\n" * 800_000)
    assert outcome(tmp_path / "file") == "loaded"
