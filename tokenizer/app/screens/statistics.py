"""The headline numbers and the three groups of charts on the Statistics page."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from tokenizer.app.server import tables, tasks, workers
from tokenizer.app.server.cache import digest
from tokenizer.app.server.store import Loaded
from tokenizer.app.state import session
from tokenizer.app.widgets import layout, plain, waiting
from tokenizer.app.widgets.gallery import HOW_TO_USE, Gallery
from tokenizer.app.widgets.inputs import corpus_picker
from tokenizer.engine.tokenizer import Tokenizer
from tokenizer.errors import InputError
from tokenizer.progress import Progress
from tokenizer.statistics import headline
from tokenizer.statistics.charts import of_corpus, of_ranks
from tokenizer.statistics.charts.drawing import Chart
from tokenizer.statistics.charts.of_vocabulary import VOCABULARY_CHARTS
from tokenizer.statistics.usage import Usage, usage

_SCANNED_UNASKED = 60_000  # tokens
_NOTICEABLE_LOSS = 0.001
_ORDER_NAMES = {
    "rank": "A merge's rank is its place in the order of learning, from 0.",
    "place": "Unigram has no merges, so no merge trees or reused parts. These charts put its tokens in order of score, "
    "likeliest first.",
    "id": "This kind of tokenizer has no merges, so no merge trees or reused parts. These charts go by id instead.",
}


def _numbers(cells: Sequence[tuple[str, str, str]]) -> None:
    """Each is a name, a value and a meaning. Smaller than Streamlit's own metrics, so that charts stay in view."""
    drawn = "".join(
        f'<div title="{plain.escaped(meaning)}"><div class="te-small">{plain.escaped(name)}</div>'
        f'<div style="font-size: 1.5rem; line-height: 1.2">{plain.escaped(value)}</div></div>'
        for name, value, meaning in cells
    )
    st.html(f'<div style="display: flex; flex-wrap: wrap; gap: .4rem 1.8rem">{drawn}</div>')


class Headline:
    """The quick numbers show at once. Those that need a scan of every token follow when the charts are drawn."""

    def __init__(self, loaded: Loaded) -> None:
        self._loaded = loaded
        self._quick = loaded.memo(
            "headline", lambda: headline.quick_numbers(tables.tokens(loaded), tables.merges(loaded))
        )
        with st.container(horizontal=True, vertical_alignment="center", key="headline"):
            self._place, button = st.empty(), st.empty()
            with st.popover("Terms", type="tertiary", icon=":material/help:"):
                plain.facts(list(headline.MEASURES.values()))
        self._status = st.container(gap=None)
        self._wanted = tables.unreachable(loaded).finished() is not None or self._quick["tokens"] <= _SCANNED_UNASKED
        if not self._wanted and button.button("Scan", help="Find the merge depth and the unreachable tokens."):
            self._wanted = True
            button.empty()
        self._show(loaded.memos.get("scanned numbers") or {})

    def finish(self) -> None:
        loaded = self._loaded
        if self._wanted and loaded.memos.get("scanned numbers") is None:
            with self._status, plain.errors_shown():
                scanned = headline.scanned_numbers(_depths(loaded), waiting.result(tables.unreachable(loaded)))
                self._show(loaded.memo("scanned numbers", lambda: scanned))

    def _show(self, scanned: dict[str, int]) -> None:
        numbers = self._quick | scanned
        with self._place:
            _numbers(
                [
                    (name, f"{numbers[key]:,}" if key in numbers else "…" if self._wanted else "?", meaning)
                    for key, (name, meaning) in headline.MEASURES.items()
                    if numbers["merges"] or key != "max_merge_depth"
                ]
            )


def _depths(loaded: Loaded) -> dict[str, int]:
    makings = waiting.result(tables.makings(loaded))
    return loaded.memo("depths", lambda: tables.merges(loaded).depths(makings))


def vocabulary_tab(loaded: Loaded) -> None:
    tokens, conventions = tables.tokens(loaded), tables.conventions(loaded)
    if tokens.empty:
        plain.notice("note", "This file has no tokens.")
        return
    st.caption(HOW_TO_USE)
    # One by one, so that the browser draws the first while the rest are worked out.
    charts = (loaded.memo(make, partial(make, tokens, conventions)) for make in VOCABULARY_CHARTS)
    Gallery(loaded.key, conventions).add(charts)


