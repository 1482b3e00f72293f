"""Tables as CSV files that are safe in a spreadsheet."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from tokenizer.showing import spreadsheet_text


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
