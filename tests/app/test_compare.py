"""The Compare page shows where two tokenizers part, with the ids that the tokenizers library gives for each."""

import pytest

from tests.app.visiting import Page, edited, library, link_to, sample, unrunnable

WITHOUT_THE = edited(lambda document: document["model"]["merges"].remove("Ġt he"))


def both(text):
    return library().encode(text).ids, library(WITHOUT_THE).encode(text).ids


def test_a_text_is_lined_up_with_a_above_b():
    page = Page("compare", other=link_to(WITHOUT_THE), text="in the end")
    assert page.alignments == [both("in the end")]
    [figure] = page.sent_to("figure")
    assert [column["same"] for column in figure["columns"]] == [True, False, True]
    assert page.enter("Text", "at the top").alignments == [both("at the top")]
    assert page.click("Swap").alignments == [both("at the top")[::-1]]


def test_a_deleted_merge_is_the_one_change_in_the_files():
    page = Page("compare", other=link_to(WITHOUT_THE), part="In the files")
    assert "1 change" in page.said
    assert "only in A: ␣t + he (rank 4)" in page.said
    assert page.alignments == [both(" the")]


def test_a_copy_has_no_changes():
    page = Page("compare", other=link_to(sample()), part="In the files")
    assert "No difference was found" in page.said
    assert "Neither has configs" in page.said


def test_a_corpus_is_counted_for_both_and_its_differing_line_is_shown():
    lines = ["in the end", "no", "a cat", "yes"]
    page = Page("compare", other=link_to(WITHOUT_THE), part="On a corpus").paste_corpus("\n".join(lines))
    assert page.number("Tokens with A") == sum(len(both(line)[0]) for line in lines)
    assert page.number("Tokens with B") == sum(len(both(line)[1]) for line in lines)
    assert page.number("Lines cut differently") == 25
    assert page.alignments == [both("in the end")]


def test_the_side_that_cannot_run_is_named():
    assert "B cannot run" in Page("compare", other=link_to(unrunnable())).said
    assert "A cannot run" in Page("compare", tokenizer=link_to(unrunnable())).said


def extended(document):
    document["model"]["vocab"]["zq"] = 1257
    document["model"]["merges"].append("z q")


@pytest.mark.parametrize(
    ("other", "relation"),
    [
        (sample(), "The same"),
        (WITHOUT_THE, "B is an edit of A"),
        (edited(extended), "B is an extension of A"),
        (sample("dna"), "Two unrelated tokenizers"),
    ],
    ids=["same", "edit", "extension", "unrelated"],
)
def test_the_page_first_says_how_the_two_are_related(other, relation):
    assert relation in Page("compare", other=link_to(other)).said


def test_more_tokens_are_no_extension_if_an_id_has_moved():
    moved = edited(lambda document: (extended(document), document["model"]["vocab"].update(he=5_000)))
    assert "B is an edit of A" in Page("compare", other=link_to(moved)).said


def test_a_prefix_space_makes_the_first_token_differ():
    spaced = edited(lambda document: document["pre_tokenizer"].update(add_prefix_space=True))
    page = Page("compare", other=link_to(spaced), text="the cat")
    assert page.alignments == [(library().encode("the cat").ids, library(spaced).encode("the cat").ids)]
    assert not page.sent_to("figure")[0]["columns"][0]["same"]
    assert "They differ in 1 place" in page.said


def test_a_difference_late_in_a_long_text_is_found_and_shown():
    page = Page("compare", other=link_to(WITHOUT_THE), text="a cat, " * 400 + "in the end")
    assert "They differ in 1 place" in page.said
    assert [column["same"] for column in page.sent_to("figure")[0]["columns"]].count(False) == 1
