import unicodedata

import pytest

import tokenizer
from tests.awkward import awkward_strings
from tests.engine.twins import added, bpe, ours, split, stage
from tokenizer.engine.text.alphabet import ALPHABET, from_alphabet

BYTE_LEVEL = stage("ByteLevel", add_prefix_space=False, trim_offsets=True)


def spans(engine, text):
    return [(token.text, token.span) for token in engine.trace(text).tokens]


def test_a_dropped_character_moves_nothing():
    engine = ours(bpe("abc", [("a", "b")]))
    assert spans(engine, "ZéabcZ") == [("ab", (2, 4)), ("c", (4, 5))]
    assert engine.trace("ZéabcZ").dropped == [(0, 1), (1, 2), (5, 6)]


def test_a_merge_across_a_dropped_character_spans_it():
    trace = ours(bpe("ab", [("a", "b")])).trace("aZb")
    assert ([token.span for token in trace.tokens], trace.dropped) == ([(0, 3)], [(1, 2)])


def test_a_composed_character_covers_its_accent():
    assert spans(ours(bpe("éa"), normalizer=stage("NFC")), "e\u0301a") == [("é", (0, 2)), ("a", (2, 3))]


def test_a_replacement_covers_all_that_it_replaces():
    engine = ours(bpe("Zd"), normalizer=stage("Replace", pattern={"String": "abc"}, content="Z"))
    assert spans(engine, "abcd") == [("Z", (0, 3)), ("d", (3, 4))]


def test_each_part_of_a_character_gets_the_whole_character():
    assert spans(ours(bpe("fia"), normalizer=stage("NFKC")), "ﬁa") == [("f", (0, 1)), ("i", (0, 1)), ("a", (1, 2))]
    assert [span for _, span in spans(ours(bpe(ALPHABET), pre_tokenizer=BYTE_LEVEL), "😀a")] == [(0, 1)] * 4 + [(1, 2)]


def test_a_deletion_and_an_expansion_of_equal_size_are_both_followed():
    engine = ours(bpe("i\u0307a"), normalizer=stage("Sequence", normalizers=[stage("Nmt"), stage("Lowercase")]))
    assert spans(engine, "\x01İa") == [("i", (1, 2)), ("\u0307", (1, 2)), ("a", (2, 3))]


def test_a_prepended_marker_covers_nothing():
    engine = ours(bpe("▁ab", [("▁", "b")]), pre_tokenizer=stage("Metaspace", replacement="▁"))
    assert spans(engine, "a b") == [("▁", (0, 0)), ("a", (0, 1)), ("▁b", (1, 3))]


def test_spaces_are_not_trimmed_and_inserted_tokens_have_no_span():
    roberta = stage("RobertaProcessing", cls=["<", 0], sep=[">", 1], trim_offsets=True, add_prefix_space=False)
    engine = ours(bpe("<>aĠ", [("Ġ", "a")]), pre_tokenizer=BYTE_LEVEL, post_processor=roberta)
    assert spans(engine, "  a") == [("<", None), ("Ġ", (0, 1)), ("Ġa", (1, 3)), (">", None)]


def test_byte_fallback_with_a_prefix_stays_inside_the_text():
    engine = ours(bpe(["a", "<0x23>", "<0x62>"], byte_fallback=True, continuing_subword_prefix="#"))
    assert spans(engine, "ab") == [("a", (0, 1)), ("<0x23>", (1, 2)), ("<0x62>", (1, 2))]


def test_an_added_token_covers_the_whitespace_that_it_strips():
    engine = ours(added_tokens=[added("<x>", lstrip=True, rstrip=True)])
    assert spans(engine, "a  <x> b") == [("a", (0, 1)), ("<x>", (1, 7)), ("b", (7, 8))]


def test_fused_unknowns_cover_their_run():
    trace = ours(bpe("a?", unk_token="?", fuse_unk=True)).trace("aZZa")
    assert [(token.kind, token.span) for token in trace.tokens][1] == ("unknown", (1, 3))


def test_each_loss_names_its_stage():
    engine = ours(normalizer=stage("Nmt"), pre_tokenizer=split("[- ]", "Removed"))
    assert engine.trace("\x01a-b aZ").losses == [
        ((0, 1), "normalizer Nmt", "removed"),
        ((2, 3), "pre-tokenizer Split", "dropped"),
        ((4, 5), "pre-tokenizer Split", "removed"),
        ((6, 7), "model", "dropped"),
    ]


def test_truncated_tokens_keep_their_spans():
    truncation = {"max_length": 1, "direction": "Left", "strategy": "LongestFirst", "stride": 0}
    trace = ours(truncation=truncation).trace("ab")
    assert ([token.span for token in trace.truncated], trace.tokens[0].span) == ([(0, 1)], (1, 2))


def test_byte_level_spans_are_the_characters_that_hold_the_bytes(hub_file):
    engine = tokenizer.load(hub_file("openai-community/gpt2"))
    for text in awkward_strings(500, seed=3, extra=["<|endoftext|>"]):
        owners = [at for at, character in enumerate(text) for _ in character.encode()]
        for token in engine.trace(text).tokens:
            length = len(from_alphabet(token.text))
            assert token.span == (owners[0], owners[length - 1] + 1), ascii(text)
            owners = owners[length:]
        assert not owners


@pytest.mark.parametrize("form", ["NFC", "NFD", "NFKC", "NFKD"])
def test_a_normalized_character_comes_from_its_span(form):
    engine = ours(normalizer=stage(form))
    for text in awkward_strings(300, seed=4):
        [piece] = engine.trace(text).snapshots[-1].items
        for character, start, end in piece.characters():
            assert character in unicodedata.normalize(form, text[start:end]), ascii(text)


@pytest.mark.parametrize("name", ["google-bert/bert-base-uncased", "google-t5/t5-small"])
def test_every_character_is_in_a_token_or_reported_lost(hub_file, name):
    engine = tokenizer.load(hub_file(name))
    for text in awkward_strings(500, seed=5, extra=["[MASK]", "</s>"]):
        trace = engine.trace(text, add_special_tokens=False)
        token_spans = [token.span for token in trace.tokens]
        assert token_spans == sorted(token_spans, key=lambda span: span[0]), ascii(text)
        covered = {at for span in token_spans + [loss.span for loss in trace.losses] for at in range(*span)}
        assert covered == set(range(len(text))), ascii(text)
