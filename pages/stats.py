import streamlit as st

from tokenizer.app import shell
from tokenizer.app.widgets import layout

loaded = shell.page()
# An empty chart makes the browser fetch its charting library while the server imports Altair and counts tokens.
warm_up = st.empty()
if loaded.memos.get("headline") is None:
    warm_up.vega_lite_chart(spec={"mark": "point", "data": {"values": []}}, height=1)
from tokenizer.app.screens import statistics  # noqa: E402

headline = statistics.Headline(loaded)
warm_up.empty()
layout.tabs(
    "charts",
    {
        "Vocabulary": lambda: statistics.vocabulary_tab(loaded),
        "Merge ranks": lambda: statistics.ranks_tab(loaded),
        "On a corpus": lambda: statistics.corpus_tab(loaded),
    },
)
headline.finish()
