"""The visitor's corpus, which is the same on every page."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from tokenizer import limits, samples
from tokenizer.app.server import store
from tokenizer.app.state import session
from tokenizer.app.state.page_views import Common, DiagnoseView, StatisticsView, TrainView
from tokenizer.app.widgets import plain, uploads
from tokenizer.errors import InputError, counted, shortened
from tokenizer.formats.sources.files import read_text

_GONE = "The server no longer holds that corpus: it was restarted, or needed the memory. Bring it again."
_LONGEST_IN_ADDRESS, _LONGEST_EDITED = 600, 50_000


class Stock(NamedTuple):
    """What a page uses until the visitor brings a corpus."""

    text: str
    name: str


def bundled() -> Stock:
    return Stock(samples.corpus(), "the bundled English prose and code, which the samples were trained on")


def is_own() -> bool:
    view = session.view(Common)
    return bool(view.corpus_file) or view.corpus is not None


def text(example: Stock) -> str:
    view = session.view(Common)
    if not view.corpus_file:
        if view.corpus and len(view.corpus) > _LONGEST_IN_ADDRESS:
            store.hold_text(view.corpus)  # a link may name it by its digest too
        return example.text if view.corpus is None else view.corpus
    if (held := store.texts.get(view.corpus_file)) is None:
        raise InputError(_GONE)
    return held


def described(example: Stock) -> str:
    view = session.view(Common)
    if not is_own():
        return f"The corpus is {example.name}."
    own = store.texts.get(view.corpus_file) if view.corpus_file else view.corpus
    size = "" if own is None else f", {counted(len(own), 'character')}"
    return f"The corpus is {view.corpus_name or 'your own text'}{size}."


def line() -> str:
    """Say what the corpus is, offer to change it, and return it."""
    with st.container(horizontal=True, vertical_alignment="center", key="corpus"):
        chooser(bundled(), editable="")
        plain.text(described(bundled()), small=True)
    return text(bundled())


def chooser(example: Stock, editable: str, more: Callable[[], object] = lambda: None) -> None:
    """`editable` is what the box holds while the corpus is the example."""
    view = session.view(Common)
    if is_own():
        own = (store.texts.get(view.corpus_file) if view.corpus_file else view.corpus) or ""
        editable = own if len(own) <= _LONGEST_EDITED else ""
    with st.popover("Corpus", icon=":material/edit:"):
        label = "Paste or type a corpus, then press Ctrl+Enter"
        st.text_area(label, height=170, **session.showing("corpus_text", editable, _take_typed))
        more()
        if problem := st.session_state.pop("corpus_problem", None):
            plain.notice("error", problem)
        with plain.errors_shown():
            with uploads.take("Or a text file", "corpus_file", limits.CORPUS_BYTES) as files:
                for file in files:
                    _use(None, store.hold_text(read_text(file)), shortened(file.name, 60))
            if files:
                st.rerun()
        if is_own():
            st.button("Go back to the example", on_click=_use, args=[None])


def _take_typed(typed: str) -> None:
    if len(typed) > limits.CORPUS_BYTES.most:
        st.session_state.corpus_problem = str(limits.CORPUS_BYTES.refusal())
    elif len(typed) > _LONGEST_IN_ADDRESS:
        _use(None, store.hold_text(typed))
    else:
        _use(typed or None)


def _use(short: str | None, held: str = "", name: str = "") -> None:
    session.change(Common, corpus=short, corpus_file=held, corpus_name=name)
    session.change(TrainView, step=None)
    session.change(StatisticsView, selected=(), lists=())
    session.change(DiagnoseView, line=0)
