"""Files going out are named after their tokenizer and their view."""

import io
import re
import zipfile
from collections.abc import Sequence

import streamlit as st

from tokenizer.app.widgets import plain
from tokenizer.formats.sources.files import File
from tokenizer.formats.writing import inexact, write
from tokenizer.spec import Spec

_ENDINGS = re.compile(r"(\.tokenizer)?\.(json|txt|model|gguf|tiktoken|zip)\b")


def file_stem(*parts: str) -> str:
    """("openai-community/gpt2", "Merge tree") -> "openai-community-gpt2-merge-tree" """
    return "-".join("-".join(re.findall(r"\w+", _ENDINGS.sub("", part).lower()))[:60] or "tokenizer" for part in parts)


def folder_download(name: str, files: Sequence[File], label: str, key: str) -> None:
    def zipped() -> bytes:
        with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for file in files:
                archive.writestr(file.name, file.data)
        return out.getvalue()

    icon = ":material/download:"
    st.download_button(label, zipped, f"{file_stem(name)}.zip", "application/zip", key, icon=icon, on_click="ignore")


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
