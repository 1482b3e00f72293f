"""A link and QR code for the page's view, and what a stepper's own buttons ask for."""

import io
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import urljoin, urlsplit

import segno
import streamlit as st

from tokenizer.app.state import address, session
from tokenizer.app.state.page_views import PAGE_VIEWS
from tokenizer.app.widgets import plain
from tokenizer.web.offline import offline_page

_LONGEST_QR_CODE = 1_200  # denser ones do not scan from a projector
_HELD = (
    "The link names a file or a long text that the server holds in memory. It works until the server restarts or "
    "needs the room, and anyone who has it can see that content."
)
_SERVING_A_CLASS = 'For a class, start the app with: make run ARGS="--host 0.0.0.0"'
_OPENED_LOCALLY = "For a class, open the app at this computer’s network address, and share from there."


class Offline(NamedTuple):
    file_name: str
    data: Callable[[], Mapping[str, Any]]


def on_action(action: object) -> None:
    match action:
        case {"action": "present"}:
            session.change(type(session.page_view()), present=not session.presenting())
            st.rerun()
        case {"action": "share"}:
            open_dialog()


def open_dialog() -> None:
    """It is open by the session's word, so that no rerun closes it. Leaving the page or going Back does."""
    st.session_state.sharing = session.visit().page, session.visit().arrival["id"]


def dialog(offline: Offline | None = None) -> None:
    if st.session_state.get("sharing") == (session.visit().page, session.visit().arrival["id"]):
        _dialog(offline)
    else:
        _close()


def _close() -> None:
    st.session_state.sharing = None


def _link() -> str:
    view = replace(session.page_view(), tokenizer=session.link())
    here = urlsplit(st.context.url or "")._replace(query="", fragment="").geturl()
    root = urljoin(here, ".") if here.rpartition("/")[2] in PAGE_VIEWS else f"{here}/"
    return f"{root}{session.visit().page}?{address.to_query(view, view.not_shared)}".removesuffix("?")


@st.dialog("Share this view", on_dismiss=_close)
def _dialog(offline: Offline | None) -> None:
    link = _link()
    if session.is_private():
        plain.notice("warning", _SERVING_A_CLASS, "Only this computer can open the link.")
    elif urlsplit(link).hostname in session.THIS_MACHINE:
        plain.notice("warning", _OPENED_LOCALLY, "Only this computer can open the link.")
    if len(link) <= _LONGEST_QR_CODE:
        picture = io.BytesIO()
        segno.make_qr(link, error="l").save(picture, kind="png", scale=10)
        st.image(picture.getvalue(), width=340, alt="QR code of the link")
    st.code(link, language=None, wrap_lines=True)
    if "=file:" in link or "_file=" in link:
        st.caption(_HELD)
    if offline:
        st.download_button(
            "Stepper as an offline HTML file",
            lambda: offline_page(offline.data()),
            f"{offline.file_name}.html",
            "text/html",
            on_click="ignore",
            icon=":material/download:",
        )
