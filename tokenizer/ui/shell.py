"""What every page has around it."""

from collections.abc import Callable
from contextvars import ContextVar

import streamlit as st

from tokenizer.engine.tokenizer import Tokenizer
from tokenizer.ui import components, plain, session, sidebar
from tokenizer.ui.store import Loaded

_PAGES = {
    "explore": "Explore",
    "vocabulary": "Vocabulary",
    "stats": "Statistics",
    "diagnose": "Diagnose",
    "compare": "Compare",
    "train": "Train",
    "tour": "Tour",
}
_STYLES = """
[data-testid=stMainBlockContainer] { padding: 3.6rem 2rem 2rem; }
@media (max-width: 640px) { [data-testid=stMainBlockContainer] { padding-inline: 1rem; } }
[class*=st-key-unseen], div:has(> [class*=st-key-unseen_binding]) { display: none; }
[data-testid=stExpandSidebarButton] { width: auto; white-space: nowrap; }
[data-testid=stExpandSidebarButton]::after { content: "Tokenizer"; padding-inline: .3rem; }
@media (max-width: 767px) { [data-testid=stExpandSidebarButton]::after { content: "Pages and tokenizer"; } }
[data-testid=stSidebarHeader] { height: 2.2rem; margin-bottom: 0; }
[data-testid=stSidebar] :is(.stButtonGroup, .stButton) button { padding-inline: .5rem; }
"""
_PRESENTING = """
[data-testid=stSidebar], [data-testid=stHeader], [role=tablist],
[class*=st-key-clutter], div:has(> [class*=st-key-clutter]) { display: none !important; }
.st-key-tour_sentences { font-size: 1.3rem; }
[data-testid=stMain] [data-testid=stVerticalBlock] { gap: .3rem; }
[data-testid=stMainBlockContainer] { padding-top: .4rem; padding-bottom: 0; }
"""
_PRESENTABLE = ("Explore", "Train", "Tour")
_current: ContextVar[Loaded | None] = ContextVar("current", default=None)


def main() -> None:
    st.set_page_config(page_title="Tokenizer Explorer", page_icon="🧩", layout="wide")
    page = st.navigation(
        [st.Page(f"pages/{stem}.py", title=title, default=stem == "explore") for stem, title in _PAGES.items()],
        position="top",
    )
    session.start()
    st.session_state.presenting &= page.title in _PRESENTABLE
    st.html(f"<style>{_STYLES}{plain.STYLES}{_PRESENTING * session.presenting()}</style>")
    # Always one element, so that the page's own do not move when a message comes or goes.
    with st.container():
        with st.container(key="unseen_binding"):
            session.keep_in_address(page.url_path)
            components.shell()
        with plain.progress_bar() as progress:
            loaded = session.loaded(progress)
        if lost := st.session_state.get("lost"):
            plain.notice("warning", lost, "Showing another tokenizer.")
    with st.sidebar:
        sidebar.draw(loaded)
    outer = _current.set(loaded)
    try:
        page.run()
    finally:
        _current.reset(outer)


def page() -> Loaded:
    """Call this first in every page. On a fresh server, Streamlit runs a linked page without `app.py`."""
    if (loaded := _current.get()) is None:
        main()
        st.stop()
    return loaded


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
