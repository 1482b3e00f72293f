"""The Compare page shows where two tokenizers part, with the ids that the tokenizers library gives for each."""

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
    assert "Nothing that affects a token differs" in page.said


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
