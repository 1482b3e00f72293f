"""The list of findings: what is wrong, where, and an input that shows it."""

from dataclasses import replace

import streamlit as st

from tokenizer.app.server import store
from tokenizer.app.server.cache import digest
from tokenizer.app.server.links import link_of
from tokenizer.app.server.store import Loaded
from tokenizer.app.state import session
from tokenizer.app.widgets import components, health, plain
from tokenizer.diagnostics.rules import RULES
from tokenizer.showing import opening
from tokenizer.views.findings import Report, ShownFinding, ShownInput

_MEANINGS = {
    "error": "An error means that a library refuses the file, or that text or ids come out wrong.",
    "warning": "No errors. A warning is something that is probably unintended.",
    "note": "No faults. A note explains something that is normal.",
    None: f"All {len(RULES)} checks passed.",
}


def verdict(diagnosis: Report) -> None:
    worst = diagnosis.worst
    with st.container(key="verdict"):
        plain.notice(worst if worst in ("error", "warning") else "good", _MEANINGS[worst], f"{diagnosis.summary}.")


def listing(loaded: Loaded, diagnosis: Report) -> None:
    if not diagnosis.findings:
        st.write("The file is sound. To see how it copes with your own text, open **Your corpus**.")
    faults = [finding for finding in diagnosis.findings if finding.severity != "note"]
    if len(faults) > 2:  # more than fit on a screen, so list them first
        with st.container(gap="xsmall"):
            for finding in faults:
                plain.text(finding.message, f"{finding.severity.capitalize()}:", small=True)
    for number, finding in enumerate(diagnosis.findings):
        title = f"**{finding.severity.capitalize()}:** {finding.title} `{finding.rule}`"
        is_open = finding.severity != "note" or number == 0
        with st.container(key=f"finding_{number}"), st.expander(title, is_open, icon=health.ICONS[finding.severity]):
            _card(loaded, finding, number)


def _card(loaded: Loaded, finding: ShownFinding, number: int) -> None:
    plain.notice(finding.severity, finding.message)
    in_file, on_input = st.columns(2)
    with in_file, st.container(gap="xsmall"):
        plain.text(finding.place, "Where:", small=True)
        if finding.excerpt:
            st.code(finding.excerpt, language=None, wrap_lines=True)
    if shown := finding.input:
        with on_input, st.container(gap="xsmall"):
            plain.text(opening(shown.text), "Input:", small=True)
            components.figure(f"example_{number}", {"rows": [shown.row]})
            if st.button("Step through it", key=f"step_{number}", icon=":material/play_arrow:"):
                _open_in_stepper(loaded, shown)
    facts = [("Why", finding.explanation), ("The library", finding.library), ("What to do", finding.remedy)]
    if fix := finding.fix:
        facts.append((f"{'Safe' if fix.safe else 'Unsafe'} fix", f"{fix.summary} See the Repair tab."))
    plain.facts([(name, text.replace("`", "")) for name, text in facts])


def _open_in_stepper(loaded: Loaded, shown: ShownInput) -> None:
    if shown.patched:
        spec = replace(shown.patched, name=f"{loaded.spec.name} (a copy patched to run)")
        session.use(link_of(store.open_spec(digest(loaded.key, "patched", shown.caveat), spec)))
    session.explore(shown.text)
