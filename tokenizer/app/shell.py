"""What every page has around it."""

from contextvars import ContextVar

import streamlit as st

from tokenizer.app import streamlit_compat
from tokenizer.app.server.links import default_link
from tokenizer.app.server.store import Loaded
from tokenizer.app.state import session
from tokenizer.app.widgets import components, plain, sidebar, waiting
from tokenizer.views.explore import View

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
$page { padding: 3.6rem 2rem 2rem; }
@media (max-width: 640px) { $page { padding-inline: 1rem; } }
[class*=st-key-unseen], div:has(> [class*=st-key-unseen_binding]) { display: none; }
$sidebar_opener { width: auto; white-space: nowrap; }
$sidebar_opener::after { content: "Tokenizer"; padding-inline: .3rem; }
@media (max-width: 767px) { $sidebar_opener::after { content: "Pages and tokenizer"; } }
$sidebar_header { height: 2.2rem; margin-bottom: 0; }
$sidebar_buttons { padding-inline: .5rem; }
"""
_PRESENTING = """
$sidebar, $header, [role=tablist], [class*=st-key-clutter], div:has(> [class*=st-key-clutter]) {
  display: none !important;
}
.st-key-tour_sentences { font-size: 1.3rem; }
$main $block { gap: .3rem; }
$page { padding-top: .4rem; padding-bottom: 0; }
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
    presenting = _PRESENTING if session.presenting() else ""
    st.html(streamlit_compat.style(_STYLES + plain.STYLES + presenting))
    # Always one element, so that the page's own do not move when a message comes or goes.
    with st.container():
        with st.container(key="unseen_binding"):
            _keep_in_address(page.url_path)
            components.shell()
        with waiting.progress_bar("link", on_cancel=lambda: session.use(default_link())) as progress:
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


def _keep_in_address(page: str) -> None:
    """So that a reload of any page keeps the tokenizer and the text. Explore keeps its text there itself.

    The link also goes through a hidden widget, as only a widget's parameter survives a page switch unbroken.

    Its value is never read back: a slow browser may still report the tokenizer before.
    """
    link, view = session.link(), session.view()
    st.session_state.tokenizer = named = "" if link == default_link() else link
    st.text_input("Tokenizer link", key="tokenizer", bind="query-params")
    text = {
        "text": None if view.text == View().text else view.text,
        "input": None if view.input == "text" else view.input,
    }
    components.address(f"of_{page}", tokenizer=named or None, **(text if page else {}))
