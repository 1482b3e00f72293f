"""Each stop of the tour shows what its sentences claim."""

import pytest

from tests.app.visiting import Page, library, sample
from tokenizer.app.screens.tour import STOPS


def stop(title, **address):
    return Page("tour", stop=str(1 + [stop.title for stop in STOPS].index(title)), **address)


@pytest.mark.parametrize("shown", [s for s in STOPS if s.view and s.view.merges is None], ids=lambda stop: stop.title)
def test_a_stop_encodes_its_text_with_the_english_sample_whichever_is_loaded(shown):
    page = stop(shown.title, tokenizer="sample:dna")
    assert shown.sentences in page.said
    assert page.explorer["ids"] == library().encode(shown.view.text).ids


def test_the_tour_starts_with_one_token_for_each_byte():
    assert Page("tour").explorer["ids"] == list("a é 你 🙂".encode())


def test_counting_pairs_trains_on_the_example_of_the_hugging_face_course():
    assert stop("Counting pairs").merges_learnt[:3] == [("ug", 20), ("un", 16), ("hug", 15)]


def test_the_rarer_pair_does_have_the_lower_rank():
    merges = sample()["model"]["merges"]
    assert merges.index("h e") < merges.index("o o")
    assert "h + e goes first" in stop("Count against rank").said


def test_the_longest_match_is_in_the_vocabulary_and_is_not_taken():
    assert library().token_to_id("Ġcar") not in [None, *stop("Not longest match").explorer["ids"]]


def test_the_costs_quoted_for_each_language_are_true():
    page = stop("Languages")
    english, russian, chinese = (len(library().encode(line).ids) for line in page.explorer["view"]["text"].split("\n"))
    assert f"{english} tokens, but {russian} in Russian and {chinese} in Chinese" in page.said
