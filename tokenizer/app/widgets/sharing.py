"""A link and QR code for the current view, and the stepper as a file."""

import io
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlencode, urljoin, urlsplit

import segno
import streamlit as st

from tokenizer.app.state import session
from tokenizer.web.offline import offline_page

_LONGEST_LINK = 8_000  # what proxies commonly let through
_LONGEST_QR_CODE = 1_200  # denser ones do not scan from a projector


def on_action(
    action: Mapping[str, Any],
    address: Mapping[str, object],
    offline: Callable[[], dict[str, Any]],
    page: str | None = None,
) -> None:
    """Handle a stepper's Present and Share buttons. The link is to `page` if given, else to this one."""
    place = {key: action.get(key) for key in ("step", "word", "predict")}
    if action.get("action") == "present":
        st.session_state.presenting = not st.session_state.presenting
        st.rerun()
    if action.get("action") == "share":
        numbers = {
            key: int(value) for key, value in place.items() if isinstance(value, int) and (value or key == "word")
        }
        here = urlsplit(st.context.url or "")._replace(query="", fragment="").geturl()
        _dialog(
            here if page is None else urljoin(here, f"./{page}"),
            {**address, **numbers},
            lambda: offline_page({**offline(), "opening": place}),
        )


@st.dialog("Share this view")
def _dialog(page: str, address: Mapping[str, object], saved_page: Callable[[], str]) -> None:
    link = (
        page
        + "?"
        + urlencode({key: value for key, value in address.items() if value is not None}, errors="replace", safe=":/")
    )
    if len(link) > _LONGEST_LINK:
        st.warning("This text is too long for a link. Shorten it, or share the file below.")
    else:
        if len(link) <= _LONGEST_QR_CODE:
            picture = io.BytesIO()
            segno.make_qr(link, error="l").save(picture, kind="png", scale=10)
            st.image(picture.getvalue(), width=340, alt="QR code of the link")
        st.code(link, language=None, wrap_lines=True)
        if "file:" in link:
            st.caption("The link works for as long as the server holds the file. Anyone who has it can see the file.")
        if session.is_private():
            st.caption("Only this computer can open the link. For a class, start the server with `--host 0.0.0.0`.")
    st.download_button(
        "Stepper as an offline HTML file",
        saved_page,
        "stepper.html",
        "text/html",
        on_click="ignore",
        icon=":material/download:",
    )
