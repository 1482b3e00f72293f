"""How a page is arranged."""

from collections.abc import Callable

import streamlit as st

from tokenizer.app.server.store import Loaded
from tokenizer.app.widgets import plain
from tokenizer.engine.tokenizer import Tokenizer


def runnable(loaded: Loaded) -> Tokenizer | None:
    """The tokenizer, or a message that says why there is none."""
    if loaded.tokenizer is None:
        plain.notice("error", loaded.refusal, "This tokenizer cannot run.")
        st.page_link("pages/diagnose.py", label="See every fault, and repair it", icon=":material/stethoscope:")
    return loaded.tokenizer


def tabs(key: str, bodies: dict[str, Callable[[], None]]) -> None:
    """Tabs of which only the open one is worked out. The address names it."""
    for tab, body in zip(
        st.tabs(list(bodies), key=key, bind="query-params", on_change="rerun"), bodies.values(), strict=True
    ):
        if tab.open:
            with tab, plain.errors_shown():
                body()
