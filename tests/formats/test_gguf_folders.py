"""Several GGUF files in one folder, and the metadata and roles that a GGUF gives."""

import pytest

import tokenizer
from tests.formats.format_helpers import TEXTS, gpt2_files, on_bytes, opened
from tests.formats.gguf_helpers import write, write_bytes
from tokenizer.formats.readers.gguf_roles import KEY, role_ids, stop_ids


def without_tokenizer(path):
    return write(path, None, None, architecture="clip")


def test_quantisations_shards_and_an_mmproj_open_as_one_tokenizer(tmp_path):
    without_tokenizer(tmp_path / "mmproj-F16.gguf")
    write_bytes(tmp_path / "model-Q4.gguf", name="Model Q4")
    write_bytes(tmp_path / "model-Q8-00001-of-00002.gguf", name="Model Q8")
    without_tokenizer(tmp_path / "model-Q8-00002-of-00002.gguf")
    tok = tokenizer.load(tmp_path)
    assert tok.encode("ab") == [256]
    assert tok.spec.configs.gguf.file == "model-Q4.gguf"


@pytest.mark.parametrize(
    ("keys", "named"),
    [({"pre": "qwen2"}, "ggml.pre"), ({"eos_token_id": 1}, "eos_token_id"), ({"name": "phi3"}, "general.name")],
)
def test_two_tokenizers_are_refused_with_the_key_that_differs(tmp_path, keys, named):
    write_bytes(tmp_path / "a.gguf")
    write_bytes(tmp_path / "b.gguf", **keys)
    with pytest.raises(tokenizer.LoadError, match=f"a.gguf and b.gguf are separate tokenizers.*{named}"):
        tokenizer.load(tmp_path)


def test_an_mmproj_alone_is_refused(tmp_path):
    without_tokenizer(tmp_path / "mmproj.gguf")
    (tmp_path / "README.md").write_text("# A model\n")
    with pytest.raises(tokenizer.LoadError, match="no tokenizer in it"):
        tokenizer.load(tmp_path)


def test_an_mmproj_does_not_hide_another_format(tmp_path):
    files = {**gpt2_files(), "mmproj.gguf": without_tokenizer(tmp_path / "mmproj").read_bytes()}
    assert opened(files).encode(TEXTS[0]) == on_bytes().encode(TEXTS[0])


def test_the_metadata_is_kept_without_the_long_lists(tmp_path):
    config = tokenizer.load(write_bytes(tmp_path / "model", eos_token_id=999)).spec.configs.gguf
    assert config.values == {
        "general.architecture": "llama",
        "tokenizer.ggml.model": "gpt2",
        "tokenizer.ggml.pre": "gpt-2",
        "tokenizer.ggml.eos_token_id": 999,
    }


def metadata(**keys):
    return {KEY + key: value for key, value in keys.items()}


@pytest.mark.parametrize(
    ("keys", "count", "roles"),
    [
        ({"model": "gpt2", "bos_token_id": 299, "eos_token_id": 300}, 300, {"bos": 299, "eos": 11}),
        ({"model": "gpt2"}, 11, {}),
        ({"model": "gpt2", "pre": "glm4"}, 300, {"eos": 11}),
        ({"model": "llama", "padding_token_id": 7}, 300, {"bos": 1, "eos": 2, "unk": 0, "pad": 7}),
        ({"model": "bert"}, 300, {"bos": 101, "unk": 100, "sep": 102, "pad": 0, "mask": 103}),
        ({"model": "t5"}, 300, {"eos": 1, "unk": 2, "pad": 0}),
        ({"model": "gemma4", "eos_token_id": "1"}, 300, {}),
    ],
)
def test_roles_have_the_defaults_in_the_source_of_llama_cpp(keys, count, roles):
    assert role_ids(metadata(**keys), count) == roles


@pytest.mark.parametrize(
    ("tokens", "stops"),
    [
        ("eos <|im_start|> <|im_end|> <|file_sep|> </s>", "eos <|im_end|> <|file_sep|> </s>"),
        ("eos <|end|>", "eos <|end|>"),
        ("eos <|end|> <|call|> <|return|>", "eos <|call|> <|return|>"),
        ("eos </s> <|tool_response>", "eos <|tool_response>"),
    ],
)
def test_what_stops_generation(tokens, stops):
    ids = {token: id_ for id_, token in enumerate(tokens.split())}
    assert stop_ids(metadata(model="gpt2", eos_token_id=0), len(ids), ids) == {ids[token] for token in stops.split()}
