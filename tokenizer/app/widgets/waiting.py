"""Wait for long work, with a progress bar and a way to cancel it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import streamlit as st

from tokenizer.app.server.jobs import Job
from tokenizer.errors import InputError
from tokenizer.progress import Progress

Value = TypeVar("Value")


def result(job: Job[Value]) -> Value:
    """For work that a page needs. Once it is cancelled, this raises InputError until the visitor starts it again."""
    cancelled = st.session_state.setdefault("cancelled", set())
    if job.key in cancelled and job.finished() is None:
        st.button("Start again", key=f"again_{job.key}", on_click=cancelled.discard, args=[job.key])
        raise InputError("You cancelled this work.")
    with progress_bar(str(job.key), on_cancel=lambda: cancelled.add(job.key)) as progress:
        return job.wait(progress)


@contextmanager
def progress_bar(key: str, on_cancel: Callable[[], Any] = lambda: None) -> Iterator[Progress]:
    """It shows nothing until it is first called. A click on Cancel interrupts the wait, as any click does."""
    place = st.empty()
    bar = None

    def show(done: float, doing: str) -> None:
        nonlocal bar
        if bar is None:
            with place.container(horizontal=True, vertical_alignment="center", wrap=False):
                bar = st.empty()
                st.button("Cancel", key=f"cancel_{key}", on_click=on_cancel)
        bar.progress(min(float(done), 1.0), doing)

    try:
        yield show
    finally:
        place.empty()
