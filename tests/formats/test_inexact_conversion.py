"""For each thing that tokenizer.json cannot express: a text that then really differs, and the warning that says so."""

import pytest
import sentencepiece
import tokenizers
from sentencepiece import sentencepiece_model_pb2

from tests.formats.format_helpers import opened, sentencepiece_model
from tokenizer.formats import writing

Piece = sentencepiece_model_pb2.ModelProto.SentencePiece


def converted(tok, warning):
    written = writing.write(tok.spec)
    assert warning in " ".join(written.warnings)
    return tokenizers.Tokenizer.from_str(written.data.decode())


def tokens(tok, text):
    return [tok.spec.tokens_by_id[id_] for id_ in tok.encode(text)]


def home_made(vocab, merges, **assume):
    return opened({"file": {"vocab": vocab.split(), "merges": [merge.split() for merge in merges]}}, **assume)


def test_one_pass_misses_a_merge_that_is_listed_before_its_part():
    tok = home_made("a b c d ab cd abc", ["c d", "ab c", "a b"], merge_rule="in-order")
    assert tokens(tok, "abc") == ["ab", "c"]
    assert converted(tok, "lowest rank first").encode("abc").tokens == ["abc"]


def test_an_end_of_word_symbol_is_stored_as_one_character():
    tok = home_made("a b </w> b</w> ab</w>", ["b </w>", "a b</w>"])
    encoding = converted(tok, "no end-of-word symbol").encode("ab a")
    assert tokens(tok, "ab a") == ["ab</w>", "a", "</w>"]
    assert (encoding.tokens, encoding.ids) == (["ab\ufdd0", "a", "\ufdd0"], tok.encode("ab a"))


def test_words_with_an_end_symbol_are_split_only_at_whitespace():
    tok = home_made("a b , </w> b</w> ab</w>", ["b </w>", "a b</w>"], pattern=r"\w+|,")
    assert tokens(tok, "ab,") == ["ab</w>", ",", "</w>"]
    assert converted(tok, "only before whitespace").encode("ab,").tokens == ["a", "b", ",", "\ufdd0"]


def test_an_end_symbol_that_the_vocabulary_lacks_gives_a_token():
    tok = home_made("a b b</w> ab</w>", ["b </w>", "a b</w>"])
    assert tokens(tok, "a") == ["a"]
    assert converted(tok, "bare </w>").encode("a").tokens == ["a", "\ufdd0"]


def test_a_space_marker_is_stored_as_a_space_and_keeps_its_ids():
    tok = home_made("▁ a b ▁a ▁ab", ["▁ a", "▁a b"], pattern="gpt-2")
    encoding = converted(tok, "stores a space").encode("ab a")
    assert tokens(tok, "ab a") == ["▁ab", "▁a"]
    assert (encoding.tokens, encoding.ids) == ([" ab", " a"], tok.encode("ab a"))


def test_tokens_that_are_not_text_make_the_library_refuse_the_file():
    tok = home_made("a b \udcff ab", ["a b"], spelling="text")
    written = writing.write(tok.spec)
    assert "will refuse the file" in " ".join(written.warnings)
    with pytest.raises(Exception, match="surrogate"):
        tokenizers.Tokenizer.from_str(written.data.decode())


def with_pieces(kind, *pieces):
    proto = sentencepiece_model_pb2.ModelProto.FromString(sentencepiece_model(model_type=kind))
    del proto.pieces[3:]  # all but <unk>, <s> and </s>
    proto.pieces.extend([Piece(piece="▁", score=-1), *pieces])
    return proto.SerializeToString()


def sentencepiece_and_converted(model, text, warning):
    """The tokens of each. Before conversion, ours are SentencePiece's."""
    reference, tok = sentencepiece.SentencePieceProcessor(model_proto=model), opened({"model": model})
    assert tok.encode(text) == reference.encode(text)
    return [reference.id_to_piece(ids) for ids in (reference.encode(text), converted(tok, warning).encode(text).ids)]


def test_the_character_map_loses_an_accent_on_a_letter_that_it_changes():
    model = with_pieces("bpe", Piece(piece="e"), Piece(piece="é"))
    assert sentencepiece_and_converted(model, "ｅ\u0301", "combining marks") == [["▁", "é"], ["▁", "e"]]


def test_unigram_takes_the_other_of_two_equally_good_cuts():
    model = with_pieces("unigram", Piece(piece="-", score=-5.7), Piece(piece="--", score=-7.4))
    before, after = sentencepiece_and_converted(model, "---", "equally good cuts")
    assert before != after
    assert sorted(before) == sorted(after)


def test_unigram_gives_a_control_token_for_its_text():
    model = with_pieces("unigram", Piece(piece="s", score=-1))
    assert sentencepiece_and_converted(model, "</s>", "no control pieces") == [
        ["▁", "<unk>", "s", "<unk>"],
        ["▁", "</s>"],
    ]


def test_the_text_of_a_control_token_gives_it_next_to_a_user_defined_symbol():
    model = with_pieces("bpe", Piece(piece="s"), Piece(piece="<sep>", type=Piece.USER_DEFINED))
    assert sentencepiece_and_converted(model, "<sep><s>", "User-defined symbols") == [
        ["▁", "<sep>", "<unk>", "s", "<unk>"],
        ["▁", "<sep>", "<s>"],
    ]


def test_an_unused_piece_is_not_taken_apart_again():
    model = with_pieces("bpe", Piece(piece="a"), Piece(piece="b"), Piece(piece="ab", type=Piece.UNUSED))
    assert sentencepiece_and_converted(model, "ab", "no unused pieces") == [["▁", "a", "b"], ["▁", "ab"]]


def test_a_pattern_that_oniguruma_refuses_makes_the_library_refuse_the_file():
    tok = home_made("a b ab", ["a b"], pattern=r"[\w-.]+")
    assert tokens(tok, "ab") == ["ab"]
    with pytest.raises(Exception, match="Oniguruma"):
        converted(tok, "Oniguruma refuses")
