import streamlit as st

from tokenizer.app import shell
from tokenizer.app.state.page_views import StatisticsView
from tokenizer.app.widgets import layout

loaded = shell.page_with_tokenizer()
layout.heading("Statistics", "What the tokenizer has learnt, and what text costs with it.")
# An empty chart makes the browser fetch its charting library while the server imports Altair and counts tokens.
warm_up = st.empty()
if loaded.memos.get("token order") is None:
    warm_up.vega_lite_chart(spec={"mark": "point", "data": {"values": []}}, height=1)
from tokenizer.app.screens import statistics  # noqa: E402

warm_up.empty()
layout.tabs(
    StatisticsView,
    "charts",
    {
        "Overview": lambda: statistics.overview_tab(loaded),
        "Vocabulary": lambda: statistics.vocabulary_tab(loaded),
        "Merge ranks": lambda: statistics.ranks_tab(loaded),
        "On a corpus": lambda: statistics.corpus_tab(loaded),
    },
)
