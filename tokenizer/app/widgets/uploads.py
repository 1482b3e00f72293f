"""An uploader that hands its files over once, and keeps none of them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import streamlit as st

from tokenizer import limits
from tokenizer.app import streamlit_compat
from tokenizer.formats.sources.files import File


@dataclass
class _Inbox:
    turn: int = 0  # a new one puts an empty uploader in the place of the used one
    files: Sequence[File] = ()


@contextmanager
def take(label: str, key: str, limit: limits.Limit, several: bool = False) -> Iterator[Sequence[File]]:
    """The files that have arrived. Do not call `st.rerun` inside the block.

    Streamlit may end a run at any of its calls, even in a callback, so the files come again until the block is done.
    """
    inbox: _Inbox = st.session_state.setdefault(f"{key}_inbox", _Inbox())
    if arrived := streamlit_compat.taken_out(st.session_state.get(f"{key}_{inbox.turn}")):
        inbox.turn, inbox.files = inbox.turn + 1, arrived
    st.file_uploader(
        label, accept_multiple_files=several, key=f"{key}_{inbox.turn}", max_upload_size=limit.most // limits.MB
    )
    try:
        yield inbox.files
    except Exception:  # what ends a run is not an Exception
        inbox.files = ()
        raise
    inbox.files = ()