def ranks_tab(loaded: Loaded) -> None:
    order, conventions = tables.order(loaded), tables.conventions(loaded)
    if order.tokens.empty:
        plain.notice("note", "No merge makes any token in this file, so there are no ranks to chart.")
        return
    st.caption(f"{_ORDER_NAMES[order.column]} Drag across a range to list its tokens.")
    status, gallery = st.container(gap=None), Gallery(loaded.key, conventions)
    gallery.add([loaded.memo("length chart", lambda: of_ranks.length_chart(order, conventions))])
    if order.column == "rank":
        gallery.add([_text_chart(loaded)])
    gallery.add(loaded.memo("share charts", lambda: of_ranks.share_charts(order, conventions)))
    if order.column != "rank":
        return
    with status:
        makings, depths = waiting.result(tables.makings(loaded)), _depths(loaded)
    gallery.add(loaded.memo("tree charts", lambda: list(of_ranks.tree_charts(order, makings, depths, conventions))))
    gallery.add([loaded.memo("id chart", lambda: of_ranks.id_chart(order, conventions))])


def _text_chart(loaded: Loaded) -> Chart:
    """Kept in the session: every visitor has another text, and theirs would crowd out what all share."""
    question, tokenizer, view = of_ranks.TEXT_QUESTION, loaded.tokenizer, session.view()
    if tokenizer is None:
        return Chart(question, "This file cannot run, so it cannot encode your text.")
    signature = digest(loaded.key, view.input, view.text)
    if st.session_state.get("text_chart", ("",))[0] != signature:
        try:
            counts = usage(tokenizer, view.content(tokenizer))
            chart = of_ranks.text_chart(tables.tokens(loaded), counts, tokenizer.merge_count, tokenizer.conventions)
        except InputError as error:
            chart = Chart(question, f"The text on the Explore page cannot be encoded. {error}")
        st.session_state.text_chart = signature, chart
    kept: Chart = st.session_state.text_chart[1]
    return kept


def corpus_tab(loaded: Loaded) -> None:
    if (tokenizer := layout.runnable(loaded)) is None or (text := corpus_picker()) is None:
        return
    tokens, order = tables.tokens(loaded), tables.order(loaded)

    def measure(progress: Progress) -> tuple[Usage, list[Chart]]:
        counts = workers.run(tasks.measure_corpus, loaded.spec, text, progress=progress)
        progress(1, "Drawing the charts")
        return counts, list(of_corpus.corpus_charts(tokenizer, tokens, order, text, counts)) if counts.tokens else []

    (counts, charts), _ = waiting.result(loaded.on_corpus("charts", text, measure))
    if counts.tokens:
        _corpus_summary(tokenizer, counts)
    else:
        plain.notice("warning", "This text gives no tokens: it is blank, or all of it is dropped. Try another.")
    languages = loaded.memo("language chart", lambda: of_corpus.language_chart(tokenizer, tokens))
    Gallery(loaded.key + digest(text), tokenizer.conventions).add([*charts[:1], languages, *charts[1:]])


def _corpus_summary(tokenizer: Tokenizer, counts: Usage) -> None:
    size = len(tokenizer.spec.tokens_by_id)
    cells = [
        ("Corpus bytes", f"{counts.bytes:,}", "The size of the text in UTF-8."),
        ("Corpus tokens", f"{counts.tokens:,}", "Without inserted tokens, truncation or padding."),
        ("Bytes per token", f"{counts.bytes_per_token:.2f}", "Dropped text is left out. Higher is cheaper."),
        ("Tokens per word", f"{counts.tokens / max(counts.words, 1):.2f}", "A word is what lies between whitespace."),
        ("Vocabulary used", f"{len(counts.uses):,} ({len(counts.uses) / size:.1%})", "Distinct tokens in the result."),
    ]
    with st.container(key="corpus_numbers"):
        _numbers(cells)
    if counts.lost_share >= _NOTICEABLE_LOSS:
        plain.notice(
            "warning",
            "It is dropped or becomes the unknown token, so the counts here are lower than a full encoding would give.",
            f"{counts.lost_share:.1%} of this corpus is lost.",
        )
