import re

import pytest

from tests.described import BERT, GPT2, T5, bpe_json, described, from_json
from tokenizer.errors import InputError
from tokenizer.statistics.selecting import Filters, filtered, ordered, search
from tokenizer.statistics.tables import merge_table


def found(d, query, mode="Text"):
    return list(search(d.tokens, query, mode, d.conventions)["stored"])


@pytest.mark.parametrize(
    ("name", "query", "first"),
    [
        (GPT2, " the", "Ġthe"),
        (GPT2, "␣the", "Ġthe"),
        (GPT2, "Ġthe", "Ġthe"),
        (GPT2, "he", "he"),
        (GPT2, "é", "Ã©"),
        (T5, " the", "▁the"),
        (BERT, " the", "the"),
        (BERT, "##ing", "##ing"),
    ],
)
def test_the_exact_token_comes_first(hub_file, name, query, first):
    assert found(described(hub_file(name)), query)[0] == first


def test_a_character_without_a_token_finds_its_fragments(hub_file):
    d = described(hub_file(GPT2))
    assert {token.text for token in d.tokenizer.trace("你").tokens} <= set(found(d, "你"))


@pytest.mark.parametrize("pattern", [r"^ [A-Z][a-z]+ing$", r"(.)\1{9}", r"(?i)^ ?cats?$", "^ un.*(ed|ing)$"])
def test_a_regex_finds_what_python_finds_in_the_decoded_tokens(hub_file, pattern):
    d = described(hub_file(GPT2))
    expected = [
        token for id_, token in sorted(d.spec.tokens_by_id.items()) if re.search(pattern, d.tokenizer.decode([id_]))
    ]
    assert found(d, pattern, "Regex") == expected != []


def test_ids_and_ranges():
    assert found(from_json(bpe_json(["a b", "b c"])), "[0, 2 - 3] 99", "Id") == ["a", "c", "ab"]


@pytest.mark.parametrize(
    ("query", "mode", "message"),
    [
        ("(", "Regex", "not a valid regex"),
        ("cat", "Id", "not an id"),
        *((slow, "Regex", "Simplify") for slow in ("^(a|aa)+$", "(?x)^(a|aa) +$", f"^{'(a|aa)' * 50}$")),
    ],
)
def test_a_bad_search_names_its_remedy(query, mode, message):
    with pytest.raises(InputError, match=message):
        found(from_json(bpe_json([], extra=["a" * 80 + "b"])), query, mode)


def test_filters_combine(hub_file):
    tokens = described(hub_file(GPT2)).tokens
    rows = filtered(tokens, Filters(["word start"], ["Latin"], bytes=(3, 4), rank=(None, 10)))
    assert list(rows["stored"]) == ["Ġthe"]
    assert ordered(tokens, "bytes", rising=False)["bytes"].iloc[0] == 128


def test_merges_are_searched_even_if_the_vocabulary_lacks_their_result():
    d = from_json(bpe_json(["a b", "b c"], lacking=["bc"]))
    rows = merge_table(d.spec, d.merges, {})
    assert list(search(rows, "bc", "Text", d.conventions)["rank"]) == [1]
    assert list(search(rows, "3", "Id", d.conventions)["rank"]) == [0]
