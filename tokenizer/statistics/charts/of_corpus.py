"""Charts of what a tokenizer does to a corpus."""

from collections.abc import Iterator

import altair as alt
import pandas as pd

from tokenizer import samples
from tokenizer.engine.text.conventions import Conventions
from tokenizer.engine.tokenizer import Tokenizer
from tokenizer.errors import counted
from tokenizer.statistics import corpus_measures as measures
from tokenizer.statistics.charts import drawing
from tokenizer.statistics.charts.drawing import BLUE, FAINT, ORANGE, Chart, count_tip, finished
from tokenizer.statistics.rank_measures import Order
from tokenizer.statistics.usage import Usage

_MOST_OF_THE_SAVING, _SLIGHT_SAVING = 0.9, 0.1
_FEWEST_FIRING = 3


def corpus_charts(
    tokenizer: Tokenizer, tokens: pd.DataFrame, order: Order, text: str, counts: Usage
) -> Iterator[Chart]:
    conventions = tokenizer.conventions
    used = measures.counted_tokens(tokens, counts.uses)
    if len(counts.fires) < _FEWEST_FIRING or order.tokens.empty:
        merges = tokenizer.merge_count
        yield Chart(
            "How big should the vocabulary be, which merges fire, and which tokens are stepping stones?",
            f"The corpus uses {len(counts.fires)} of the {counted(merges, 'merge')}, too few to chart. "
            "Paste text like that which the tokenizer was trained on."
            if merges
            else "These questions are about merges, and this tokenizer has none.",
        )
    else:
        yield _curve(order, counts, conventions)
        yield _firing(tokens, counts, tokenizer.merge_count, conventions)
        yield _rank_against_uses(used, tokenizer.merge_count, conventions)
        yield _stepping_stones(tokens, counts, conventions)
    yield _lengths(used, conventions)
    yield _words(tokenizer, text)
    yield _frequencies(used, conventions)
    if len(order.tokens):
        yield _vocabulary_used(order, counts, conventions)


def _curve(order: Order, counts: Usage, conventions: Conventions) -> Chart:
    found = measures.curve(order, counts, conventions)
    merges, most = max(counts.curve), counts.curve[0]
    x = alt.X("merges:Q", **drawing.logarithmic("Merges used", 0, merges))
    y = alt.Y("tokens:Q", title="Tokens in the corpus", axis=drawing.whole_axis(most))
    tips = [count_tip("Merges used", "merges"), count_tip("Tokens in the corpus", "tokens")]
    drawn = alt.layer(alt.Chart().mark_line(color=BLUE).encode(x=x, y=y), drawing.dots(x, y, tips, size=30))
    goal = most - _MOST_OF_THE_SAVING * (most - counts.tokens)
    enough = min(limit for limit, tokens in counts.curve.items() if tokens <= goal)
    reading = "Each point is an exact encoding with only that many merges. " + (
        f"The first {enough:,} of {merges:,} give at least {_MOST_OF_THE_SAVING:.0%} of the saving."
        if (saving := 1 - counts.tokens / most) > _SLIGHT_SAVING
        else f"All of them save only {saving:.1%}, so this corpus is unlike their training text."
    )
    return finished("How big should the vocabulary be?", reading, drawn, found, "rank")


def _firing(tokens: pd.DataFrame, counts: Usage, merges: int, conventions: Conventions) -> Chart:
    found = measures.firing(tokens, counts, merges, 70, conventions)
    x = alt.X("rank:Q", **drawing.logarithmic("Merge rank", 0, merges))
    y = alt.Y("mean:Q", **drawing.logarithmic("Times fired", found.rows["mean"].min(), found.rows["mean"].max()))
    tips = [*drawing.stretch_tips("rank"), count_tip("Mean times fired", "mean", ",.3~r")]
    reading = (
        "A merge fires when it joins a pair. A dot is one rank, or the mean of a few. "
        f"{merges - len({rank for rank, _ in counts.fires}):,} of {merges:,} ranks never fire here."
    )
    return finished("How often does each merge fire?", reading, drawing.dots(x, y, tips), found, "rank")


def _rank_against_uses(used: pd.DataFrame, merges: int, conventions: Conventions) -> Chart:
    question = "Are early tokens the frequent ones?"
    if used["rank"].isna().all():
        return Chart(question, "No merged token is in the result.")
    found = measures.rank_against_uses(used, conventions)
    x = alt.X("rank:Q", **drawing.logarithmic("Merge rank", 0, merges))
    y = alt.Y("uses:Q", **drawing.logarithmic("Uses in the result", 1, found.rows["uses"].max()))
    size = alt.Size(
        "count:Q",
        scale=alt.Scale(type="sqrt", domain=[1, max(20, found.rows["count"].max())], range=[18, 110]),
        legend=None,
    )
    drawn = drawing.dots(x, y, [count_tip("Rank", "rank"), count_tip("Uses", "uses"), count_tip()]).encode(size=size)
    reading = "A larger dot is more tokens. An early token that is rare here is mostly merged on into longer ones."
    return finished(question, reading, drawn, found, "rank")


