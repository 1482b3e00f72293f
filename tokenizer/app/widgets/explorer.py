"""The Explore component and its conversation with the server."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import streamlit as st

from tokenizer.app.server.cache import digest
from tokenizer.app.state import session
from tokenizer.app.widgets import components, sharing
from tokenizer.views.explore import ExploreData, View, explore
from tokenizer.vocabulary.examples import examples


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
        if isinstance(typed := st.session_state[key].get("view"), dict):
            st.session_state[slot] = View.checked(typed)

    data: ExploreData = {
        "tokenizer": loaded.key,
        "visit": st.session_state.visit,
        "signature": digest(loaded.key, repr(view)),
        "mergeCount": loaded.tokenizer.merge_count,
        "examples": [] if link else [*offered, *session.earlier_texts()],
        "view": asdict(view),
        "opening": opening or {},
        "presenting": session.presenting(),
        "compact": bool(link),
        "result": result,
    }
    if not isinstance(action := components.explore(key, data, take_view), dict):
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
