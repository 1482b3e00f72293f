"""A mutated file gives a tokenizer or a LoadError, nothing else. FUZZ_ROUNDS sets a longer run."""

import json
import os
import random
import re
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from tests.formats.format_helpers import (
    as_files,
    bert_vocab,
    codes_file,
    gpt2_files,
    minbpe_file,
    on_bytes,
    on_characters,
    opened,
    rank_file,
    sentencepiece_model,
    tekken_file,
    write_gguf,
)
from tests.formats.test_homemade_layouts import ODD_LAYOUTS, in_one_spelling
from tests.formats.test_sources_and_impostors import zipped
from tokenizer import LoadError
from tokenizer.engine.tokenizer import Tokenizer
from tokenizer.formats import reading, writing
from tokenizer.formats.assumptions import OPTIONS
from tokenizer.formats.sources.files import File

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "40"))
VALUES = [
    None,
    True,
    -1,
    0,
    1,
    2**64,
    0.5,
    float("nan"),
    "",
    " ",
    "a",
    "\ud800",
    "\udc80",
    "²",
    [],
    {},
    [[]],
    [0],
    {"a": 0},
]
SNIPPETS = [b"", b" ", b"\n", b"\0", b"\xff", b'"', b"\\", b"[", b"}", b",", b"-1", b"9" * 30, "²٣".encode(), b"</w>"]


def converted(contents):
    return json.loads(writing.write(opened(contents).spec).data)


def gguf_file(model):
    with tempfile.TemporaryDirectory() as folder:
        return {"file": write_gguf(Path(folder) / "file", pre="", model=model).read_bytes()}


def version_2():
    regex = {"Regex": {"pattern": r"\w+", "syntax": "fancy_regex"}}
    template = {"type": "TemplateProcessing", "single": [{"ids": [1]}, {"seq": "A"}], "pair": []}
    document = converted(gpt2_files())
    return {
        **document,
        "version": "2.0",
        "piece_normalizer": {"type": "PrefixSpace"},
        "pre_tokenizer": {"type": "Split", "pattern": regex},
        "post_processor": template,
        "model": {**document["model"], "byte_level": True},
    }


def small_sentencepiece(kind):
    return {
        "file": sentencepiece_model(model_type=kind, normalization_rule_name="identity", user_defined_symbols="<x>")
    }


CONFIG = {"bos_token": "<|endoftext|>", "add_bos_token": True, "added_tokens_decoder": {"900": {"content": "<x>"}}}
DECLARED = {"pattern": r"\S+", "special_tokens": {"<x>": 900}, "vocab": on_characters().tokens}
SEEDS = {
    "BPE": lambda: [{"file": converted(gpt2_files())}],
    "WordPiece": lambda: [{"file": converted({"file": bert_vocab()})}],
    "Unigram": lambda: [{"file": converted(small_sentencepiece("unigram"))}],
    "2.0": lambda: [{"file": version_2()}],
    "merges.txt": lambda: [{**gpt2_files(), "config": CONFIG, "added": {"<y>": 901}}],
    "vocab.txt": lambda: [{"file": bert_vocab(), "config": {"do_lower_case": True, "unk_token": "[UNK]"}}],
    "lines": lambda: [{"file": make()} for make in (rank_file, minbpe_file, codes_file)],
    "tekken": lambda: [{"file": tekken_file()}],
    "SentencePiece": lambda: [small_sentencepiece("bpe"), small_sentencepiece("unigram")],
    "GGUF": lambda: [gguf_file(model) for model in ("gpt2", "llama", "t5", "bert")],
    "zip": lambda: [{"file": zipped({"a": "a b\nab c\n", "b": "text"})}],
    "odd layouts": lambda: list(ODD_LAYOUTS.values()),
    "lossy": lambda: [in_one_spelling(lambda t, how=how: t.decode(errors=how)) for how in ("replace", "ignore")],
    "declared": lambda: [{"file": {**DECLARED, "merges": on_characters().merges}}],
    "tiny": lambda: [{"file": [[list(a), list(b)] for a, b in on_bytes().merges[:3]]}, {"file": "a b\nab c\n"}],
}


def with_changed_value(value, rng):
    if not value or not isinstance(value, dict | list | tuple) or rng.random() < 0.1:
        return rng.choice(VALUES)
    copy = dict(value) if isinstance(value, dict) else list(value)
    keys = list(copy) if isinstance(copy, dict) else range(len(copy))
    key = rng.choice(keys[: rng.choice((3, len(keys), len(keys)))])
    if rng.random() < 0.2:
        del copy[key]
    else:
        copy[key] = with_changed_value(copy[key], rng)
    return copy


def with_changed_bytes(data, rng):
    at = rng.randrange(min(len(data), rng.choice((40, 400, len(data)))) + 1)
    match rng.randrange(8):
        case 0:
            return data[:at]
        case 1:
            return data[:at] + data[at + rng.randrange(200) :]
        case 2:
            return data[:at] + rng.randbytes(1) + data[at + 1 :]
        case 3 | 4 | 5:  # binary formats survive only changes that keep their lengths
            return data[:at] + re.sub(rb"[a-z]", lambda _: bytes([rng.randrange(128)]), data[at:], count=1)
        case 6:
            return data[:at] + re.sub(rb"\w+", lambda _: rng.choice(SNIPPETS), data[at:], count=rng.choice((1, 50)))
    return data[:at] + rng.choice(SNIPPETS) + data[at:]


def mutated(contents, rng):
    name = rng.choice(list(contents))
    content = contents[name]
    by_value = not isinstance(content, str | bytes) and rng.random() < 0.7
    content = content if by_value else as_files({name: content})[0].data
    for _ in range(rng.randint(1, 3)):
        content = (with_changed_value if by_value else with_changed_bytes)(content, rng)
    others = as_files({other: kept for other, kept in contents.items() if other != name})
    return [*others, File(name, json.dumps(content).encode() if by_value else content)]


def some_override(rng):
    option = rng.choice(list(OPTIONS))
    return {option: rng.choice([*OPTIONS[option].choices, "a", "7"])} if rng.random() < 0.15 else {}


@pytest.mark.slow
@pytest.mark.parametrize("name", SEEDS)
def test_mutated_files(name):
    seeds, read = SEEDS[name](), 0
    for round_ in range(ROUNDS):
        rng = random.Random(f"{name} {round_}")
        files = mutated(rng.choice(seeds), rng)
        with suppress(LoadError):
            spec = reading.read(files, overrides=some_override(rng))
            read += 1
            json.loads(writing.write(spec).data)
            Tokenizer(spec)
    assert read, "every mutation was refused, so the readers were hardly tried"
