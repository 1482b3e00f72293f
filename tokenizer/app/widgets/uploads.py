"""An uploader that hands its files over once, and keeps none of them."""

import streamlit as st

from tokenizer import limits
from tokenizer.app import streamlit_compat
from tokenizer.formats.sources.files import File


def take(label: str, key: str, limit: limits.Limit, several: bool = False) -> list[File]:
    """The files, on the one run after they arrive. An empty uploader then takes the place of the used one."""
    turn = st.session_state.setdefault(f"{key}_turn", 0)
    widget = f"{key}_{turn}"

    def on_arrival() -> None:
        files = streamlit_compat.taken_out(st.session_state[widget])
        st.session_state.update({f"{key}_arrived": files, f"{key}_turn": turn + 1})

    st.file_uploader(
        label,
        accept_multiple_files=several,
        key=widget,
        on_change=on_arrival,
        max_upload_size=limit.most // limits.MB,
    )
    arrived: list[File] = st.session_state.pop(f"{key}_arrived", [])
    return arrived
