"""Try the visitor's own corpus, line by line."""

import pandas as pd
import streamlit as st

from tokenizer.app.server import tasks, workers
from tokenizer.app.server.cache import digest
from tokenizer.app.server.store import Loaded
from tokenizer.app.state import session
from tokenizer.app.widgets import components, inputs, plain, waiting
from tokenizer.diagnostics.trial import Trial
from tokenizer.engine.tokenizer import Tokenizer
from tokenizer.errors import counted
from tokenizer.showing import printable
from tokenizer.views.strip import token_row

_LONGEST_LINE, _LONGEST_TRACED = 300, 10_000


def draw(loaded: Loaded) -> None:
    if (tokenizer := loaded.tokenizer) is None:
        plain.notice("warning", "Repair it first, then try your corpus on the result.", "This tokenizer cannot run.")
        return
    if (corpus := inputs.corpus_picker()) is None:
        return
    trial, _ = waiting.result(loaded.on_corpus("trial", corpus, workers.task(tasks.try_lines, loaded.spec, corpus)))
    if not trial.lines:
        plain.notice(
            "good", "No character is lost or unknown.", f"All {counted(trial.tried, 'line')} with text decode back."
        )
        return
    causes = "; ".join(f"{problem} ({stage}): {count:,}" for (problem, stage), count in trial.counts.most_common())
    lead = f"{trial.counts.total():,} of {counted(trial.tried, 'line')} with text do not come back."
    plain.notice("warning", f"{causes[0].upper()}{causes[1:]}.", lead)
    if any(stage.startswith("normalizer") for _, stage in trial.counts):
        st.caption("A normalizer changes text on purpose, for example by lower-casing it.")
    _lines(tokenizer, trial, digest(loaded.key, corpus))


def _lines(tokenizer: Tokenizer, trial: Trial, key: str) -> None:
    frame = pd.DataFrame(
        [(number, *map(printable, (*trouble, text[:_LONGEST_LINE]))) for number, text, trouble in trial.lines],
        columns=["Line", "Problem", "Stage responsible", "Characters", "Text"],
    )
    chosen = st.dataframe(
        frame,
        hide_index=True,
        height=min(250, 38 + 35 * len(frame)),
        key=f"troubled_{key}",
        on_select="rerun",
        selection_mode="single-row",
    )
    if len(frame) < trial.counts.total():
        st.caption(f"The table has the first lines of each kind, {len(frame):,} in all.")
    line = trial.lines[next(iter(chosen["selection"]["rows"]), 0)]
    row = token_row(tokenizer, line.text[:_LONGEST_TRACED], "Select a row to see another.", f"Line\xa0{line.number}")
    components.figure("troubled_line", {"rows": [row]})
    with st.container(horizontal=True):
        if st.button("Step through it", icon=":material/play_arrow:"):
            session.explore(line.text[:_LONGEST_TRACED])
        inputs.csv_download("Download the lines", frame, "lines.csv", "troubled_csv")
