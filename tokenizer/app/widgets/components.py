"""The browser components as Streamlit elements. `make web` bundles their JavaScript from `app/browser`."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import streamlit as st

from tokenizer import web
from tokenizer.app.streamlit_compat import SELECTORS
from tokenizer.views.explore import ExploreData
from tokenizer.views.figures import Figure, Table
from tokenizer.views.lesson import TrainData

_BROWSER = Path(__file__).parent.parent / "browser"
_STYLES = (_BROWSER / "theme.css").read_text(encoding="utf-8") + web.STYLES
_STEPPER_HOST = {"pageTurners": f".st-key-stop {SELECTORS['pagination_buttons']}"}


def _component(name: str, styles: str | None = _STYLES) -> Any:
    script = (_BROWSER / "bundles" / f"{name}.js").read_text(encoding="utf-8")
    return st.components.v2.component(f"tokenizer_{name}", js=script, css=styles)


_explore, _train, _table, _figure = map(_component, ("explore", "train", "table", "figure"))
_address, _attention, _shell = (_component(name, styles=None) for name in ("address", "attention", "shell"))


def explore(key: str, data: ExploreData, on_view: Callable[[], None]) -> object:
    """Returns the action that the visitor asked for, if any."""
    sent = {**data, **_STEPPER_HOST, "result": json.dumps(data["result"], separators=(",", ":"))}
    return _explore(key=key, data=sent, on_view_change=on_view, on_action_change=lambda: None).action


def train(key: str, data: TrainData, address: Mapping[str, object] | None) -> object:
    """Likewise. The stepper keeps `address` in the address bar, with its own place."""
    return _train(key=key, data={**data, **_STEPPER_HOST, "address": address}, on_action_change=lambda: None).action


def table(key: str, data: Table, on_sort: Callable[[], None], on_choice: Callable[[], None]) -> None:
    _table(key=key, data=data, on_sort_change=on_sort, on_choice_change=on_choice)


def figure(key: str, data: Figure) -> None:
    _figure(key=key, data=data)


def address(key: str, **values: str | None) -> None:
    """Put these in the address bar. Unlike `st.query_params`, this adds no entry to the browser's history."""
    _address(key=f"unseen_address_{key}", data=values)


def attention(container: str, showing: str, focus: bool = False) -> None:
    """Bring the container with this key into view whenever what it is `showing` changes."""
    _attention(key=f"unseen_{container}", data={"container": container, "showing": showing, "focus": focus})


def shell() -> None:
    _shell(key="unseen_shell", data=SELECTORS)
