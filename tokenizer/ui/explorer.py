"""The Explore component and its conversation with the server."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import streamlit as st

from tokenizer.analysis.examples import examples
from tokenizer.ui import components, courtesy, session, sharing, store
from tokenizer.views.explore import View, explore


@st.fragment
def explorer(link: str | None = None, key: str = "explorer", opening: Mapping[str, Any] | None = None) -> None:
    """Typing reruns only this. With a `link`, it is a view of its own, kept under `key` and not the visitor's."""
    expected = session.link()
    loaded = session.open_link(link) if link else session.loaded()
    if loaded.tokenizer is None or session.link() != expected:
        st.rerun()  # the file has left the cache, and the whole page must say so
    slot = f"{key}_view" if link else "view"
    view: View = st.session_state[slot]
    result = explore(loaded.tokenizer, view)
    offered = loaded.memo("examples", lambda: examples(loaded.spec))

    def take_view() -> None:
        courtesy.someone_typed()
        if isinstance(typed := st.session_state[key].get("view"), dict):
            st.session_state[slot] = View.checked(typed)

    event = components.explore(
        key=key,
        data={
            "tokenizer": loaded.key,
            "visit": st.session_state.visit,
            "signature": store.digest(loaded.key, repr(view)),
            "mergeCount": loaded.tokenizer.merge_count,
            "examples": [] if link else [*offered, *session.earlier_texts()],
            "view": asdict(view),
            "opening": opening or {},
            "presenting": session.presenting(),
            "keepsAddress": not link,
            "result": json.dumps(result, separators=(",", ":")),  # as text, which Streamlit does not search and sort
        },
        on_view_change=take_view,
        on_action_change=lambda: None,
    )
    if not isinstance(action := event.action, dict):
        return
    if action.get("action") == "card":
        st.switch_page("pages/vocabulary.py", query_params={"token": str(action.get("id"))})
    address = {
        "text": view.text,
        "merges": view.merges,
        "focus": view.focus or None,
        "input": None if view.input == "text" else view.input,
        "tokenizer": link or session.link(),  # last, so that a link never ends in the text's full stop
    }
    saved = {"title": loaded.spec.name, "strip": result.get("strip"), "walkthrough": result.get("walkthrough")}
    sharing.on_action(action, address, lambda: saved, page="" if link else None)
