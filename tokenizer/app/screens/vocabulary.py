"""The three tabs of the Vocabulary page."""

from collections.abc import Callable
from typing import cast

import pandas as pd
import streamlit as st

from tokenizer.app.screens.token_card import choose, token_card
from tokenizer.app.server import tables
from tokenizer.app.server.store import Loaded
from tokenizer.app.state import session
from tokenizer.app.widgets import components, plain, waiting
from tokenizer.app.widgets.token_list import token_list
from tokenizer.errors import counted
from tokenizer.showing import visible
from tokenizer.statistics.selecting import Bounds, Filters, Mode, filtered, search
from tokenizer.statistics.tables import among, merge_table
from tokenizer.views.strip import strip
from tokenizer.vocabulary.why import why_not_one_token

_HINTS = {"Text": "Search: a space counts", "Regex": "Search: ^ [A-Z]\\w+ing$", "Id": "Search: 13, 100-120"}
_LONGEST_QUERY = 1_000
_VISIBLE_ROWS = 12
_TYPING_PAUSE = "50ms"


def tokens_tab(loaded: Loaded) -> None:
    # Long work is awaited outside the fragment, because a click inside one could not interrupt the wait.
    if st.session_state.get(only_unreachable := f"unreachable_{loaded.key}"):
        with plain.errors_shown():
            waiting.result(tables.unreachable(loaded))
        st.session_state[only_unreachable] = tables.unreachable(loaded).finished() is not None
    _beside_card(loaded, _tokens)


def merges_tab(loaded: Loaded) -> None:
    if len(tables.merges(loaded)):
        _merge_rows(loaded)
        _beside_card(loaded, _merges)
    elif (kind := loaded.spec.model.kind) == "BPE":
        plain.notice("note", "This file has no merges.")
    else:
        plain.notice("note", f"A {kind} tokenizer has no merges: it picks whole tokens from its vocabulary.")


def _beside_card(loaded: Loaded, table: Callable[[Loaded], None]) -> None:
    left, right = st.columns(2)
    with left:
        _searchable(table)
    with right:
        token_card(loaded)


@st.fragment
def _searchable(table: Callable[[Loaded], None]) -> None:
    """Typing reruns only this. Choosing a token reruns the page, for the card."""
    with plain.errors_shown():
        table(session.loaded())
    if (id_ := st.session_state.pop("row_chosen", None)) is not None:
        choose(id_)
        st.rerun()


def _tokens(loaded: Loaded) -> None:
    tokens = tables.tokens(loaded)
    with st.container(horizontal=True, vertical_alignment="center"):
        query, mode = _search_box("tokens")
        with st.popover("Filter", icon=":material/filter_list:"):
            narrowed = _narrowed(loaded, tokens)
    found = search(narrowed, query, mode, tables.conventions(loaded))
    note = ", with a filter on" if len(narrowed) < len(tokens) else ""
    plain.text(
        f"{len(found):,} of {counted(len(tokens), 'token')}{note}. {_as_stored(loaded, query, mode)}", small=True
    )
    _results(loaded, found, "tokens")
    st.caption(
        "␣ is a space, ↵ a line break, ‹E2› a byte that is no visible character. "
        "“As stored” is how a tokenizer.json writes the token."
        + (" Rank is its place in the merge order, from 0." if len(tables.merges(loaded)) else "")
    )


def _merge_rows(loaded: Loaded) -> pd.DataFrame:
    merges = tables.merges(loaded)
    makings = {} if merges.is_listed else waiting.result(tables.makings(loaded))
    return loaded.memo("merge table", lambda: merge_table(loaded.spec, merges, makings))


