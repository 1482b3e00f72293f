"""The recipe and corpus that the Train page works on, and their place in its address."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from tokenizer import limits
from tokenizer.app.server import store
from tokenizer.app.state import session
from tokenizer.app.widgets import inputs, plain, uploads
from tokenizer.engine.text.patterns import KNOWN_PATTERNS
from tokenizer.errors import InputError
from tokenizer.formats.sources.files import read_text
from tokenizer.teaching.recipes import COURSES, TIE_RULES, Recipe

_FIRST_COURSE = "sennrich"
_LONGEST_IN_ADDRESS = 600
_CHOICES: Mapping[str, tuple[str, ...]] = {
    "symbols": ("bytes", "characters"),
    "ties": tuple(TIE_RULES),
    "read_as": ("auto", "text", "counts"),
}


def _defaults(course: str) -> dict[str, Any]:
    _, recipe, example, merges = COURSES[course]
    return {
        "recipe": course,
        "corpus": example,
        "count": merges,
        "symbols": recipe.symbols,
        "pattern": recipe.pattern,
        "end_of_word": recipe.end_of_word,
        "ties": recipe.ties,
        "special_tokens": " ".join(recipe.special_tokens),
        "read_as": "auto",
    }


def _setting(name: str) -> Any:
    return st.session_state[f"train_{name}"]


def _use(settings: Mapping[str, Any]) -> None:
    st.session_state.update({f"train_{name}": value for name, value in settings.items()})


def _choose_course() -> None:
    _use({**_defaults(_setting("recipe")), "held": None})


def _start() -> None:
    course = session.from_address("recipe")
    if course is None and "train_held" in st.session_state:
        return
    settings = _defaults(course if course and course in COURSES else _FIRST_COURSE)
    for name in settings.keys() - {"recipe"}:
        value = session.from_address(name)
        if name == "count" and value and value.isdecimal():
            settings[name] = min(int(value[:9]), limits.TRAINING_MERGES.most)
        elif name != "count" and value is not None and value in _CHOICES.get(name, (value,)):
            settings[name] = value
    _use({**settings, "held": session.from_address("corpus_file")})


def draw() -> None:
    _start()
    kept: dict[str, Any] = {"persist_state": "session"}
    with st.container(horizontal=True, vertical_alignment="bottom", key="clutter_recipe"):
        titles = {name: course.title for name, course in COURSES.items()}
        st.selectbox(
            "Course recipe, with its worked example",
            list(titles),
            format_func=titles.__getitem__,
            key="train_recipe",
            on_change=_choose_course,
            **kept,
        )
        st.number_input("Merges", 0, limits.TRAINING_MERGES.most, key="train_count", width=140, **kept)
        with st.popover("Corpus", icon=":material/edit:"):
            st.text_area(
                "Text, or word counts such as `low 5`",
                key="train_corpus",
                height=170,
                on_change=lambda: _use({"held": None}),
                **kept,
            )
            st.segmented_control("Read it as", _CHOICES["read_as"], required=True, key="train_read_as", **kept)
            _upload()
        with st.popover("Settings", icon=":material/tune:"):
            st.segmented_control("Start from", _CHOICES["symbols"], required=True, key="train_symbols", **kept)
            patterns = dict.fromkeys(["whitespace", "none", *KNOWN_PATTERNS, _setting("pattern")])
            st.selectbox(
                "Split pattern: a name, or type a regular expression",
                list(patterns),
                accept_new_options=True,
                key="train_pattern",
                **kept,
            )
            st.text_input("End-of-word marker", key="train_end_of_word", **kept)
            st.selectbox("A tie goes to", _CHOICES["ties"], format_func=TIE_RULES.__getitem__, key="train_ties", **kept)
            st.text_input("Special tokens, with spaces between", key="train_special_tokens", **kept)
    with st.container(key="clutter_description"):
        plain.text(recipe().describe() + (" The corpus is the uploaded file." if _setting("held") else ""), small=True)


def _upload() -> None:
    with plain.errors_shown():
        for file in uploads.take("Or a text file", "train_upload", limits.CORPUS_BYTES):
            _use({"held": store.hold_text(read_text(file))})
    if _setting("held"):
        st.button("Use the typed corpus instead", on_click=_use, args=[{"held": None}])


def recipe() -> Recipe:
    return replace(
        COURSES[_setting("recipe")].recipe,
        symbols=_setting("symbols"),
        pattern=_setting("pattern") or "none",
        ties=_setting("ties"),
        end_of_word=_setting("end_of_word").strip(),
        special_tokens=tuple(_setting("special_tokens").split()),
    )


def corpus() -> tuple[str, str]:
    """The text, and how to read it."""
    text = store.texts.get(_setting("held")) if _setting("held") else _setting("corpus")
    if text is None:
        raise InputError(inputs.CORPUS_GONE)
    return text, _setting("read_as")


def merges() -> int:
    return int(_setting("count"))


def address() -> dict[str, Any]:
    """What differs from the course's own example. A long corpus is held on the server and named by its digest."""
    defaults = _defaults(_setting("recipe"))
    changed = {name: _setting(name) if _setting(name) != value else None for name, value in defaults.items()}
    is_long = len(_setting("corpus")) > _LONGEST_IN_ADDRESS
    held = _setting("held") or (store.hold_text(_setting("corpus")) if is_long else None)
    return {**changed, "recipe": _setting("recipe"), "corpus": None if held else changed["corpus"], "corpus_file": held}
