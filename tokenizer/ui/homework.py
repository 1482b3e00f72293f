"""Worksheets and grading, for the recipe chosen on the Train page."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import asdict

import pandas as pd
import streamlit as st

from tokenizer import limits
from tokenizer.errors import counted
from tokenizer.formats.files import File, uncached
from tokenizer.training.corpus import count_words, read_corpus
from tokenizer.training.grading import grade_all
from tokenizer.training.recipes import Recipe
from tokenizer.training.submissions import students_in
from tokenizer.training.worksheet import MERGES, worksheet
from tokenizer.ui import inputs, plain, store, training_setup, uploads

_VERDICTS = {"same": "✓ same", "tie": "≈ tie", "wrong": "✗ wrong", "unreadable": "? unreadable"}


def worksheets() -> None:
    recipe = training_setup.recipe()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        seed = st.number_input(
            "Sheet number", 0, 999_999, 1, width=150, help="The seed: each number gives other words."
        )
        sheets = st.number_input(
            "Sheets", 1, 200, 1, width=150, help="One for each student, numbered on from the first."
        )
        for label, with_answers in (("Worksheet", False), ("Answer key", True)):
            name = label.lower().replace(" ", "-")
            st.download_button(
                label + "s" * (sheets > 1),
                lambda answers=with_answers, name=name: _sheets(recipe, range(seed, seed + sheets), answers, name),  # type: ignore[misc]
                f"{name}-{seed}.{'zip' if sheets > 1 else 'html'}",
                icon=":material/download:",
                on_click="ignore",
            )
    st.caption(f"A sheet follows the recipe, with its own words and {MERGES} merges. It prints on one page.")
    st.iframe(
        worksheet(recipe, seed, with_answers=False).replace("<style>", "<style>html { background: white; }"), height=560
    )


def _sheets(recipe: Recipe, seeds: range, with_answers: bool, name: str) -> bytes:
    if len(seeds) == 1:
        return worksheet(recipe, seeds[0], with_answers).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for seed in seeds:
            archive.writestr(f"{name}-{seed}.html", worksheet(recipe, seed, with_answers))
    return packed.getvalue()


def grading() -> None:
    files = _handed_in()
    is_exact = st.checkbox("Count a list as wrong unless it has the number of merges set above")
    merges = training_setup.merges() if is_exact else None
    if not files:
        return
    text, read_as = training_setup.corpus()
    recipe = training_setup.recipe()
    task = store.digest(text, read_as, repr((recipe, merges, st.session_state.handed_in)))
    if st.session_state.get("graded", ("",))[0] != task:
        words = count_words(read_corpus(text, read_as), recipe)
        st.session_state.graded = task, _graded(words, recipe, files, merges)
    _results(st.session_state.graded[1])


def _handed_in() -> list[File]:
    """Each upload joins those before it, and replaces one of the same name."""
    label = "Students' files for the recipe and corpus above: a file or zip each, or one zip with a folder each"
    new = uploads.take(label, "homework", limits.FILE_BYTES, several=True)
    key = st.session_state.pop("handed_in", None)
    files = store.homework.get(key) or []
    if key and not files:
        plain.notice(
            "warning", "The server needed the memory, and no longer holds the earlier files. Upload them again."
        )
    if new:
        with plain.errors_shown():
            together = list({file.name: file for file in [*files, *new]}.values())
            key, files = store.hold_homework(together), together
    if files:
        st.session_state.handed_in = key
        st.button(
            f"Remove the {counted(len(files), 'uploaded file')}", on_click=st.session_state.pop, args=["handed_in"]
        )
    return files


def _graded(words: dict[str, int], recipe: Recipe, files: Sequence[File], merges: int | None) -> pd.DataFrame:
    students, rows = students_in(files[0].name, uncached(files)), []
    with plain.progress_bar() as progress:
        for grade in grade_all(words, recipe, students, merges):
            rows.append(asdict(grade))
            progress(len(rows) / len(students), "Grading")
    return pd.DataFrame(rows).astype(dict.fromkeys(["first_difference", "expected_count", "submitted_count"], "Int64"))


def _results(table: pd.DataFrame) -> None:
    st.write(" · ".join(f"{(table.verdict == verdict).sum()} {verdict}" for verdict in _VERDICTS))
    order = [
        "name",
        "verdict",
        "first_difference",
        "expected",
        "expected_count",
        "submitted",
        "submitted_count",
        "message",
    ]
    shown = table[order].assign(verdict=table.verdict.map(_VERDICTS))
    st.dataframe(
        shown.rename(columns=lambda name: name.replace("_", " ").capitalize()), hide_index=True, placeholder=""
    )
    inputs.csv_download("Download as CSV", table, "grades.csv", "grades_csv")
