"""Tables of merges read the same in any order of their columns."""

import random
from itertools import permutations

import pytest

from tests.formats.format_helpers import as_csv, assumed, gpt2_spelling, is_same, on_bytes, opened, rules
from tokenizer import LoadError

TRAINED = on_bytes()
VOCAB = {id_: token.hex() for id_, token in enumerate(TRAINED.tokens)}


def records(part=TRAINED.tokens.index):
    return [
        {"rank": rank, "left": part(a), "right": part(b), "new_id": 256 + rank, "count": 900 // (rank + 2)}
        for rank, (a, b) in enumerate(TRAINED.merges)
    ]


def written(form, names, header, rows=None):
    table = [list(names)] * header + [[row[name] for name in names] for row in rows or records()]
    return table if form == "json" else as_csv(table, form)


ORDERS = [
    *permutations(["left", "right", "new_id"]),
    *map(str.split, ["rank left right", "count left right", "rank left right new_id", "new_id rank left right"]),
    *map(str.split, ["left right count new_id", "rank new_id count left right"]),
]


@pytest.mark.slow
@pytest.mark.parametrize("form", [",", "\t", " ", "json"])
@pytest.mark.parametrize("names", ORDERS, ids=" ".join)
def test_ids_in_any_order(names, form):
    is_left_first = names.index("left") < names.index("right")
    for header in (True, False) if is_left_first else (True,):
        for vocab in ({}, {"vocab": VOCAB}):
            tok = opened({"merges": written(form, names, header), **vocab})
            assert is_same(tok, TRAINED)
            assert rules(tok).keys() == {"no-split-pattern"}
            said = assumed(tok)["columns"].split()
            assert (said.index("left"), said.index("right")) == (names.index("left"), names.index("right"))


@pytest.mark.parametrize("form", [",", "\t", "json"])
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("names", ["left right", "new_id left right", "rank left right new_id count"])
def test_tokens_with_the_quoting_of_csv(names, header, form):
    tok = opened({"merges": written(form, names.split(), header, records(gpt2_spelling))})
    assert is_same(tok, TRAINED)
    assert rules(tok).keys() == {"no-split-pattern"}


@pytest.mark.parametrize("header", ["Token B,Token A,Merged ID", "id2,id1,id", "p1,p0,idx", "second,first,neu"])
def test_other_words_for_the_columns(header):
    assert is_same(opened({"m": f"{header}\n" + written(",", ["right", "left", "new_id"], False)}), TRAINED)


def test_a_header_in_unknown_words_and_shuffled_rows():
    rows = random.Random(0).sample(records(), len(TRAINED.merges))
    assert is_same(
        opened({"m": "neu;links;rechts\n" + written(";", ["new_id", "left", "right"], False, rows)}), TRAINED
    )


@pytest.mark.parametrize("third", [lambda rank, _: 256 + rank, lambda _, pair: pair], ids=["ids", "tokens"])
def test_a_first_merge_that_looks_like_a_header_is_kept(third):
    rows = [[*pair, third(rank, pair)] for rank, pair in enumerate(["ab", "th", "in", "er"])]
    for table in (rows, as_csv(rows)):
        assert opened({"merges": table}).encode("ab") == [256]


def test_objects_with_keys_of_one_letter():
    assert is_same(opened({"m": [{"b": row["right"], "a": row["left"]} for row in records(gpt2_spelling)]}), TRAINED)


def test_a_named_rank_orders_the_merges_where_the_ids_do_not():
    rows = [{"left": "a", "right": "b", "rank": 1}, {"left": "b", "right": "c", "rank": 0}]
    rows += [{"left": "d", "right": "e", "rank": 2}, {"left": "de", "right": "f", "rank": 3}]
    tok = opened({"m": [{**row, "new_id": id_} for id_, row in enumerate(rows, 256)]})
    assert tok.encode("abc") == [ord("a"), 257]


def test_columns_that_cannot_be_told_apart_are_reported_and_can_be_chosen():
    rows = [{**row, "count": 97 + row["rank"] * 7 % 26} for row in records()]
    files = {"merges": written(",", ["count", "left", "right", "new_id"], False, rows)}
    note = rules(opened(files))["ambiguous-reading"]
    assert (note.kind, note.option) == ("uncertain", "columns")
    tok = opened(files, columns="- left right new_id")
    assert is_same(tok, TRAINED)
    assert "ambiguous-reading" not in rules(tok)


@pytest.mark.parametrize(
    ("columns", "said"), [("left left -", "columns cannot be"), ("left right", "way that you chose")]
)
def test_a_bad_choice_of_columns_is_refused(columns, said):
    with pytest.raises(LoadError, match=said):
        opened({"merges": written(",", ["left", "right", "new_id"], False)}, columns=columns)
