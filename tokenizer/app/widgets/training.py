"""Train, step through the result, and take it on to the other pages."""

from typing import Any

import streamlit as st

from tokenizer.app.server import store, tasks, workers
from tokenizer.app.server.cache import Cache, digest
from tokenizer.app.server.jobs import Job
from tokenizer.app.server.links import link_of
from tokenizer.app.state import session
from tokenizer.app.widgets import components, sharing, sidebar, waiting
from tokenizer.teaching.recipes import Recipe
from tokenizer.views.lesson import TrainData

_MERGES_KEPT = 300_000  # a recorded lesson weighs about as much as 3,000 merges
_lessons: Cache[tasks.Trained] = Cache(_MERGES_KEPT, lambda trained: 3_000 + len(trained.spec.model.merges))


def training(
    text: str, read_as: str, recipe: Recipe, merges: int, address: dict[str, Any], in_tour: bool = False
) -> None:
    key = digest(text, read_as, repr(recipe), str(merges))
    train = workers.task(tasks.train, text, read_as, recipe, merges)
    spec, recorded, to_try = waiting.result(Job(_lessons, key, train))
    data: TrainData = {
        "signature": key,
        "lesson": recorded,
        "opening": session.opening(),
        "presenting": session.presenting(),
    }
    action = components.train("tour_trainer" if in_tour else "trainer", data, None if in_tour else address)
    if isinstance(action, dict):
        sharing.on_action(action, address, lambda: {"title": recipe.describe(), "lesson": recorded}, page="train")
    if in_tour:
        return
    with st.container(horizontal=True, vertical_alignment="center", key="clutter_result"):
        if st.button("Explore this tokenizer", type="primary", icon=":material/arrow_forward:"):
            session.use(link_of(store.open_spec(key, spec)))
            session.explore(to_try)
        sidebar.download(spec, "Download it as tokenizer.json", "trained")
