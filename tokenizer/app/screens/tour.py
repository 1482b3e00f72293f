"""The guided tour: each stop is a live view and two sentences."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from tokenizer.app.widgets import plain
from tokenizer.app.widgets.explorer import explorer
from tokenizer.app.widgets.training import training
from tokenizer.teaching.recipes import COURSES
from tokenizer.views.explore import View

TOKENIZER = "sample:english"  # bundled, so that the tour works with no network
_COURSE = "hf-course"
_LAST_STEP = {"step": 10_000}


@dataclass(frozen=True)
class Stop:
    title: str
    sentences: str
    view: View | None  # None for the trainer
    opening: Mapping[str, Any] = field(default_factory=dict)


STOPS = [
    Stop(
        "Characters to bytes",
        "A byte-level tokenizer starts from the UTF-8 bytes of the text, so 256 symbols can spell anything. "
        "With no merges, a is one token, é two, 你 three and 🙂 four.",
        View("a é 你 🙂", merges=0),
    ),
    Stop(
        "Counting pairs",
        "Training counts every pair of neighbours and merges the most frequent into a new token. "
        "Step forward to see each merge change the counts for the next.",
        None,
    ),
    Stop(
        "Count against rank",
        "Training takes the highest count, but encoding counts nothing: it takes the lowest rank, "
        "the merge learnt first. Here o + o occurs three times and h + e once, yet h + e goes first.",
        View("moon soon noon her"),
    ),
    Stop(
        "Not longest match",
        "The vocabulary has ␣car, so taking the longest match would start there. "
        "Step through and watch an earlier merge take those letters first.",
        View(" carefully"),
    ),
    Stop(
        "Leading spaces",
        "The space belongs to the word after it. "
        "So one word gets other ids at the start, after a space, and with a capital.",
        View("teacher teacher Teacher"),
        _LAST_STEP,
    ),
    Stop(
        "Numbers",
        "Digits merge by how often they were seen together, not by place value. "
        "So numbers that are next to each other can be cut quite differently.",
        View("99 100 101 1000 1001"),
        _LAST_STEP,
    ),
    Stop(
        "Languages",
        "This tokenizer learnt its merges from English, so other scripts stay as bytes. "
        "“Thank you” is 4 tokens, but 14 in Russian and 6 in Chinese, which costs money and context.",
        View("Thank you\nСпасибо\n谢谢"),
        _LAST_STEP,
    ),
]


def draw() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        number = st.pagination(len(STOPS), key="stop", bind="query-params")
        stop = STOPS[number - 1]
        st.subheader(stop.title, anchor=False)
    with st.container(key="tour_sentences"):
        plain.notice("note", stop.sentences)
    if stop.view is None:
        _, recipe, example, merges = COURSES[_COURSE]
        training(example, "counts", recipe, merges, {"recipe": _COURSE}, in_tour=True)
    else:
        st.session_state.setdefault(f"stop_{number}_view", stop.view)
        explorer(TOKENIZER, f"stop_{number}", stop.opening)
    with st.container(key="clutter_tour"):
        st.caption("The tour uses the bundled English sample, whichever tokenizer is loaded.")
