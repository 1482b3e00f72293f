"""A well-known rank file gets the pattern and special tokens that its maker keeps in code."""

import json
import unicodedata
from itertools import count, product

import pytest
import tiktoken
from tiktoken_ext import openai_public

from tests.awkward import awkward_strings
from tests.formats.format_helpers import BYTES, assumed, differences, gpt2_spelling, opened, to_base64

TEXTS = ["It'S 12345 camelCase/\n/ the  \n\n  ", "e\u0301 (the)\r\n"]


def definition(name, monkeypatch):
    """tiktoken's own, less the ranks that it would download."""
    monkeypatch.setattr(openai_public, "load_tiktoken_bpe", lambda *_, **__: {})
    found = openai_public.ENCODING_CONSTRUCTORS[name]()
    return found["pat_str"], found["special_tokens"]


def opened_ranks(ranks, name="ranks", **assume):
    return opened({name: "".join(f"{to_base64(token)} {rank}\n" for token, rank in ranks.items())}, **assume)


def generated(size, rank_of_the, taken=()):
    """Every pair of bytes is a token, so that a cut in the wrong place changes the ids."""
    pairs = (left + right for left, right in product(BYTES[:128], BYTES))
    tokens = [*BYTES, *pairs]
    tokens += [b"\xff\xff%d" % number for number in range(size - 1 - len(tokens))]
    tokens.insert(rank_of_the, b" the")
    return dict(zip(tokens, (rank for rank in count() if rank not in taken), strict=False))


def check(ranks, pattern, specials, prepared=str, **how):
    reference = tiktoken.Encoding("reference", pat_str=pattern, mergeable_ranks=ranks, special_tokens=specials)
    tok = opened_ranks(ranks, **how)
    assert tok.spec.added_ids == specials
    texts = [*TEXTS, "".join(specials), *awkward_strings(300, extra=list(specials)[:5])]
    assert not differences(tok.encode, lambda text: reference.encode(prepared(text), allowed_special="all"), texts)


def test_gpt_2(hub_file, monkeypatch):
    vocab = json.loads(hub_file("openai-community/gpt2", "vocab.json").read_bytes())
    pattern, specials = definition("r50k_base", monkeypatch)
    bytes_of = {gpt2_spelling(byte): byte for byte in BYTES}
    ranks = {b"".join(map(bytes_of.get, token)): id_ for token, id_ in vocab.items() if token not in specials}
    check(ranks, pattern, specials)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "size", "rank_of_the"),
    [("p50k_base", 50_280, 262), ("cl100k_base", 100_256, 279), ("o200k_base", 199_998, 290)],
)
def test_openai(monkeypatch, name, size, rank_of_the):
    pattern, specials = definition(name, monkeypatch)
    check(generated(size, rank_of_the, taken=specials.values()), pattern, specials)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "size", "rank_of_the", "how"),
    [
        ("o200k_harmony", 199_998, 290, {"name": "o200k_harmony.tiktoken"}),
        ("o200k_harmony", 199_998, 290, {"name": "o200k_base.tiktoken", "special_tokens": "o200k_harmony"}),
        ("o200k_base", 199_998, 290, {"name": "o200k_harmony.tiktoken", "special_tokens": "o200k_base"}),
        ("p50k_edit", 50_280, 262, {"special_tokens": "p50k_edit"}),
    ],
)
def test_of_two_encodings_with_one_file_the_name_or_the_user_chooses(monkeypatch, name, size, rank_of_the, how):
    pattern, specials = definition(name, monkeypatch)
    check(generated(size, rank_of_the, taken=specials.values()), pattern, specials, **how)


@pytest.mark.slow
def test_qwen_splits_each_digit_and_composes_accents(monkeypatch):
    pattern = definition("cl100k_base", monkeypatch)[0].replace("{1,3}+", "").replace(r"\s++$|", "")
    names = ["endoftext", "im_start", "im_end", *(f"extra_{number}" for number in range(205))]
    specials = {f"<|{name}|>": id_ for id_, name in enumerate(names, 151_643)}
    check(generated(151_643, 279), pattern, specials, lambda text: unicodedata.normalize("NFC", text))


@pytest.mark.slow
def test_the_size_alone_is_not_enough():
    assert assumed(opened_ranks(generated(50_256, 300)))["special_tokens"] == "none"
