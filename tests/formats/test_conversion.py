"""A converted file loads in both versions of the tokenizers library and gives our ids."""

import json

import pytest
import tokenizers

import tokenizer
from tests.awkward import awkward_strings
from tests.formats.format_helpers import (
    CORPUS,
    bert_vocab,
    codes_file,
    differences,
    gpt2_files,
    gpt2_spelling,
    minbpe_file,
    on_characters,
    opened,
    rank_file,
    sentencepiece_model,
    tekken_file,
    tokenizers_1,
    train,
    write_gguf,
)
from tokenizer.formats import writing

TEXTS = [CORPUS[:400], CORPUS[-100:], "", *awkward_strings(150, extra=["<|endoftext|>", "</s>", "<sep>", "[SEP]"])]
# The warnings name these: combining marks under a character map, and ties in runs of one character.
PLAIN_TEXTS = [*CORPUS.splitlines(), "", " a  b ", "你 ﬁ Ａ\t<sep>x", "a<sep><sep> b"]


def with_marked_characters(marker):
    trained = on_characters(marker)
    return {"vocab": ["<unk>", *trained.tokens], "merges": trained.merges}


def with_marked_bytes():
    def words(text):
        return [(*gpt2_spelling(word.encode()), "</w>") for word in text.split()]

    return {"merges": train(words, count=120).merges}


def with_space_marker():
    trained = train(lambda text: [("▁", *word) for word in text.split()], count=80)
    return {"vocab": ["<unk>", *trained.tokens], "merges": trained.merges}


SMALL = {
    "vocab.json + merges.txt": gpt2_files,
    "vocab.txt": lambda: {"vocab": bert_vocab()},
    "rank file": lambda: {"ranks": rank_file()},
    "tekken": lambda: {"tekken": tekken_file()},
    "minbpe": lambda: {"model": minbpe_file()},
    "codes": lambda: {"codes": codes_file()},
    "separate </w>": lambda: with_marked_characters("</w>"),
    "separate _": lambda: with_marked_characters("_"),
    "bytes with </w>": with_marked_bytes,
    "space marker": with_space_marker,
}
SENTENCEPIECE = [
    {},
    {"user_defined_symbols": "<sep>"},
    {"byte_fallback": True, "normalization_rule_name": "identity", "remove_extra_whitespaces": False},
    {"treat_whitespace_as_suffix": True},
]


def check(tok, tmp_path, texts=TEXTS):
    written = writing.write(tok.spec)
    path = tmp_path / "converted.json"
    path.write_bytes(written.data)
    library = tokenizers.Tokenizer.from_file(str(path))
    assert not differences(tok.encode, lambda text: library.encode(text).ids, texts)
    assert not differences(tok.encode, tokenizers_1(path, texts), texts)
    assert not differences(lambda text: tok.decode(tok.encode(text)), decoded_by(library), texts[:2])
    return written.warnings


def decoded_by(library):
    return lambda text: library.decode(library.encode(text).ids, skip_special_tokens=False)


@pytest.mark.parametrize("name", SMALL)
def test_small_files(tmp_path, name):
    check(opened(SMALL[name]()), tmp_path)


@pytest.mark.parametrize("pattern", ["none", "whitespace", "o200k", r"\w+|\S"])
@pytest.mark.parametrize("prefix_space", ["yes", "no"])
def test_overridden_splitting(tmp_path, pattern, prefix_space):
    check(opened(gpt2_files(), pattern=pattern, prefix_space=prefix_space), tmp_path)


@pytest.mark.parametrize("name", ["falcon", "deepseek-llm", "deepseek-v3", "llama-bpe"])
def test_gguf_pre_tokenizers(tmp_path, name):
    check(tokenizer.load(write_gguf(tmp_path / "model", pre=name)), tmp_path)


@pytest.mark.parametrize("kind", ["bpe", "unigram"])
@pytest.mark.parametrize("options", SENTENCEPIECE, ids=lambda options: next(iter(options), "defaults"))
def test_sentencepiece(tmp_path, kind, options):
    check(opened({"model": sentencepiece_model(model_type=kind, **options)}), tmp_path, PLAIN_TEXTS)


@pytest.mark.parametrize(
    "source",
    [
        "sentencepiece",
        "tiktoken-whisper",
        "gguf/ggml-vocab-llama-spm.gguf",
        "gguf/ggml-vocab-bert-bge.gguf",
        "minbpe-regex/regex.model",
        "minbpe-tamil",
        "home-cs336-lossy",
        "pasted/babyllama.txt",
        "pasted/cut-off.txt",
        "pasted/private-use-bytes.txt",
        "pasted/spaces-in-tokens.txt",
    ],
)
def test_real_files_convert_exactly(shared, tmp_path, source):
    assert not check(tokenizer.load(shared / source), tmp_path)


def test_what_cannot_be_expressed_is_warned_of(shared):
    def warnings(tok):
        return " ".join(writing.write(tok.spec).warnings)

    assert "one pass" in warnings(opened(gpt2_files(), merge_rule="in-order"))
    assert "bare </w>" in warnings(tokenizer.load(shared / "home-eow"))
    assert "combining marks" in warnings(opened({"model": sentencepiece_model(model_type="bpe")}))


def without_defaults(document):
    """Writing fills in the type that old files leave out."""
    return {**document, "model": {key: value for key, value in document["model"].items() if key != "type"}}


@pytest.mark.parametrize(
    "source", ["hf-llama2-phi3", "hf-llama3-style-small", "hf-clip", "hf-old-latex-ocr", "hf-tortoise"]
)
def test_a_tokenizer_json_keeps_everything(shared, source):
    path = shared / source / "tokenizer.json"
    written = writing.write(tokenizer.load(path).spec)
    assert without_defaults(json.loads(written.data)) == without_defaults(json.loads(path.read_bytes()))
    assert not written.warnings


@pytest.mark.parametrize("name", ["google-bert/bert-base-uncased", "google-t5/t5-small"])
def test_other_models_keep_everything(hub_file, name):
    written = writing.write(tokenizer.load(hub_file(name)).spec)
    assert without_defaults(json.loads(written.data)) == without_defaults(json.loads(hub_file(name).read_bytes()))


def test_unknown_fields_and_declared_ids_are_kept():
    document = json.loads(writing.write(opened(gpt2_files()).spec).data)
    document["comment"] = document["model"]["comment"] = document["added_tokens"][0]["comment"] = "kept"
    document["added_tokens"].append({**document["added_tokens"][0], "content": "<far>", "id": 9000})
    document["truncation"] = {"max_length": 8, "stride": 2, "strategy": "LongestFirst", "direction": "Left"}
    assert json.loads(writing.write(opened({"file": document}).spec).data) == document
