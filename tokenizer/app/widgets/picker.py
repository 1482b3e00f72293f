"""Choose a tokenizer: a sample, an upload, pasted text or a Hugging Face name."""

from collections.abc import Callable

import streamlit as st

from tokenizer import limits, samples
from tokenizer.app.server import store
from tokenizer.app.server.links import link_of
from tokenizer.app.state import session
from tokenizer.app.widgets import plain, uploads, waiting
from tokenizer.errors import InputError
from tokenizer.formats.sources.files import File
from tokenizer.progress import Progress

_POPULAR = {
    "GPT-2": "openai-community/gpt2",
    "RoBERTa": "FacebookAI/roberta-base",
    "SmolLM2": "HuggingFaceTB/SmolLM2-135M-Instruct",
}
Request = Callable[[Progress], str]


def pick(key: str, label: str, current: str) -> str | None:
    """The link of a tokenizer, on the run in which it is chosen. A failure shows its message and changes nothing."""
    way = st.segmented_control(
        label, list(_WAYS), default="Sample", required=True, key=f"{key}_way", width="stretch", persist_state="session"
    )
    # A request is kept until it is done, so that a click elsewhere during a long load does not lose it.
    pending, problem = f"{key}_pending", f"{key}_problem"
    if request := _WAYS[way](key, current):
        st.session_state[pending] = request
        st.session_state.pop(problem, None)
    if request := st.session_state.get(pending):
        try:
            with waiting.progress_bar(key, on_cancel=lambda: st.session_state.pop(pending, None)) as progress:
                link: str = request(progress)
        except InputError as error:
            st.session_state[problem] = way, str(error)
            del st.session_state[pending]
        else:
            del st.session_state[pending]
            return link
    failed_way, message = st.session_state.get(problem, (None, ""))
    if failed_way == way:
        plain.notice("error", message, "Not loaded.")
    return None


def _by_link(link: str) -> Request:
    def request(progress: Progress) -> str:
        session.open_link(link, progress)
        return link

    return request


def _by_files(files: list[File], name: str = "") -> Request:
    return lambda progress: link_of(store.open_files(files, name, progress=progress))


def _sample(key: str, current: str) -> Request | None:
    widget = f"{key}_sample"
    if not (chosen := st.session_state.pop(f"{widget}_changed", False)):
        st.session_state[widget] = current.removeprefix("sample:") if current.startswith("sample:") else None
    name = st.selectbox(
        "Sample",
        list(samples.TOKENIZERS),
        index=None,
        format_func=samples.TOKENIZERS.__getitem__,
        placeholder="Choose a sample",
        key=widget,
        on_change=lambda: st.session_state.update({f"{widget}_changed": True}),
        label_visibility="collapsed",
    )
    return _by_link(f"sample:{name}") if chosen and name else None


def _upload(key: str, _: str) -> Request | None:
    files = uploads.take("Tokenizer files", f"{key}_files", limits.FILE_BYTES, several=True, labelled=False)
    st.caption("One file, several that belong together, or a zip.")

    def request(progress: Progress) -> str:
        return _by_files(_with_other_half(key, files, progress))(progress)

    return request if files else None


def _with_other_half(key: str, files: list[File], progress: Progress) -> list[File]:
    """A vocabulary and its merges may be uploaded one after the other."""
    earlier = store.tokenizers.get(st.session_state.get(f"{key}_half"))
    try:
        alone = store.open_files(files, progress=progress)
    except InputError:
        st.session_state.pop(f"{key}_half", None)
        raise
    if earlier and alone.spec.lacks and earlier.spec.lacks != alone.spec.lacks:
        return [*earlier.files, *files]
    st.session_state[f"{key}_half"] = alone.key if alone.spec.lacks else None
    return files


def _paste(key: str, _: str) -> Request | None:
    with st.form(f"{key}_paste", border=False):
        pasted = st.text_area(
            "File content", placeholder="Paste the file. Page text around it is fine.", label_visibility="collapsed"
        )
        if st.form_submit_button("Load", width="stretch"):
            return _by_files([File("The pasted text", pasted.encode(errors="replace"))], "Pasted file")
    return None


def _hub(key: str, _: str) -> Request | None:
    with st.container(horizontal=True, gap="xsmall"):
        clicked = [name for title, name in _POPULAR.items() if st.button(title, key=f"{key}_{title}")]
    with st.form(f"{key}_hub", border=False), st.container(horizontal=True, gap="xsmall", wrap=False):
        typed = st.text_input("Hugging Face name", placeholder="owner/model", label_visibility="collapsed")
        if st.form_submit_button("Load"):
            clicked = ["/".join(typed.strip().removeprefix("https://").removeprefix("huggingface.co/").split("/")[:2])]
    return _by_link(f"hub:{clicked[0]}") if clicked else None


_WAYS = {"Sample": _sample, "Upload": _upload, "Paste": _paste, "Hub": _hub}
