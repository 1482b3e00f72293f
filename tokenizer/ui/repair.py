"""Choose fixes, see what each does, apply them, and download the result."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from tokenizer.diagnostics.diagnosis import Diagnosis
from tokenizer.diagnostics.findings import Finding, Fix, quoted
from tokenizer.diagnostics.repair import choosing, fixed, lost_for_good
from tokenizer.diagnostics.subject import Example, Subject
from tokenizer.engine.tokenizer import Tokenizer
from tokenizer.errors import InputError, counted
from tokenizer.formats import companions
from tokenizer.formats.files import File, uncached, unpack
from tokenizer.formats.writing import inexact, write
from tokenizer.showing import opening
from tokenizer.ui import components, findings, plain, session, sidebar, store
from tokenizer.ui.store import Loaded

_REPAIRED = " (repaired)"
_IDS_SHOWN = 12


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


def draw(loaded: Loaded, diagnosis: Diagnosis) -> None:
    fixable = [(number, finding, finding.fix) for number, finding in enumerate(diagnosis.findings) if finding.fix]
    if (applied := _applied()) and applied.is_final:
        st.write("Part of the original is lost, so no more is repaired: new tokens would take the ids of lost ones.")
        return
    if not fixable:
        st.write("There is nothing that can be fixed automatically.")
    else:
        top = st.container(horizontal=True, vertical_alignment="center")
        chosen = [finding for number, finding, fix in fixable if _offer(loaded, number, finding, fix)]
        if top.button(f"Apply {counted(len(chosen), 'fix', 'fixes')}", type="primary", disabled=not chosen):
            with top, st.spinner("Saving the repaired copy"):
                _apply(loaded, diagnosis, chosen)
            st.rerun()
        top.caption("A safe fix changes no existing id and no encoding that worked. Your file is never overwritten.")
    for finding in diagnosis.findings:
        if finding.fix is None and finding.severity != "note":
            plain.text(finding.rule.remedy, f"By hand: {finding.rule.title.replace('`', '')}.")


def _offer(loaded: Loaded, number: int, finding: Finding, fix: Fix) -> bool:
    with st.container(border=True, gap="xsmall", key=f"fix_{number}"):
        safety = ":green-badge[safe]" if fix.safe else ":orange-badge[unsafe: changes ids or encodings]"
        key = f"fix_{loaded.key}_{number}"
        is_chosen = st.checkbox(f"**{finding.rule.title}** {safety}", choosing()(finding), key, persist_state="session")
        plain.text(fix.summary)
        if example := finding.example:
            plain.text(opening(example.text), "Input:", small=True)
            components.figure(
                f"preview_{number}", rows=loaded.memo(("preview", number), partial(_preview, example, fix))
            )
    return is_chosen


def _preview(example: Example, fix: Fix) -> list[dict[str, Any]]:
    after = Subject(fix.apply(example.spec)).tokenizer
    rows = [
        findings.token_row(tokenizer, example.text, _ids_and_text(tokenizer, example.text), label)
        for label, tokenizer in (("Before", example.tokenizer), ("After", after))
    ]
    if rows[0]["remark"] == rows[1]["remark"]:
        rows[1]["remark"] = "The same here: this fix changes how a library takes the file."
    return rows


def _ids_and_text(tokenizer: Tokenizer, text: str) -> str:
    try:
        ids = tokenizer.encode(text)
    except InputError:
        return ""
    shown = " ".join(map(str, ids[:_IDS_SHOWN])) + " …" * (len(ids) > _IDS_SHOWN)
    return f"{counted(len(ids), 'id')}: {shown} · decodes to {quoted(tokenizer.decode(ids))}"


def _apply(loaded: Loaded, diagnosis: Diagnosis, chosen: Sequence[Finding]) -> None:
    spec = loaded.spec
    configs = [file for file in unpack(uncached(loaded.files)) if _is_config(file)] if spec.config else []
    files = [File("tokenizer.json", write(fixed(spec, chosen)).data), *uncached(configs)]
    link = session.link_of(store.open_files(files, spec.name.removesuffix(_REPAIRED) + _REPAIRED))
    earlier = _applied() or _Applied("", session.link(), [], [])
    fixes = [finding.fix.summary for finding in chosen if finding.fix]
    cautions = [*(finding.message for finding in diagnosis.findings if finding.lasting), *inexact(spec)]
    st.session_state.repair_applied = _Applied(
        link, earlier.original, [*earlier.fixes, *fixes], [*earlier.cautions, *cautions], lost_for_good(diagnosis)
    )
    st.session_state.other = earlier.original  # so that Compare shows what the repair changed
    session.use(link)


def _is_config(file: File) -> bool:
    try:
        return companions.is_config(file) or companions.is_added_tokens(file)
    except InputError:
        return False
