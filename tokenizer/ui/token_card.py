"""Everything about one token. The address names it: /vocabulary?token=ID."""

from typing import Any

import pandas as pd
import streamlit as st

from tokenizer.analysis import card
from tokenizer.analysis.tokens import KINDS, among
from tokenizer.errors import brief, counted, shortened
from tokenizer.showing import label, opening
from tokenizer.ui import components, plain
from tokenizer.ui import vocabulary_tables as tables
from tokenizer.ui.store import Loaded
from tokenizer.ui.vocabulary_list import token_list

_MOST_LISTED, _LONGEST_TITLE = 24, 60


def choose(id_: int) -> None:
    st.query_params["token"] = str(id_)


def token_card(loaded: Loaded) -> None:
    asked = st.query_params.get("token")
    with st.container(border=True, key="card"), plain.errors_shown():
        if asked is None:
            plain.text("Choose a row to see the token's bytes, its merge tree and its relatives.", "No token chosen.")
        elif not (asked.isdecimal() and len(asked) <= 10 and int(asked) in loaded.spec.spellings):
            plain.notice(
                "warning", f"This tokenizer has no token with the id {brief(asked, 20)}. Choose one in the table."
            )
        else:
            _card(loaded, int(asked))
    if asked is not None:
        components.attention("card", asked)


def _card(loaded: Loaded, id_: int) -> None:
    tokens, conventions, merges = tables.tokens(loaded), tables.conventions(loaded), tables.merges(loaded)
    spelling = loaded.spec.spellings[id_]
    with_id = tokens[tokens["id"] == id_]
    row = among(with_id, [spelling]).iloc[0]
    name = label(spelling, conventions)
    title = plain.escaped(shortened(name, _LONGEST_TITLE))
    st.html(f'<p class="te-text"><b style="font-size: 1.5rem"><bdi>{title}</bdi></b> &ensp;id {id_}</p>')
    shares = [other for other in with_id["spelling"] if other != spelling]
    plain.facts(_facts(loaded, row) + [("Same id", tables.reach(loaded).listed(shares))] * bool(shares))

    if merges.making(spelling):
        nodes, whole = card.merge_tree(spelling, merges, conventions)
        remark = "Read upwards. Each number is the rank of that merge." + " The lowest levels are left out." * (
            not whole
        )
        plain.text(remark, "Merge tree.", small=True)
        components.figure("merge_tree", nodes=nodes)
    _relatives(loaded, card.variants(tokens, spelling, row["text"]), "Case and space variants", "variants")
    if len(merges):
        _relatives(loaded, among(tokens, merges.built_from(spelling)), "Tokens built from it", "built")


def _facts(loaded: Loaded, row: "pd.Series[Any]") -> list[tuple[str, str]]:
    spelling, data = row["spelling"], row["data"]
    hexadecimal = _first([f"{byte:02X}" for byte in data[: _MOST_LISTED + 1]], " ")
    return [
        ("Kind", f"{row['kind']}: {KINDS[row['kind']]}"),
        ("Spelling", opening(spelling, 200)),
        ("Bytes", f"{hexadecimal} ({counted(len(data), 'byte')})"),
        ("Code points", _first(card.code_points(row["text"][: _MOST_LISTED + 1]), ", ") or "none"),
        *_origin(loaded, spelling, row["kind"] == "special"),
        ("Can text reach it?", tables.reach(loaded).verdict(spelling).sentence),
    ]


def _first(items: list[str], between: str) -> str:
    return between.join(items[:_MOST_LISTED]) + " …" * (len(items) > _MOST_LISTED)


def _origin(loaded: Loaded, spelling: str, special: bool) -> list[tuple[str, str]]:
    model, merges, reach = loaded.spec.model, tables.merges(loaded), tables.reach(loaded)
    if model.kind == "Unigram" and not special:
        score = next(score for (token, _), score in zip(model.vocab, model.scores, strict=True) if token == spelling)
        return [("Score", f"{score:.2f}, a log probability: nearer to zero is likelier")]
    if model.kind != "BPE" or special:
        return []
    if (rule := merges.making(spelling)) is None:
        is_symbol = len(merges.symbols(spelling)) == 1 or len(tables.conventions(loaded).bytes_of(spelling)) == 1
        return [("Made by", "no merge" + ": it is a starting symbol" * is_symbol)]
    others = [reach.described(other) for other in merges.rules_for(spelling) if other != rule]
    return [("Made by", reach.described(rule))] + [("Also possible", _first(others, ", "))] * bool(others)


def _relatives(loaded: Loaded, rows: pd.DataFrame, title: str, key: str) -> None:
    plain.text(f"{len(rows):,}" if len(rows) else "none", f"{title}:", small=True)
    if len(rows):
        token_list(rows, tables.conventions(loaded), key, choose, visible_rows=6)
