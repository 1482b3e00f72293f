"""Text going in and tables coming out, the same way on every page."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from tokenizer import limits, samples
from tokenizer.app.server import store
from tokenizer.app.widgets import plain, uploads
from tokenizer.errors import InputError, counted
from tokenizer.formats.sources.files import read_text
from tokenizer.showing import spreadsheet_text

CORPUS_GONE = "The server no longer holds that corpus: it was restarted, or needed the memory. Upload it again."


def corpus_picker() -> str | None:
    """The bundled, pasted or uploaded text, which is the same on every page. None until there is some."""
    way = st.segmented_control(
        "Corpus",
        ["Bundled", "Paste", "Upload"],
        default="Bundled",
        required=True,
        key="corpus_way",
        persist_state="session",
    )
    with plain.errors_shown():
        if way == "Bundled":
            st.caption("The project's own English prose and code. The sample tokenizers were trained on it.")
            return samples.corpus()
        if way == "Upload":
            return _uploaded_corpus()
        pasted = st.text_area(
            "Text", key="corpus_text", persist_state="session", placeholder="Paste text, then press Ctrl+Enter"
        )
        limits.CORPUS_BYTES.check(len(pasted))
        return pasted or None
    return None


def _uploaded_corpus() -> str | None:
    with plain.errors_shown():
        for file in uploads.take("A text file", "corpus_file", limits.CORPUS_BYTES, labelled=False):
            st.session_state.corpus_held = file.name, store.hold_text(read_text(file))
    if "corpus_held" not in st.session_state:
        return None
    name, key = st.session_state.corpus_held
    if (text := store.texts.get(key)) is None:
        raise InputError(CORPUS_GONE)
    plain.text(f"{name}, {counted(len(text), 'character')}.", "The corpus is", small=True)
    return text


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    safe = frame.astype(object).map(lambda cell: spreadsheet_text(cell) if isinstance(cell, str) else cell)
    return safe.to_csv(index=False).encode("utf-8-sig", "backslashreplace")


def csv_download(label: str, frame: pd.DataFrame | Callable[[], pd.DataFrame], file_name: str, key: str) -> None:
    """Give a function for a table that takes time to make: it runs only on a click."""
    st.download_button(
        label,
        lambda: csv_bytes(frame if isinstance(frame, pd.DataFrame) else frame()),
        file_name,
        "text/csv",
        key=key,
        icon=":material/download:",
        on_click="ignore",
    )
