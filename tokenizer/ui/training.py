"""Train, step through the result, and take it on to the other pages."""

from typing import Any

import streamlit as st

from tokenizer.errors import counted
from tokenizer.spec import Spec
from tokenizer.training.corpus import count_words, read_corpus
from tokenizer.training.recipes import Recipe
from tokenizer.ui import components, courtesy, plain, session, sharing, sidebar, store
from tokenizer.views import lesson

_MERGES_KEPT = 300_000  # a recorded lesson weighs about as much as 3,000 merges
_lessons: store.Cache[tuple[Spec, dict[str, Any], str]] = store.Cache(
    _MERGES_KEPT, lambda entry: 3_000 + len(entry[0].model.merges)
)


def training(
    text: str, read_as: str, recipe: Recipe, merges: int, address: dict[str, Any], in_tour: bool = False
) -> None:
    key = store.digest(text, read_as, repr(recipe), str(merges))

    def train() -> tuple[Spec, dict[str, Any], str]:
        with courtesy.giving_way():
            corpus = read_corpus(text, read_as)
            words = count_words(corpus, recipe)
        trainer, recorded = lesson.train(words, recipe, merges, progress)
        if corpus.from_counts:
            recorded["remark"] += f" The corpus was read as {counted(len(corpus.texts), 'word count')}."
        to_try = " ".join(word.strip() for word, _ in corpus.texts[:8]) if corpus.from_counts else text.strip()[:80]
        return trainer.spec("Trained here"), recorded, to_try

    with plain.progress_bar() as progress:
        spec, recorded, to_try = _lessons.get_or_compute(key, train)
    event = components.train(
        key="tour_trainer" if in_tour else "trainer",
        data={
            "signature": key,
            "lesson": recorded,
            "opening": session.opening(),
            "presenting": session.presenting(),
            "address": None if in_tour else address,
        },
        on_action_change=lambda: None,
    )
    if isinstance(event.action, dict):
        sharing.on_action(event.action, address, lambda: {"title": recipe.describe(), "lesson": recorded}, page="train")
    if in_tour:
        return
    with st.container(horizontal=True, vertical_alignment="center", key="clutter_result"):
        if st.button("Explore this tokenizer", type="primary", icon=":material/arrow_forward:"):
            session.use(session.link_of(store.open_spec(key, spec)))
            session.explore(to_try)
        sidebar.download(spec, "Download it as tokenizer.json", "trained")
