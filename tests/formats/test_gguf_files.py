"""GGUF files written by the gguf package."""

import os

import gguf
import pytest
import sentencepiece
from sentencepiece import sentencepiece_model_pb2

import tokenizer
from tests.formats.format_helpers import (
    TEXTS,
    assumed,
    bare_ids,
    differences,
    on_bytes,
    sentencepiece_model,
    write_gguf,
)
from tokenizer.formats.sources import paths

TEXT = "It's 12345 camelCase!\n"
# The words that each pre-tokenizer makes of TEXT
WORDS = {
    "gpt-2 mpt": "It|'s| 12345| camelCase|!|\n",
    "llama-bpe": "It|'s| |123|45| camelCase|!\n",
    "qwen2": "It|'s| |1|2|3|4|5| camelCase|!\n",
    "starcoder refact smollm": "It|'s| |1|2|3|4|5| camelCase|!|\n",
    "falcon": "It|'|s| |123|45| camelCase|!|\n",
    "deepseek-coder": "It|'|s| |1|2|3|4|5| camelCase|!|\n",
    "deepseek-llm": "It|'|s| |12345| camelCase|!|\n",
    "deepseek-v3": "It|'s| |123|45| camelCase|!\n",
    "gpt-4o": "It's| |123|45| camel|Case|!\n",
    "tekken": "It|'s| |1|2|3|4|5| camel|Case|!\n",
}


def test_ids_and_control_tokens(tmp_path):
    tok = tokenizer.load(write_gguf(tmp_path / "model"))
    assert not differences(tok.encode, on_bytes().encode, TEXTS)
    assert tok.encode("<|endoftext|>") == [len(on_bytes().tokens)]
    assert not assumed(tok)


@pytest.mark.parametrize(("name", "words"), [(name, words) for names, words in WORDS.items() for name in names.split()])
def test_named_pre_tokenizers(tmp_path, name, words):
    tok = tokenizer.load(write_gguf(tmp_path / "model", pre=name))
    assert [TEXT[slice(*word.span)] for word in tok.trace(TEXT).words] == words.split("|")


@pytest.mark.parametrize(("name", "said"), [("", "names none"), ("brand-new", "'brand-new' is not one we know")])
def test_an_absent_or_unknown_name_is_a_visible_assumption(tmp_path, name, said):
    path = write_gguf(tmp_path / "model", pre=name)
    [note] = tokenizer.load(path).spec.notes
    assert (note.option, note.value) == ("pattern", "gpt-2")
    assert said in note.message
    assert len(tokenizer.load(path, pattern="none").trace("a,b").words) == 1


@pytest.mark.parametrize("as_folder", [False, True])
def test_the_weights_of_a_5_gb_model_are_not_read(tmp_path, as_folder):
    path = write_gguf(tmp_path / "model.gguf")
    metadata = path.stat().st_size
    os.truncate(path, 5 * 10**9)
    source = tmp_path if as_folder else path
    try:
        [file] = paths.read_path(source)
        assert len(file.data) <= metadata
        assert tokenizer.load(source).encode(TEXTS[0]) == on_bytes().encode(TEXTS[0])
    finally:
        path.unlink()


def test_a_unigram_model_gives_the_ids_of_sentencepiece(tmp_path):
    model = sentencepiece_model(model_type="unigram")
    proto = sentencepiece_model_pb2.ModelProto.FromString(model)
    writer = gguf.GGUFWriter(tmp_path / "t5", "t5")
    writer.add_tokenizer_model("t5")
    writer.add_token_list([piece.piece for piece in proto.pieces])
    writer.add_token_scores([piece.score for piece in proto.pieces])
    writer.add_token_types([piece.type for piece in proto.pieces])
    writer.add_precompiled_charsmap(proto.normalizer_spec.precompiled_charsmap)
    writer.add_add_space_prefix(True)
    writer.add_remove_extra_whitespaces(True)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.close()
    reference = sentencepiece.SentencePieceProcessor(model_proto=model)
    assert not differences(bare_ids(tokenizer.load(tmp_path / "t5")), reference.encode, TEXTS)


def test_faults_are_named(tmp_path):
    with pytest.raises(tokenizer.LoadError, match="tokenizer model 'rwkv'"):
        tokenizer.load(write_gguf(tmp_path / "rwkv", model="rwkv"))
    os.truncate(write_gguf(tmp_path / "cut"), 900)
    with pytest.raises(tokenizer.LoadError, match="cut off or damaged"):
        tokenizer.load(tmp_path / "cut")
