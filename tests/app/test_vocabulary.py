"""The Vocabulary page lists what is in the file."""

import pytest

from tests.app.visiting import Page, edited, library, link_to, sample

VOCAB = library().get_vocab()
MERGES = [merge.split(" ") for merge in sample()["model"]["merges"]]


def listed(page, column="Id"):
    return [row[column] for row in page.tables[0]]


def test_the_tokens_are_listed_as_they_were_learnt_with_a_card_open():
    page = Page("vocabulary")
    assert listed(page, "As stored") == [left + right for left, right in MERGES[:100]]
    assert listed(page) == [VOCAB[token] for token in listed(page, "As stored")]
    assert len(page.sent_to("figure")[0]["nodes"]) > 5
    assert f"{len(VOCAB):,} of {len(VOCAB):,} tokens" in page.said


def test_a_search_lists_the_tokens_that_hold_the_text():
    page = Page("vocabulary").enter("Search the tokens", " the")
    expected = sorted(id_ for token, id_ in VOCAB.items() if "Ġthe" in token)
    assert sorted(listed(page)) == expected
    assert f"{len(expected)} of {len(VOCAB):,}" in page.said
    assert not page.enter("Search the tokens", "no such token").tables


def test_a_filter_keeps_both_of_its_ends():
    page = Page("vocabulary").enter("Rank from", 3).enter("Rank to", 5)
    assert listed(page) == [VOCAB[left + right] for left, right in MERGES[3:6]]


def test_a_token_that_no_merge_makes_is_listed_as_unreachable():
    document = edited(lambda document: document["model"]["vocab"].update(zzz=1257))
    assert listed(Page("vocabulary", tokenizer=link_to(document)).click("no text can reach")) == [1257]


def test_a_card_has_the_bytes_the_merge_tree_and_what_is_built_from_the_token():
    page = Page("vocabulary", token=str(VOCAB["Ġthe"]))
    assert "20 74 68 65" in page.said
    [tree] = page.sent_to("figure")
    ranks = {node["text"]: node["rank"] for node in tree["nodes"] if "rank" in node}
    assert ranks == {"␣t": 0, "he": 1, "␣the": 4}
    assert {row["Id"] for row in page.tables[-1]} == {VOCAB["".join(pair)] for pair in MERGES if "Ġthe" in pair}


def test_a_card_is_refused_for_an_id_past_the_last():
    assert "no token with the id" in Page("vocabulary", token=str(len(VOCAB))).said


def test_the_merges_are_listed_by_rank():
    page = Page("vocabulary", list="Merges")
    rows = [(row["Rank"], row["Left"], row["Right"], row["Id"]) for row in page.tables[0]]
    assert rows[:20] == [
        (rank, left.replace("Ġ", "␣"), right.replace("Ġ", "␣"), VOCAB[left + right])
        for rank, (left, right) in enumerate(MERGES[:20])
    ]
    found = listed(page.enter("Search the merges", "ing"), "Rank")
    assert sorted(found) == [rank for rank, pair in enumerate(MERGES) if "ing" in "".join(pair)]


@pytest.mark.parametrize(
    ("text", "reason"), [(" the", "one token, with id 260"), ("in the", "2 pieces"), ("strawberry", "no entry")]
)
def test_why_a_text_is_not_one_token(text, reason):
    page = Page("vocabulary", list="Why is this not one token?").enter("A word", text)
    assert page.strips == [library().encode(text).ids]
    assert reason in page.said


def test_the_sign_for_a_space_is_a_space_in_every_box():
    page = Page("vocabulary", query="␣teacher")
    assert listed(page)[0] == VOCAB["Ġteacher"]
    assert "Your text is stored as Ġteacher" in page.said
    assert listed(Page("vocabulary", list="Merges", query="␣teacher"))[0] == VOCAB["Ġteacher"]
    assert listed(Page("vocabulary", by="Regex", query="^␣teacher$")) == [VOCAB["Ġteacher"]]
    assert Page("vocabulary", list="Why is this not one token?", why="␣teacher").strips == [[VOCAB["Ġteacher"]]]
