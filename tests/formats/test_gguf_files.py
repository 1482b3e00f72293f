"""GGUF files written by the gguf package."""

import os

import gguf
import pytest
import regex
import sentencepiece
import tokenizers
from sentencepiece import sentencepiece_model_pb2

import tokenizer
from tests.formats.format_helpers import (
    TEXTS,
    assumed,
    bert_vocab,
    differences,
    on_bytes,
    sentencepiece_model,
    write_gguf,
)
from tokenizer.formats.sources import paths


def test_ids_and_control_tokens(tmp_path):
    tok = tokenizer.load(write_gguf(tmp_path / "model"))
    assert not differences(tok.encode, on_bytes().encode, TEXTS)
    assert tok.encode("<|endoftext|>") == [len(on_bytes().tokens)]
    assert not assumed(tok)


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


def loaded(folder, model, tokens, types, **fields):
    """Each field is given to the writer's add_ method of that name."""
    writer = gguf.GGUFWriter(folder / "model", model)
    for name, value in {"tokenizer_model": model, "token_list": tokens, "token_types": types, **fields}.items():
        getattr(writer, f"add_{name}")(value)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.close()
    return tokenizer.load(folder / "model")


def from_sentencepiece(folder, kind, model, **fields):
    pieces = sentencepiece_model_pb2.ModelProto.FromString(model).pieces
    tokens, types, scores = ([getattr(piece, name) for piece in pieces] for name in ("piece", "type", "score"))
    return loaded(folder, kind, tokens, types, token_scores=scores, **fields)


def test_a_t5_model_gives_the_ids_of_sentencepiece_and_an_end_token(tmp_path):
    model = sentencepiece_model(model_type="unigram")
    charsmap = sentencepiece_model_pb2.ModelProto.FromString(model).normalizer_spec.precompiled_charsmap
    fields = {"precompiled_charsmap": charsmap, "add_space_prefix": True, "remove_extra_whitespaces": True}
    tok = from_sentencepiece(tmp_path, "t5", model, eos_token_id=2, unk_token_id=0, **fields)
    reference = sentencepiece.SentencePieceProcessor(model_proto=model, add_eos=True)
    assert not differences(tok.encode, reference.encode, TEXTS)


@pytest.mark.parametrize(
    ("fields", "ends"),
    [({}, {"add_bos": True}), ({"add_bos_token": False, "add_eos_token": True}, {"add_eos": True})],
    ids=["by default a start token", "only an end token"],
)
def test_a_llama_model_gives_the_ids_of_sentencepiece(tmp_path, fields, ends):
    model = sentencepiece_model(
        model_type="bpe", byte_fallback=True, normalization_rule_name="identity", remove_extra_whitespaces=False
    )
    reference = sentencepiece.SentencePieceProcessor(model_proto=model, **ends)
    assert not differences(from_sentencepiece(tmp_path, "llama", model, **fields).encode, reference.encode, TEXTS)


def test_a_bert_model_gives_the_ids_of_the_vocabulary_that_it_was_converted_from(tmp_path):
    tokens = bert_vocab().split()
    # As llama.cpp's converter spells them
    spelt = [t if t.startswith("[") else t[2:] if t.startswith("##") else "▁" + t for t in tokens]
    types = [gguf.TokenType.CONTROL if t.startswith("[") else gguf.TokenType.NORMAL for t in tokens]
    tok = loaded(tmp_path, "bert", spelt, types, unk_token_id=1, bos_token_id=2, sep_token_id=3)
    reference = tokenizers.BertWordPieceTokenizer({token: id_ for id_, token in enumerate(tokens)})
    # llama.cpp departs from BERT on these characters, which test_gguf_recorded.py covers.
    texts = [text for text in TEXTS if not regex.search(r"[\v\f\x85\p{Mc}\p{Me}가-힣]", text)]
    assert not differences(tok.encode, lambda text: reference.encode(text).ids, ["Thing [MASK].", *texts])


def test_a_control_token_is_special_and_a_user_defined_one_is_not(tmp_path):
    types = [gguf.TokenType.NORMAL, gguf.TokenType.CONTROL, gguf.TokenType.USER_DEFINED]
    tok = loaded(tmp_path, "llama", ["a", "<s>", "<tool>"], types, token_scores=[0.0] * 3, bos_token_id=1)
    assert {token.content: token.special for token in tok.spec.added_tokens} == {"<s>": True, "<tool>": False}


def test_a_file_with_a_type_too_few_is_refused(tmp_path):
    with pytest.raises(tokenizer.LoadError, match=r"token_type .* wrong type or length"):
        loaded(tmp_path, "llama", ["a", "b"], [1])


def test_faults_are_named(tmp_path):
    with pytest.raises(tokenizer.LoadError, match="tokenizer model 'rwkv'"):
        tokenizer.load(write_gguf(tmp_path / "rwkv", model="rwkv"))
    os.truncate(write_gguf(tmp_path / "cut"), 900)
    with pytest.raises(tokenizer.LoadError, match="cut off or damaged"):
        tokenizer.load(tmp_path / "cut")
