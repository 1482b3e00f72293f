"""The browser components. Their JavaScript is plain modules, joined here so that there is no build step."""

import html
import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

_WEB = Path(__file__).with_name("web")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+)\.js";\n', re.MULTILINE)
_STYLES = (_WEB / "styles.css").read_text(encoding="utf-8")


@cache
def _bundle(entry: str) -> str:
    """The entry module after those that it imports. They share one scope, so top-level names must be unique."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        source = (_WEB / f"{name}.js").read_text(encoding="utf-8")
        for imported in _IMPORT.findall(source):
            add(imported)
        sources.setdefault(name, _IMPORT.sub("", source))

    add(entry)
    return "\n".join(sources.values())


def _component(name: str) -> Any:
    return st.components.v2.component(f"tokenizer_{name}", js=_bundle(name), css=_STYLES)


explore = _component("explore")
train = _component("train")
table = _component("table")
_figure = _component("figure")
_address = _component("address")
_attention = _component("attention")
_shell = _component("shell")


def figure(key: str, **data: Any) -> None:
    """Give `rows` of token strips, aligned `columns`, or the `nodes` of a merge tree."""
    _figure(key=key, data=data)


def address(key: str, **values: str | None) -> None:
    """Put these in the address bar. Unlike `st.query_params`, this adds no entry to the browser's history."""
    _address(key=f"unseen_address_{key}", data=values)


def attention(container: str, showing: str, focus: bool = False) -> None:
    """Bring the container with this key into view whenever what it is `showing` changes."""
    _attention(key=f"unseen_{container}", data={"container": container, "showing": showing, "focus": focus})


def shell() -> None:
    _shell(key="unseen_shell")


def offline_page(data: Mapping[str, Any]) -> str:
    """A stepper as one HTML file that needs no server."""
    safe_json = json.dumps(data).replace("<", "\\u003c")
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width">\n'
        f"<title>{html.escape(data['title'])}</title>\n<style>body {{ margin: 1em 2em; }}\n{_STYLES}</style>\n<body>\n"
        f'<script type="application/json" id="data">{safe_json}</script>\n'
        f'<script type="module">\n{_bundle("offline")}</script>\n</html>\n'
    )
