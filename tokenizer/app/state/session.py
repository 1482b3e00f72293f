"""What one visitor has loaded and typed. The session holds only a link to its tokenizer, never the tokenizer."""

import uuid
from dataclasses import replace
from typing import Any

import streamlit as st

from tokenizer.app.server import links
from tokenizer.app.server.links import default_link
from tokenizer.app.server.store import Loaded
from tokenizer.errors import InputError
from tokenizer.progress import Progress, silent
from tokenizer.views.explore import View
from tokenizer.vocabulary.examples import Example


def is_private() -> bool:
    """Whether only this machine can reach the server."""
    return st.get_option("server.address") in ("127.0.0.1", "localhost", "::1")


def open_link(link: str, progress: Progress = silent) -> Loaded:
    return links.open_link(link, progress, may_log_in=is_private())


def start() -> None:
    """On a visitor's first run, take the view from the address."""
    if "link" not in st.session_state:
        address = st.query_params.to_dict()
        st.session_state.update(
            link=address.get("tokenizer") or default_link(),
            view=View.checked(address),
            presenting=address.get("present") == "1",
            address=address,
            visit=uuid.uuid4().hex,
        )


def link() -> str:
    return str(st.session_state.link)


def loaded(progress: Progress = silent) -> Loaded:
    """The visitor's tokenizer. If it is gone, the default one, with a message."""
    try:
        return open_link(link(), progress)
    except InputError as error:
        st.session_state.update(link=default_link(), lost=str(error))
        return open_link(link())


def use(new_link: str) -> None:
    st.session_state.link = new_link
    st.session_state.pop("lost", None)
    set_view(replace(view(), merges=None, start=0, focus=0))


def view() -> View:
    current: View = st.session_state.view
    return current


def set_view(new: View) -> None:
    st.session_state.view = new


def explore(text: str) -> None:
    """Open a text on the Explore page. What the visitor had typed stays one click away."""
    current = view()
    if current.text not in (View().text, st.session_state.get("offered_text")):
        st.session_state.own_text = Example("Your earlier text", current.text, current.input)
    st.session_state.offered_text = text
    set_view(View(text=text))
    st.switch_page("pages/explore.py")


def earlier_texts() -> list[Example]:
    return [st.session_state.own_text] if "own_text" in st.session_state else []


def presenting() -> bool:
    return bool(st.session_state.presenting)


def from_address(key: str) -> str | None:
    """A parameter of the address that the visitor arrived by. It is given out once."""
    value: str | None = st.session_state.address.pop(key, None)
    return value


def opening() -> dict[str, Any]:
    """Where the address says that a stepper should start."""
    numbers = {key: value for key in ("step", "word") if (value := from_address(key)) and value.isdecimal()}
    return {key: int(value[:9]) for key, value in numbers.items()} | {"predict": from_address("predict") == "1"}
