"""Choose fixes, see what each does, apply them, and download the result."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from tokenizer.app.server import store, tasks, workers
from tokenizer.app.server.links import link_of
from tokenizer.app.server.store import Loaded
from tokenizer.app.state import session
from tokenizer.app.widgets import components, plain, sidebar, waiting
from tokenizer.errors import counted
from tokenizer.showing import opening
from tokenizer.views.findings import Report, ShownFinding, ShownFix

_REPAIRED = " (repaired)"
_PROMISE = (
    "A safe fix keeps every existing id, and any text that encoded correctly still gets the same ids. "
    "Your file is never overwritten."
)


class _Applied(NamedTuple):
    link: str  # of the repaired tokenizer
    original: str
    fixes: Sequence[str]
    cautions: Sequence[str]
    is_final: bool = False


def _applied() -> _Applied | None:
    applied: _Applied | None = st.session_state.get("repair_applied")
    return applied if applied and applied.link == session.link() else None


def result(loaded: Loaded) -> None:
    """Shown while the visitor's tokenizer is one that they repaired."""
    if not (applied := _applied()):
        return
    lead = f"Applied {counted(len(applied.fixes), 'fix', 'fixes')}, and diagnosed the result."
    with st.container(key="repaired", gap="xsmall"):
        plain.notice("good", "", lead)
        for fix in applied.fixes:
            plain.text(fix, "✓ Done:", small=True)
    components.attention("repaired", applied.link, focus=True)
    for caution in applied.cautions:
        plain.notice("warning", caution, "Keep in mind:")
    with st.container(horizontal=True):
        sidebar.download(loaded.spec, "Download the repaired file", "repaired_file", "tokenizer.repaired.json")
        st.button("Back to the original", icon=":material/undo:", on_click=session.use, args=[applied.original])


def draw(loaded: Loaded, diagnosis: Report) -> None:
    fixable = [(number, finding, finding.fix) for number, finding in enumerate(diagnosis.findings) if finding.fix]
    if (applied := _applied()) and applied.is_final:
        st.write("Part of the original is lost, so no more is repaired: new tokens would take the ids of lost ones.")
        return
    if not fixable:
        st.write("There is nothing that can be fixed automatically.")
    else:
        top = st.container(horizontal=True, vertical_alignment="center")
        chosen = [number for number, finding, fix in fixable if _offer(loaded, number, finding, fix)]
        if top.button(f"Apply {counted(len(chosen), 'fix', 'fixes')}", type="primary", disabled=not chosen):
            with top:
                _apply(loaded, chosen)
            st.rerun()
        top.caption(_PROMISE)
    for finding in diagnosis.findings:
        if finding.fix is None and finding.severity != "note":
            plain.text(finding.remedy, f"By hand: {finding.title.replace('`', '')}.")


def _offer(loaded: Loaded, number: int, finding: ShownFinding, fix: ShownFix) -> bool:
    with st.container(border=True, gap="xsmall", key=f"fix_{number}"):
        safety = ":green-badge[safe]" if fix.safe else ":orange-badge[unsafe: changes ids or encodings]"
        key = f"fix_{loaded.key}_{number}"
        is_chosen = st.checkbox(f"**{finding.title}** {safety}", fix.recommended, key, persist_state="session")
        plain.text(fix.summary)
        if finding.input:
            plain.text(opening(finding.input.text), "Input:", small=True)
            components.figure(f"preview_{number}", {"rows": fix.preview})
    return is_chosen


def _apply(loaded: Loaded, chosen: Sequence[int]) -> None:
    with waiting.progress_bar("repair") as progress:
        repaired = workers.run(tasks.repair, loaded.spec, loaded.files, chosen, progress=progress)
        name = loaded.spec.name.removesuffix(_REPAIRED) + _REPAIRED
        link = link_of(store.open_files(repaired.files, name, progress=progress))
    earlier = _applied() or _Applied("", session.link(), [], [])
    fixes, cautions = [*earlier.fixes, *repaired.fixes], [*earlier.cautions, *repaired.cautions]
    st.session_state.repair_applied = _Applied(link, earlier.original, fixes, cautions, repaired.is_final)
    st.session_state.other = earlier.original  # so that Compare shows what the repair changed
    session.use(link)
