"""A tokenizer's diagnosis, worked out once for all visitors, and its badge in the sidebar."""

import threading
from concurrent.futures import Future, wait

import streamlit as st

from tokenizer.diagnostics.diagnosis import Diagnosis, diagnose
from tokenizer.formats.files import uncached
from tokenizer.ui import courtesy, plain
from tokenizer.ui.store import Loaded

ICONS = {
    "error": ":material/error:",
    "warning": ":material/warning:",
    "note": ":material/info:",
    None: ":material/check_circle:",
}
_COLOURS = {"error": "red", "warning": "orange", "note": "green", None: "green"}
_SMALL = 5_000  # tokens; such a diagnosis is over before a placeholder could be drawn
_SECONDS_FOR_SMALL, _SECONDS_FOR_THE_PAGE, _SECONDS_BETWEEN_POLLS = 0.4, 1.0, 1.0
_turns = threading.Semaphore(2)


class _Job:
    def __init__(self, loaded: Loaded) -> None:
        self.result: Future[Diagnosis] = Future()
        self.progress = (0.0, "Starting the checks")
        self.awaited = threading.Event()
        threading.Thread(target=self._run, args=[loaded], daemon=True).start()

    def _run(self, loaded: Loaded) -> None:
        self.awaited.wait(_SECONDS_FOR_THE_PAGE)  # threads share one core, so let the page draw first
        try:
            with _turns:
                self.result.set_result(diagnose(loaded.spec, uncached(loaded.files), self._report, loaded.tokenizer))
        except Exception as error:  # raised again for whoever asks for the result
            self.result.set_exception(error)

    def _report(self, done: float, doing: str) -> None:
        courtesy.give_way()
        self.progress = done, doing


def _job(loaded: Loaded) -> _Job:
    return loaded.memo("diagnosis", lambda: _Job(loaded))


def diagnosis(loaded: Loaded) -> Diagnosis:
    """Waits for it, with a progress bar."""
    job = _job(loaded)
    job.awaited.set()
    with plain.progress_bar() as progress:
        while not wait([job.result], timeout=0.1).done:
            progress(*job.progress)
    return job.result.result()


def badge(loaded: Loaded) -> None:
    job = _job(loaded)
    if len(loaded.spec.model.vocab) <= _SMALL and not job.awaited.is_set():
        job.awaited.set()
        wait([job.result], timeout=_SECONDS_FOR_SMALL)
    with st.container(key="health"):
        _badge(job)


def _badge(job: _Job) -> None:
    if not job.result.done():
        _polling(job)
    elif job.result.exception():
        st.page_link("pages/diagnose.py", label="The checks could not finish", icon=ICONS["warning"])
    else:
        result = job.result.result()
        label = result.summary if result.worst != "note" else f"No faults, {result.summary}"
        st.page_link("pages/diagnose.py", label=f":{_COLOURS[result.worst]}[**{label}**]", icon=ICONS[result.worst])


@st.fragment(run_every=_SECONDS_BETWEEN_POLLS)
def _polling(job: _Job) -> None:
    if job.result.done():
        st.rerun()  # draws the badge without this fragment, which ends the polling
    st.page_link("pages/diagnose.py", label="Checking its health…", icon=":material/hourglass_top:")
