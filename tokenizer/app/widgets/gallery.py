"""Lay charts out, and list the tokens behind whatever is clicked or brushed."""

import time
from collections.abc import Iterable
from typing import Any

import pandas as pd
import streamlit as st

from tokenizer.app import streamlit_compat
from tokenizer.app.server.cache import digest
from tokenizer.app.widgets import plain
from tokenizer.app.widgets.inputs import csv_download
from tokenizer.app.widgets.token_list import token_list
from tokenizer.engine.text.conventions import Conventions
from tokenizer.errors import counted
from tokenizer.statistics.breakdown import Breakdown
from tokenizer.statistics.charts.drawing import BRUSHED, CLICKED, INK, Chart

HOW_TO_USE = "Click a bar or a cell to list its tokens. A chart's toolbar saves it as a picture."
# A chart's own table view offers a CSV that is not safe in a spreadsheet, and the theme's grey is faint on a projector.
_STYLES = f"""
[class*=st-key-chart_] $toolbar_csv {{ display: none; }}
[class*=st-key-chart_] $toolbar:focus-within {{ top: -2.65rem; opacity: 1; }}
[class*=st-key-chart_] :is(.role-axis text, .role-legend text, text[fill='{INK}']) {{ fill: currentcolor; }}
"""
# The browser paints nothing until all the charts that it holds are ready, so the row in view is sent ahead.
_HEAD_START_SECONDS = 0.3
_ONLY_FOR_DRAWING = [
    "mark",
    "top",
    "bottom",
    "middle",
    "row",
    "column",
    "sign",
    "note",
    "rank_cell",
    "id_cell",
    "uses_cell",
]


class Gallery:
    """Two charts to a row. A question with nothing to draw gets a line under the charts, and leaves no hole."""

    def __init__(self, key: str, conventions: Conventions) -> None:
        self._key, self._conventions = key, conventions
        self._rows, self._lines = st.container(gap="medium"), st.container()
        self._free: list[Any] = []
        self._drawn = 0
        st.html(streamlit_compat.style(_STYLES))

    def add(self, charts: Iterable[Chart]) -> None:
        for chart in charts:
            if chart.spec is None or chart.breakdown is None:
                with self._lines:
                    plain.text(chart.reading, chart.question)
                continue
            if self._drawn == 2:
                time.sleep(_HEAD_START_SECONDS)
            self._drawn += 1
            self._free = self._free or list(self._rows.columns(2, gap="medium"))
            with self._free.pop(0):
                _draw(chart, chart.breakdown, f"chart_{digest(self._key, chart.question)}", self._conventions)


def open_card(id_: int) -> None:
    """A callback cannot change the page, so it leaves word for `follow_choice`."""
    st.session_state.card_wanted = id_


def follow_choice() -> None:
    if (id_ := st.session_state.pop("card_wanted", None)) is not None:
        st.switch_page("pages/vocabulary.py", query_params={"token": str(id_)})


@st.fragment
def _draw(chart: Chart, found: Breakdown, key: str, conventions: Conventions) -> None:
    follow_choice()
    with st.container(key=key, gap="xsmall"):
        event = st.vega_lite_chart(spec=chart.spec, key=f"{key}_marks", on_select="rerun", alt=chart.question)
        with st.container(horizontal=True, wrap=False):
            plain.text(chart.reading, small=True)
            csv_download(
                "CSV", lambda: found.rows.drop(columns=_ONLY_FOR_DRAWING, errors="ignore"), "chart.csv", f"{key}_csv"
            )
        if (chosen := _chosen(chart, found, event.selection)) is None:
            return
        if chosen.empty:
            plain.text("No token is behind this.", small=True)
            return
        noun, hint = ("token", "Choose one for its card.") if "id" in chosen else ("distinct word", "")
        plain.text(hint, f"{counted(len(chosen), noun)} selected.", small=True)
        token_list(chosen, conventions, f"{key}_list", open_card)


def _chosen(chart: Chart, found: Breakdown, selection: Any) -> pd.DataFrame | None:
    if clicked := selection.get(CLICKED):
        return found.behind(point["mark"] for point in clicked if "mark" in point)
    for ends in (selection.get(BRUSHED) or {}).values():
        return found.between(chart.brushes, min(ends), max(ends))
    return None
