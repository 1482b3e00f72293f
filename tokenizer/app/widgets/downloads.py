"""Files going out are named after their tokenizer and their view."""

import re

import streamlit as st

from tokenizer.app.widgets import plain
from tokenizer.formats.writing import inexact, write
from tokenizer.spec import Spec

_ENDINGS = re.compile(r"(\.tokenizer)?\.(json|txt|model|gguf|tiktoken|zip)\b")


def file_stem(*parts: str) -> str:
    """("openai-community/gpt2", "Merge tree") -> "openai-community-gpt2-merge-tree" """
    return "-".join("-".join(re.findall(r"\w+", _ENDINGS.sub("", part).lower()))[:60] or "tokenizer" for part in parts)


def tokenizer_download(spec: Spec, label: str, key: str) -> None:
    st.download_button(
        label,
        lambda: write(spec).data,
        f"{file_stem(spec.name)}.tokenizer.json",
        "application/json",
        key=key,
        icon=":material/download:",
        on_click="ignore",
    )
    for warning in inexact(spec):
        plain.text(warning, "In the download:", small=True)
