"""The list of findings: what is wrong, where, and an input that shows it."""

from dataclasses import replace
from typing import Any

import streamlit as st

from tokenizer.diagnostics.diagnosis import Diagnosis
from tokenizer.diagnostics.findings import Finding
from tokenizer.diagnostics.rules import RULES
from tokenizer.diagnostics.subject import Example
from tokenizer.engine.tokenizer import Tokenizer
from tokenizer.engine.trace import Trace
from tokenizer.errors import InputError
from tokenizer.showing import opening, printable
from tokenizer.ui import components, health, plain, session, store
from tokenizer.ui.store import Loaded
from tokenizer.views.strip import strip

_TOKENS_SHOWN = 40
_MEANINGS = {
    "error": "An error means that a library refuses the file, or that text or ids come out wrong.",
    "warning": "No errors. A warning is something that is probably unintended.",
    "note": "No faults. A note explains something that is normal.",
    None: f"All {len(RULES)} checks passed.",
}


def verdict(diagnosis: Diagnosis) -> None:
    worst = diagnosis.worst
    with st.container(key="verdict"):
        plain.notice(worst if worst in ("error", "warning") else "good", _MEANINGS[worst], f"{diagnosis.summary}.")


def listing(loaded: Loaded, diagnosis: Diagnosis) -> None:
    if not diagnosis.findings:
        st.write("The file is sound. To see how it copes with your own text, open **Your corpus**.")
    faults = [finding for finding in diagnosis.findings if finding.severity != "note"]
    if len(faults) > 2:  # more than fit on a screen, so list them first
        with st.container(gap="xsmall"):
            for finding in faults:
                plain.text(finding.message, f"{finding.severity.capitalize()}:", small=True)
    for number, finding in enumerate(diagnosis.findings):
        title = f"**{finding.severity.capitalize()}:** {finding.rule.title} `{finding.rule.name}`"
        is_open = finding.severity != "note" or number == 0
        with st.container(key=f"finding_{number}"), st.expander(title, is_open, icon=health.ICONS[finding.severity]):
            _card(loaded, finding, number)


def _card(loaded: Loaded, finding: Finding, number: int) -> None:
    plain.notice(finding.severity, finding.message)
    in_file, on_input = st.columns(2)
    with in_file, st.container(gap="xsmall"):
        plain.text(finding.place, "Where:", small=True)
        if finding.excerpt:
            st.code(finding.excerpt.text, language=None, wrap_lines=True)
    if example := finding.example:
        with on_input, st.container(gap="xsmall"):
            plain.text(opening(example.text), "Input:", small=True)
            row = token_row(example.tokenizer, example.text, f"{example.outcome} {example.caveat}")
            components.figure(f"example_{number}", rows=[row])
            if st.button("Step through it", key=f"step_{number}", icon=":material/play_arrow:"):
                _open_in_stepper(loaded, example)
    facts = [("Why", finding.rule.explanation), ("The library", finding.library), ("What to do", finding.rule.remedy)]
    if fix := finding.fix:
        facts.append((f"{'Safe' if fix.safe else 'Unsafe'} fix", f"{fix.summary} See the Repair tab."))
    plain.facts([(name, text.replace("`", "")) for name, text in facts])


def token_row(tokenizer: Tokenizer, text: str, remark: str, label: str = "") -> dict[str, Any]:
    try:
        trace = tokenizer.trace(text)
    except InputError as error:
        return {"label": label, "tokens": [], "remark": printable(str(error))}
    start = _first_trouble(trace)
    start = start - _TOKENS_SHOWN // 2 if start >= _TOKENS_SHOWN else 0
    return {"label": label, "tokens": strip(tokenizer, trace, start, _TOKENS_SHOWN), "remark": printable(remark)}


def _first_trouble(trace: Trace) -> int:
    """The position of the first token that is unknown, or follows lost text."""
    lost_at = min((start for start, _ in trace.dropped), default=len(trace.text))
    for at, token in enumerate(trace.tokens):
        if token.kind == "unknown" or (token.span and token.span[0] >= lost_at):
            return at
    return len(trace.tokens) if trace.dropped or trace.truncated else 0


def _open_in_stepper(loaded: Loaded, example: Example) -> None:
    if loaded.tokenizer is None:
        spec = replace(example.tokenizer.spec, name=f"{loaded.spec.name} (a copy patched to run)")
        session.use(session.link_of(store.open_spec(store.digest(loaded.key, "patched", example.caveat), spec)))
    session.explore(example.text)
