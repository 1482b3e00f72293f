"""What `compare` reports."""

import pytest

from tests.released.files import NULL, SMALL, added, assert_keys, edited, read, write

VOCAB, PAIRS = (read(SMALL)["model"][key] for key in ("vocab", "merges"))
END = {"added_tokens": [added("<end>", 262)]}
MORE_TOKENS = {"model": {"vocab": VOCAB | {"ox": 262}}}
FEWER_MERGES = {"model": {"merges": PAIRS[:-1]}}


def unigram(score):
    return {"model": {"type": "Unigram", "unk_id": 0, "vocab": [["<unk>", 0.0], ["a", -1.0], ["aa", score]]}}


# What A and B each change in SMALL, and where the difference is.
KINDS = {
    "setting": ({}, {"normalizer": {"type": "Lowercase"}}, "/normalizer"),
    "added-token-new": ({}, END, "/added_tokens/0"),
    "added-token-removed": (END, {}, "/added_tokens/0"),
    "added-token-changed": (END, {"added_tokens": [added("<end>", 262, rstrip=True)]}, "/added_tokens/0/rstrip"),
    "tokens-added": ({}, MORE_TOKENS, "/model/vocab/ox"),
    "tokens-removed": (MORE_TOKENS, {}, "/model/vocab/ox"),
    "tokens-renumbered": ({}, {"model": {"vocab": VOCAB | {"at": 300}}}, "/model/vocab/at"),
    "tokens-rescored": (unigram(-1.5), unigram(-3.0), "/model/vocab/2"),
    "merges-added": (FEWER_MERGES, {}, "/model/merges/5"),
    "merges-removed": ({}, FEWER_MERGES, "/model/merges/5"),
    "merges-reordered": ({}, {"model": {"merges": [*PAIRS[1:], PAIRS[0]]}}, "/model/merges/5"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_change_is_named_and_the_exit_code_is_0(cli, tmp_path, kind):
    a, b, where = KINDS[kind]
    result = cli("compare", edited(tmp_path / "a.json", **a), edited(tmp_path / "b.json", **b), "--json")
    assert result.exit_code == 0
    assert result.json["same"] is False
    [change] = result.json["changes"]
    assert (change["kind"], change["count"], change["where"]) == (kind, 1, [where])
    assert_keys(change, message=str, example=(str, NULL))


def test_a_setting_that_cannot_change_a_token_is_no_change(cli, tmp_path):
    stage = read(SMALL)["pre_tokenizer"]
    other = edited(tmp_path / "b.json", pre_tokenizer=stage | {"trim_offsets": not stage["trim_offsets"]})
    result = cli("compare", SMALL, other, "--json")
    assert (result.exit_code, result.json["changes"]) == (0, [])
    assert result.json["same"] is True
    assert_keys(result.json, verdict=str)


def test_the_example_tells_the_two_apart(cli, tmp_path):
    other = edited(tmp_path / "b.json", **FEWER_MERGES)
    example = cli("compare", SMALL, other, "--json").json["changes"][0]["example"]
    a, b = (cli("encode", path, "--text", example, "--json").json["ids"] for path in (SMALL, other))
    assert a != b


def test_corpus_encodes_each_line_with_both(cli, tmp_path):
    other, corpus = edited(tmp_path / "b.json", **FEWER_MERGES), write(tmp_path / "corpus.txt", "the\nthe cat\n")
    expected = {"lines": 2, "tokens": [3, 4], "other_ids": 1, "other_cuts": 1, "shortest": ["the cat"]}
    assert cli("compare", SMALL, other, "--corpus", corpus, "--json").json["corpus"].items() >= expected.items()
    result = cli("compare", SMALL, other, "--corpus", corpus)
    assert result.exit_code == 0
    assert "the cat" in result.stdout
