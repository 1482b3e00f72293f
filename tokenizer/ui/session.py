"""What one visitor has loaded and typed. The session holds only a link to its tokenizer, never the tokenizer.

A link is "sample:english", "hub:openai-community/gpt2" or "file:" and a digest.
"""

import uuid
from dataclasses import replace
from typing import Any

import streamlit as st

from tokenizer import samples
from tokenizer.analysis.examples import Example
from tokenizer.errors import LoadError
from tokenizer.formats import hub
from tokenizer.formats.files import File
from tokenizer.progress import Progress, silent
from tokenizer.ui import components, served, store
from tokenizer.ui.store import Cache, Loaded
from tokenizer.views.explore import View

_SAMPLE = "sample:english"
_GONE = (
    "The server no longer holds that tokenizer file: it was restarted, or needed the memory. "
    "Upload the file again. Your text is still here."
)
_key_of_link: Cache[str] = Cache(1_000)


def open_link(link: str, progress: Progress = silent) -> Loaded:
    kind, _, name = link.partition(":")
    if kind == "file":
        return _held_file(name)
    while True:  # a whole class may ask at once, and only the first of them downloads
        if loaded := store.tokenizers.get(_key_of_link.get_or_compute(link, lambda: _fetch(kind, name, progress).key)):
            return loaded
        _key_of_link.forget(link)


def _held_file(key: str) -> Loaded:
    if (loaded := store.tokenizers.get(key) or served.tokenizer()) and loaded.key == key:
        return loaded
    raise LoadError(_GONE)


def _fetch(kind: str, name: str, progress: Progress) -> Loaded:
    if kind == "sample" and name in samples.TOKENIZERS:
        path = samples.tokenizer_path(name)
        return store.open_files([File(path.name, path.read_bytes())], f"Sample: {samples.TOKENIZERS[name]}")
    if kind != "hub":
        raise LoadError("This link names no tokenizer that we know. Choose one in the sidebar.")
    files = hub.fetch(name, progress, anonymous=not served.is_private())
    progress(0.9, "Reading the files")
    return store.open_files(files, name)


def link_of(loaded: Loaded) -> str:
    return f"file:{loaded.key}"


def default_link() -> str:
    return link_of(at_start) if (at_start := served.tokenizer()) else _SAMPLE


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


def keep_in_address(page: str) -> None:
    """So that a reload of any page keeps the tokenizer and the text. Explore keeps its text there itself.

    The link also goes through a hidden widget, as only a widget's parameter survives a page switch unbroken.

    Its value is never read back: a slow browser may still report the tokenizer before.
    """
    st.session_state.tokenizer = named = "" if link() == default_link() else link()
    st.text_input("Tokenizer link", key="tokenizer", bind="query-params")
    text = {
        "text": None if view().text == View().text else view().text,
        "input": None if view().input == "text" else view().input,
    }
    components.address(f"of_{page}", tokenizer=named or None, **(text if page else {}))


def link() -> str:
    return str(st.session_state.link)


def loaded(progress: Progress = silent) -> Loaded:
    """The visitor's tokenizer. If it is gone, the default one, with a message."""
    try:
        return open_link(link(), progress)
    except LoadError as error:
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
