"""Take uploaded files out of Streamlit, which would keep each until the visitor leaves, beyond our bounds on memory."""

from typing import cast

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from tokenizer import limits
from tokenizer.formats.files import File


def take(label: str, key: str, limit: limits.Limit, several: bool = False, labelled: bool = True) -> list[File]:
    """The files, on the one run after they arrive. An empty uploader then takes the place of the used one."""
    turn = st.session_state.setdefault(f"{key}_turn", 0)
    widget = f"{key}_{turn}"

    def on_arrival() -> None:
        value = st.session_state[widget]
        uploads = [upload for upload in (value if several else [value]) if isinstance(upload, UploadedFile)]
        st.session_state.update({f"{key}_arrived": list(map(_released, uploads)), f"{key}_turn": turn + 1})

    st.file_uploader(
        label,
        accept_multiple_files=several,
        key=widget,
        on_change=on_arrival,
        max_upload_size=limit.most // limits.MB,
        label_visibility="visible" if labelled else "collapsed",
    )
    arrived: list[File] = st.session_state.pop(f"{key}_arrived", [])
    return arrived


def _released(upload: UploadedFile) -> File:
    if context := get_script_run_ctx():
        cast(MemoryUploadedFileManager, context.uploaded_file_mgr).remove_file(context.session_id, upload.file_id)
    return File(upload.name, upload.getvalue())