def _stepping_stones(tokens: pd.DataFrame, counts: Usage, conventions: Conventions) -> Chart:
    question = "Which tokens are only stepping stones?"
    if not counts.stepping_stones:
        return Chart(question, "None here: every token that a merge makes is also in the result.")
    found = measures.stepping_stones(tokens, counts, conventions)
    reading = (
        "A stepping stone is made on the way to longer tokens and is never in the result. "
        f"This corpus has {len(found.members):,}; these are made most often."
    )
    return finished(question, reading, drawing.bars(found, "Times made", "Token"), found)


def _vocabulary_used(order: Order, counts: Usage, conventions: Conventions) -> Chart:
    found = measures.vocabulary_used(order, counts, conventions)
    fills = dict(zip(measures.USE_STATES, (BLUE, ORANGE, FAINT), strict=True))
    reading = "Each column is a stretch of the vocabulary. A short corpus leaves most of a large one unused."
    return drawing.stacked_shares("How much of the vocabulary is used?", reading, found, order, "State", fills)


def _frequencies(used: pd.DataFrame, conventions: Conventions) -> Chart:
    question = "How unevenly are tokens used?"
    if used["uses"].nunique() == 1:
        return Chart(question, "Every token in the result is used equally often.")
    found = measures.frequencies(used, conventions)
    x = alt.X("place:Q", **drawing.logarithmic("Place by frequency", 1, len(used)))
    y = alt.Y("uses:Q", **drawing.logarithmic("Uses in the result", 1, found.rows["uses"].max()))
    drawn = drawing.dots(x, y, [count_tip("Place", "place"), count_tip("Mean uses", "uses", ",.1~f")])
    reading = "The commonest token is on the left. Natural text gives a nearly straight line, known as Zipf's law."
    return finished(question, reading, drawn, found, "place")


def _lengths(used: pd.DataFrame, conventions: Conventions) -> Chart:
    question = "How many bytes does a token cover?"
    if used["bytes"].nunique() == 1:
        return Chart(question, f"Every token in the result is {counted(int(used['bytes'].max()), 'byte')} long.")
    ordinary = used[used["kind"] != "special"]
    if ordinary.empty:
        return Chart(question, "The result has only special tokens.")
    found = measures.lengths_in_use(ordinary, conventions)
    reading = "Every use of a token counts, so short common tokens weigh more here than in the vocabulary."
    return finished(question, reading, drawing.columns(found, "Length in bytes", "Uses"), found)


def _words(tokenizer: Tokenizer, text: str) -> Chart:
    question = "Into how many tokens is a word cut?"
    found = measures.tokens_in_words(tokenizer, text)
    if found.rows.empty:
        return Chart(question, "The corpus has no letters or digits.")
    reading = "A word here is a run of letters and digits, without its punctuation."
    if found.rows["value"].min() == 0:
        reading += " A word with 0 tokens is dropped."
    if len(text) > measures.WORD_SAMPLE:
        reading += f" Measured on the first {measures.WORD_SAMPLE:,} characters."
    return finished(question, reading, drawing.columns(found, "Tokens in the word", "Words"), found)


def language_chart(tokenizer: Tokenizer, tokens: pd.DataFrame) -> Chart:
    question = "What does one passage cost in each language?"
    found = measures.language_costs(tokenizer, tokens, samples.languages())
    rows = found.rows
    if rows["lost"].min() > 0.5:
        return Chart(question, "This tokenizer loses over half of the passage in every language, so no count is fair.")
    fair = rows["lost"] == 0
    found = found.having(
        state=fair.map({True: "encoded whole", False: "part is dropped or unknown"}),
        note=[
            f"{count:,} · " + (f"{max(lost, 0.01):.0%} lost" if lost else f"{multiple:.1f}×" if fair[0] else "whole")
            for count, multiple, lost in zip(rows["count"], rows["multiple"], rows["lost"], strict=True)
        ],
    )
    fills = {"encoded whole": BLUE, "part is dropped or unknown": ORANGE}
    colour = drawing.colours("state", fills, found.rows, with_legend=not fair.all())
    reading = "Our own passage, model-translated from English, and not the corpus. " + (
        "2.0× means twice the tokens of the English." if fair.all() else "A language that loses text only looks cheap."
    )
    drawn = drawing.bars(found, "Tokens", "Language", colour, [count_tip("Lost", "lost", ".0%")], room=1.4)
    return finished(question, reading, drawn, found)
