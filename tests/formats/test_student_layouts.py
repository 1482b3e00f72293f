"""What exporting code tends to write: each is read as the trained tokenizer, or said to be in doubt."""

import pytest

from tests.formats.format_helpers import as_csv, gpt2_spelling, is_same, on_bytes, opened, rules

TRAINED = on_bytes()
VOCAB = {gpt2_spelling(token): id_ for id_, token in enumerate(TRAINED.tokens)}
PAIRS = [[gpt2_spelling(a), gpt2_spelling(b)] for a, b in TRAINED.merges]
TRIPLES = [[VOCAB[a], VOCAB[b], VOCAB[a + b]] for a, b in PAIRS]
# Ids that merges alone would not give, so that a vocabulary which is passed over shows.
SHIFTED = {token: id_ + 3 for token, id_ in VOCAB.items()}

VOCABULARIES = {
    "CSV with a header": as_csv([["id", "token"], *((id_, token) for token, id_ in SHIFTED.items())]),
    "CSV without": as_csv(SHIFTED.items()),
    "CSV with counts": as_csv([["token", "id", "freq"], *((t, id_, 1000 // id_) for t, id_ in SHIFTED.items())]),
    "CSV from pandas": as_csv([["", "token", "id"], *((n, *entry) for n, entry in enumerate(sorted(SHIFTED.items())))]),
    "TSV with counts": "".join(f"{id_}\t{token}\t{1000 // id_}\n" for token, id_ in SHIFTED.items()),
    "objects with an index": [{"token": token, "index": id_} for token, id_ in sorted(SHIFTED.items())],
    "objects with a token_id": [{"token": token, "token_id": id_} for token, id_ in sorted(SHIFTED.items())],
    "lines under a heading": "\n".join(["token", "<a>", "<b>", "<c>", *VOCAB]),
    "lines under their number": "\n".join([str(len(VOCAB) + 3), "<a>", "<b>", "<c>", *VOCAB]),
}
MERGES = {
    "every cell quoted": "".join('"{}","{}"\n'.format(*(p.replace('"', '""') for p in pair)) for pair in PAIRS),
    "pandas": as_csv([["", "left", "right", "new_token"], *((n, a, b, a + b) for n, (a, b) in enumerate(PAIRS))]),
    "the token first": [[a + b, a, b] for a, b in PAIRS],
    "aligned": "".join(f"{new:>5} {a:>5} {b:>5}\n" for a, b, new in TRIPLES),
    "pair, id and count": [[[a, b], new, 999 - new] for a, b, new in TRIPLES],
    "id to pair and count": {new: [a, b, 2000 - 2 * new] for a, b, new in TRIPLES},
    "objects in other words": [{"merged": new, "token_b": b, "token_a": a} for a, b, new in TRIPLES],
    "last merge first": TRIPLES[::-1],
    "last rank first": {" ".join(pair): rank for rank, pair in reversed(list(enumerate(PAIRS)))},
    "sorted, with counts": dict(sorted((" ".join(pair), 9000 - 7 * rank) for rank, pair in enumerate(PAIRS))),
    "sorted, with ranks in tens": dict(sorted((" ".join(pair), 10 * rank) for rank, pair in enumerate(PAIRS))),
    "sorted objects with a step": [{"pair": pair, "step": PAIRS.index(pair)} for pair in sorted(PAIRS)],
}


@pytest.mark.parametrize("layout", VOCABULARIES)
def test_vocabularies(layout):
    assert is_same(opened({"vocab": VOCABULARIES[layout], "merges": PAIRS}), TRAINED, first=3)


@pytest.mark.parametrize("vocab", [{}, {"vocab": VOCAB}], ids=["alone", "with a vocabulary"])
@pytest.mark.parametrize("layout", MERGES)
def test_merges(layout, vocab):
    tok = opened({"merges": MERGES[layout], **vocab})
    assert is_same(tok, TRAINED)
    assert "ambiguous-reading" not in rules(tok)


@pytest.mark.parametrize("vocab", [{}, {"vocab": VOCAB}], ids=["alone", "with a vocabulary"])
def test_an_order_that_was_lost_is_reported(vocab):
    assert "order of learning" in rules(opened({"merges": sorted(PAIRS), **vocab}))["ambiguous-reading"].message
