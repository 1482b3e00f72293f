"""The list of findings: what is wrong, where, and an input that shows it."""

import streamlit as st

from tokenizer.app.state import session
from tokenizer.app.widgets import components, health, plain
from tokenizer.diagnostics.rules import RULES
from tokenizer.showing import opening
from tokenizer.views.findings import Report, ShownFinding

_NOT_CHECKED = (
    "whether tokenizers or another library accepts the file, for none was run; what transformers or llama.cpp add on "
    "top of it; and your own text, which you can try under “Your corpus”."
)
_MEANINGS = {
    "error": "An error means that a library refuses the file, or that text or ids come out wrong.",
    "warning": "No errors. A warning is something that is probably unintended.",
    "note": f"The {len(RULES)} checks found no fault. A note explains something that is normal.",
    None: f"None of the {len(RULES)} checks found a fault.",
}


def verdict(diagnosis: Report) -> None:
    worst = diagnosis.worst
    with st.container(key="verdict"):
        plain.notice(worst if worst in ("error", "warning") else "good", _MEANINGS[worst], f"{diagnosis.summary}.")


def listing(diagnosis: Report) -> None:
    faults = [finding for finding in diagnosis.findings if finding.severity != "note"]
    if len(faults) > 2:  # more than fit on a screen, so list them first
        with st.container(gap="xsmall"):
            for finding in faults:
                plain.text(finding.message, f"{finding.severity.capitalize()}:", small=True)
    for number, finding in enumerate(diagnosis.findings):
        title = f"**{finding.severity.capitalize()}:** {finding.title} `{finding.rule}`"
        is_open = finding.severity != "note"
        with st.container(key=f"finding_{number}"), st.expander(title, is_open, icon=health.ICONS[finding.severity]):
            _card(finding, number)
    if not faults:
        _all_clear({finding.rule for finding in diagnosis.findings})


def _all_clear(noted: set[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        plain.text(_NOT_CHECKED, "Not checked:")
        st.button("Try a broken sample", on_click=session.use, args=["sample:broken"], icon=":material/science:")
    titles = [plain.escaped(rule.title.replace("`", "")) for rule in RULES if rule.name not in noted]
    items = "".join(f"<li>{title}</li>" for title in titles)
    with st.expander(f"The {len(titles)} faults that were looked for, and not found", icon=health.ICONS[None]):
        st.html(f'<ul class="te-small" style="columns: 24em">{items}</ul>')


def _card(finding: ShownFinding, number: int) -> None:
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
                session.explore(shown.text, trial=number if shown.patched else None)
    facts = [("Why", finding.explanation), ("In practice", finding.library), ("What to do", finding.remedy)]
    if fix := finding.fix:
        facts.append((f"{'Safe' if fix.safe else 'Unsafe'} fix", f"{fix.summary} See the Repair tab."))
    plain.facts([(name, text.replace("`", "")) for name, text in facts])