def _merges(loaded: Loaded) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        query, mode = _search_box("merges")
        with st.popover("Filter", icon=":material/filter_list:"):
            ranks = _bounds("Rank", "merges_rank")
    merges, rows = tables.merges(loaded), _merge_rows(loaded)
    found = search(filtered(rows, Filters(rank=ranks)), query, mode, tables.conventions(loaded))
    plain.text(f"{len(found):,} of {counted(len(rows), 'merge')}. The search looks at what a merge gives.", small=True)
    _results(loaded, found, "merges")
    st.caption("A merge joins two neighbouring tokens. Its rank is its place in the order, and the lowest goes first.")
    if not merges.is_listed:
        unbuilt = len(merges) - len(rows)
        st.caption(
            "This file ranks tokens and lists no merges. Each row is the last merge on a token's own symbols."
            + (f" There is no row for {counted(unbuilt, 'token')} that merging never builds." if unbuilt else "")
        )
    if lacking := int(rows["id"].isna().sum()):
        plain.notice("warning", f"The vocabulary lacks the result of {counted(lacking, 'merge')}, so no id is shown.")


def why_tab(loaded: Loaded) -> None:
    text = st.text_input(
        "A word or any other string. A space before it counts.",
        key="why",
        placeholder="strawberry",
        max_chars=_LONGEST_QUERY,
        live=_TYPING_PAUSE,
        persist_state="session",
    )
    if not text:
        st.caption(
            "There are three usual reasons: the split pattern cuts the text before merging starts, "
            "the vocabulary has no such entry, or an earlier merge takes its letters first."
        )
        return
    answer = why_not_one_token(text, loaded.spec, tables.reach(loaded), loaded.tokenizer)
    if tokenizer := loaded.tokenizer:
        trace = tokenizer.trace(text, add_special_tokens=False)
        chips = strip(tokenizer, trace, 0, _LONGEST_QUERY)
        components.figure("why_tokens", {"rows": [{"label": "", "tokens": chips, "remark": ""}]})
    plain.notice("good" if answer.cause == "one token" else "note", answer.sentence)
    for remark in answer.remarks:
        plain.text(remark)


def _search_box(key: str) -> tuple[str, Mode]:
    mode = cast(Mode, st.session_state.get(f"{key}_mode") or "Text")
    query = st.text_input(
        f"Search the {key}",
        key=f"{key}_query",
        placeholder=_HINTS[mode],
        label_visibility="collapsed",
        live=_TYPING_PAUSE,
        persist_state="session",
    )
    st.segmented_control(
        "Search by",
        list(_HINTS),
        default="Text",
        required=True,
        key=f"{key}_mode",
        label_visibility="collapsed",
        persist_state="session",
    )
    return (query or "")[:_LONGEST_QUERY], mode


def _narrowed(loaded: Loaded, tokens: pd.DataFrame) -> pd.DataFrame:
    def present(column: str) -> list[str]:
        counts = tokens[column].value_counts()
        return list(counts.index[counts > 0])

    filters = Filters(
        st.multiselect("Kind", present("kind"), key=f"kinds_{loaded.key}", placeholder="Any"),
        st.multiselect("Script", present("script"), key=f"scripts_{loaded.key}", placeholder="Any"),
        _bounds("Bytes", "tokens_bytes"),
        _bounds("Rank", "tokens_rank") if len(tables.merges(loaded)) else (None, None),
    )
    if st.checkbox("Only tokens that no text can reach", key=f"unreachable_{loaded.key}"):
        if (unreachable := tables.unreachable(loaded).finished()) is None:
            st.rerun()
        tokens = among(tokens, unreachable)
    return filtered(tokens, filters)


def _bounds(name: str, key: str) -> Bounds:
    least, most = (
        column.number_input(f"{name} {end}", min_value=0, value=None, step=1, key=f"{key}_{end}")
        for column, end in zip(st.columns(2), ("from", "to"), strict=True)
    )
    return least, most


def _as_stored(loaded: Loaded, query: str, mode: Mode) -> str:
    conventions = tables.conventions(loaded)
    if mode != "Text" or query in loaded.spec.model.ids or conventions.end_marker:
        return ""
    stored = conventions.stored(query.encode(errors="replace").decode())
    return f"Your text is stored as {visible(stored[:60])}" if stored != query else ""


def _results(loaded: Loaded, found: pd.DataFrame, key: str) -> None:
    if len(found):
        token_list(
            found,
            tables.conventions(loaded),
            f"{key}_list",
            lambda id_: st.session_state.update(row_chosen=id_),
            _VISIBLE_ROWS,
        )
    else:
        plain.notice("note", "Nothing matches. Case and spaces count; try fewer letters, or clear the filter.")
