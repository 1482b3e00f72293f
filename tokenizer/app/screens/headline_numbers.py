"""The row of numbers above a tokenizer's vocabulary charts."""

import streamlit as st

from tokenizer.app.server import tables
from tokenizer.app.server.store import Loaded
from tokenizer.app.state import session
from tokenizer.app.state.page_views import StatisticsView
from tokenizer.app.widgets import plain, waiting
from tokenizer.statistics import headline

_SCANNED_UNASKED = 60_000  # tokens


class Headline:
    """The quick numbers show at once. Those that need a scan of every token follow when the charts are drawn."""

    def __init__(self, loaded: Loaded) -> None:
        self._loaded = loaded
        self._quick = loaded.memo("headline", lambda: headline.quick_numbers(tables.tokens(loaded), loaded.merges))
        with st.container(horizontal=True, vertical_alignment="center", key="headline"):
            self._place, button = st.empty(), st.empty()
            with st.popover("Terms", type="tertiary", icon=":material/help:"):
                plain.facts(list(headline.MEASURES.values()))
        self._status = st.container(gap=None)
        self._wanted = session.view(StatisticsView).scan or self._quick["tokens"] <= _SCANNED_UNASKED
        if not self._wanted:
            purpose = "Find the merge depth and the unreachable tokens."
            button.button("Scan", help=purpose, on_click=lambda: session.change(StatisticsView, scan=True))
        self._show((self._wanted and loaded.memos.get("scanned numbers")) or {})

    def finish(self) -> None:
        loaded = self._loaded
        if self._wanted and loaded.memos.get("scanned numbers") is None:
            with self._status, plain.errors_shown():
                scanned = headline.scanned_numbers(depths(loaded), waiting.result(tables.unreachable(loaded)))
                self._show(loaded.memo("scanned numbers", lambda: scanned))

    def _show(self, scanned: dict[str, int]) -> None:
        numbers = self._quick | scanned
        with self._place:
            plain.numbers(
                [
                    (name, f"{numbers[key]:,}" if key in numbers else "…" if self._wanted else "?", meaning)
                    for key, (name, meaning) in headline.MEASURES.items()
                    if numbers["merges"] or key != "max_merge_depth"
                ]
            )


def depths(loaded: Loaded) -> dict[str, int]:
    makings = waiting.result(tables.makings(loaded))
    return loaded.memo("depths", lambda: loaded.merges.depths(makings))
