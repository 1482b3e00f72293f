"""The three parts of the Compare page."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from tokenizer.app.server import tasks, workers
from tokenizer.app.server.store import Loaded
from tokenizer.app.state import session
from tokenizer.app.widgets import components, inputs, picker, plain, waiting
from tokenizer.comparison.changes import Change
from tokenizer.comparison.texts import describe_corpus, verdict
from tokenizer.engine.tokenizer import Tokenizer
from tokenizer.errors import InputError, counted, first_few
from tokenizer.views.aligned import CHARACTERS_SHOWN, aligned
from tokenizer.views.explore import View

_SAMPLES = ("sample:characters", "sample:english")


def choose_other(a: Loaded) -> Loaded:
    """B. A is the sidebar's."""
    fallback = next(link for link in _SAMPLES if link != session.link())
    link = st.session_state.setdefault("other", session.from_address("other") or fallback)
    try:
        with waiting.progress_bar("other_link", on_cancel=lambda: st.session_state.update(other=fallback)) as progress:
            b = session.open_link(link, progress)
    except InputError as error:
        plain.notice("warning", str(error), "Showing a sample as B.")
        b = session.open_link(link := fallback)
    with st.container(horizontal=True, vertical_alignment="center"):
        plain.facts([("A", a.spec.name), ("B", b.spec.name)])
        with st.popover("Choose B", icon=":material/folder_open:", key="choosing_other"):
            chosen = picker.pick("other", "Compare with", link)
        if st.button("Swap", icon=":material/swap_vert:"):
            chosen = session.link()
            session.use(link)
    if chosen:
        st.session_state.other = chosen
        st.rerun()
    components.address("other", other=link)
    return b


def _changes(a: Loaded, b: Loaded) -> tuple[list[Change], list[str | None]]:
    """With a text for each that shows it."""
    return waiting.result(a.job(f"changes to {b.key}", tasks.compare_files, b.spec))


def headline(a: Loaded, b: Loaded) -> None:
    changes, _ = _changes(a, b)
    plain.notice("warning" if changes else "good", "", verdict(changes))


def _both(a: Loaded, b: Loaded) -> tuple[Tokenizer, Tokenizer]:
    if a.tokenizer is None or b.tokenizer is None:
        raise InputError(
            f"{'B' if a.tokenizer else 'A'} cannot run, so only the files can be compared. {a.refusal or b.refusal}"
        )
    return a.tokenizer, b.tokenizer


def on_text(a: Loaded, b: Loaded) -> None:
    both = _both(a, b)
    view = session.view()
    if st.session_state.get("compared_view") != view or "compared_text" not in st.session_state:
        st.session_state.update(compared_text=view.text, compared_view=view)

    def keep_text() -> None:
        session.set_view(View(st.session_state.compared_text, view.input))
        st.session_state.compared_view = session.view()

    st.text_area(
        "Text" if view.input == "text" else f"Input, as {view.input}",
        key="compared_text",
        on_change=keep_text,
        height=68,
    )
    content = view.content(both[0])
    columns = aligned(*both, content)
    in_a = counted(sum(len(column["a"]) for column in columns), "token")
    in_b = counted(sum(len(column["b"]) for column in columns), "token")
    same_ids = all([chip["id"] for chip in column["a"]] == [chip["id"] for chip in column["b"]] for column in columns)
    if all(column["same"] for column in columns):
        outcome = "They cut this text alike, " + ("with the same ids." if same_ids else "but most ids differ.")
    else:
        outcome = "A box marks where they differ: choose it to see why."
    window = f" Only the first {CHARACTERS_SHOWN:,} characters are shown." if len(content) > CHARACTERS_SHOWN else ""
    plain.text(outcome + window, f"A, above: {in_a}. B, below: {in_b}.")
    components.figure("aligned", {"columns": columns})


def in_files(a: Loaded, b: Loaded) -> None:
    changes, examples = _changes(a, b)
    if not changes:
        st.write("Nothing that affects a token differs.")
        return
    both = (a.tokenizer, b.tokenizer) if a.tokenizer and b.tokenizer else None
    for at, (change, example) in enumerate(zip(changes, examples, strict=True)):
        with st.container(border=True, gap="xsmall"):
            plain.text(change.message)
            plain.text("At " + _places(change.where), small=True)
            if both and example and len(changes) <= 4:
                components.figure(f"change_{at}", {"columns": aligned(*both, example[:120])})
    table = pd.DataFrame(
        {"kind": c.kind, "message": c.message, "count": c.count, "where": _places(c.where), "example": example}
        for c, example in zip(changes, examples, strict=True)
    )
    inputs.csv_download("Download as CSV", table, "changes.csv", "changes_csv")


def _places(where: Sequence[str | int]) -> str:
    return first_few([f"line {place}" if isinstance(place, int) else place for place in where], 3, ", ")


def on_corpus(a: Loaded, b: Loaded) -> None:
    both = _both(a, b)
    if not (text := inputs.corpus_picker()):
        return
    comparing = workers.task(tasks.compare_lines, a.spec, b.spec, text)
    result, _ = waiting.result(a.on_corpus(f"compared with {b.key}", text, comparing))
    with st.container(horizontal=True):
        st.metric("Tokens with A", f"{result.tokens[0]:,}")
        st.metric("Tokens with B", f"{result.tokens[1]:,}")
        st.metric("Lines cut differently", f"{result.other_cuts / max(result.lines, 1):.1%}")
    plain.text(describe_corpus(result), small=True)
    if result.shortest:
        st.write("**The shortest lines that differ**, A above B")
    for at, line in enumerate(result.shortest):
        components.figure(f"line_{at}", {"columns": aligned(*both, line)})
