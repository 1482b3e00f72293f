"""A paged list of tokens or merges, which can be sorted and of which one can be chosen."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from tokenizer.app.server.cache import digest
from tokenizer.app.widgets import components
from tokenizer.app.widgets.inputs import csv_download
from tokenizer.engine.text.conventions import Conventions
from tokenizer.errors import shortened
from tokenizer.showing import label, visible
from tokenizer.statistics.selecting import ordered
from tokenizer.views.figures import Table

_PAGE_ROWS, _LONGEST_CELL = 100, 200
_COUNTS = ("uses", "fires", "built", "depth", "place")
_MERGE_COLUMNS = {"Rank": "rank", "Left": "left", "Right": "right", "Gives": "text", "Id": "id"}
_TOKEN_COLUMNS = {
    "Id": "id",
    "Token": "text",
    **{name.capitalize(): name for name in (*_COUNTS, "rank", "kind", "script", "bytes")},
    "As stored": "stored",
}


def _columns(rows: pd.DataFrame) -> dict[str, str]:
    """Each heading, with the column behind it."""
    if "stored" not in rows:  # words
        return {name: name for name in rows.columns}
    wanted = _MERGE_COLUMNS if "left" in rows else _TOKEN_COLUMNS
    return {head: name for head, name in wanted.items() if name in rows}


def _readable(rows: pd.DataFrame, columns: dict[str, str], conventions: Conventions) -> pd.DataFrame:
    def cells(name: str) -> list[object]:
        if name in ("text", "left", "right"):
            return [label(token, conventions) for token in rows["stored" if name == "text" else name]]
        if name == "stored":
            return list(map(visible, rows[name]))
        return [None if pd.isna(cell) else cell for cell in rows[name].tolist()]

    return pd.DataFrame({head: cells(name) for head, name in columns.items()}, dtype=object)


def _for_download(rows: pd.DataFrame, conventions: Conventions) -> pd.DataFrame:
    table = _readable(rows, _columns(rows), conventions)
    return table.assign(Hex=[data.hex(" ") for data in rows["data"]]) if "data" in rows else table


def token_list(
    rows: pd.DataFrame, conventions: Conventions, key: str, on_choice: Callable[[int], None], visible_rows: int = 8
) -> None:
    """Only one page goes to the browser. `on_choice` gets the id of the row that is chosen."""
    columns = {head: name for head, name in _columns(rows).items() if name != "rank" or rows[name].count()}
    sorted_by, order = st.session_state.get(f"{key}_sorting", (None, None))
    if sorted_by in columns:
        rows = ordered(rows, columns[sorted_by], rising=order == "ascending")

    def sort() -> None:
        """Each click on a heading goes on: ascending, descending, as found."""
        head = st.session_state[key].get("sort")
        following = "ascending" if head != sorted_by else "descending" if order == "ascending" else None
        st.session_state[f"{key}_sorting"] = following and head, following

    def choose() -> None:
        if isinstance(id_ := st.session_state[key].get("choice"), int):
            on_choice(id_)

    place, pages = st.container(), -(-len(rows) // _PAGE_ROWS)
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        # Other rows make another widget, so that they start at their first page.
        of_rows = digest(str(len(rows)), repr(rows.index[:_PAGE_ROWS].tolist()))
        page = st.pagination(pages, key=f"{key}_page_{of_rows}", max_visible_pages=5) if pages > 1 else 1
        csv_download("CSV", lambda: _for_download(rows, conventions), "tokens.csv", f"{key}_csv")
    shown = _readable(rows.iloc[(page - 1) * _PAGE_ROWS : page * _PAGE_ROWS], columns, conventions)
    chosen = st.query_params.get("token", "")
    data: Table = {
        "label": "Merges" if "left" in rows else "Tokens",
        "columns": [
            {"name": head, "numeric": rows[name].dtype.kind in "iuf", "order": order if head == sorted_by else None}
            for head, name in columns.items()
        ],
        "rows": [[shortened(c, _LONGEST_CELL) if isinstance(c, str) else c for c in row] for row in shown.to_numpy()],
        "ids": shown["Id"].tolist() if "Id" in shown else [None] * len(shown),
        "chosen": int(chosen[:10]) if chosen.isdecimal() else None,
        "visibleRows": visible_rows,
    }
    with place:
        components.table(key, data, sort, choose)
