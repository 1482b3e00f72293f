"""How tokens change along the merge ranks."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import pandas as pd

from tokenizer.engine.text.conventions import Conventions
from tokenizer.spec import Model
from tokenizer.statistics.breakdown import Breakdown, breakdown, even_edges, short_label, stretch_of, top_few
from tokenizer.statistics.tables import among, looked_up, ordinary
from tokenizer.vocabulary.kinds import NO_SCRIPT
from tokenizer.vocabulary.merges import Merge

_MOST_SCRIPTS, _MOST_PARTS = 7, 12
_TOO_THIN = 0.1  # a share of the tokens

_SPARE_SLOT = r"\[unused\d+\]"  # BERT's first thousand ids, which were not learnt from any text


class Order(NamedTuple):
    """The tokens from first learnt, or likeliest, to last."""

    tokens: pd.DataFrame
    column: str
    name: str


def order_of(tokens: pd.DataFrame, model: Model) -> Order:
    """Without merges, the nearest thing to rank: Unigram's scores, or else the ids."""
    plain = ordinary(tokens)
    if model.kind == "BPE":
        return Order(plain.dropna(subset="rank").sort_values("rank", kind="stable"), "rank", "merge rank")
    if model.kind != "Unigram":
        return Order(plain[~plain["stored"].str.fullmatch(_SPARE_SLOT)], "id", "id")
    best_first = sorted(zip(model.scores, model.vocab, strict=True), key=lambda entry: -entry[0])
    places = looked_up(plain, {token: place for place, (_, (token, _)) in enumerate(best_first)})
    by_score = plain.assign(place=places).dropna(subset="place").sort_values("place")
    return Order(by_score.assign(place=range(len(by_score))), "place", "place by score")


def _stretches(order: Order) -> dict[str, "pd.Series[int]"]:
    positions = order.tokens[order.column]
    return stretch_of(positions, even_edges(positions))


def length_along(order: Order, conventions: Conventions) -> Breakdown:
    found = breakdown(order.tokens, conventions, **_stretches(order))
    lengths = found.per_mark("bytes")
    return found.having(
        mean=lengths.mean(), short=lengths.quantile(0.1, "nearest"), long=lengths.quantile(0.9, "nearest")
    )


def shares_along(
    order: Order, names: "pd.Series[Any]", conventions: Conventions, hidden: Collection[str] = ()
) -> Breakdown:
    """For each stretch, the share of its tokens under each name, stacked from `bottom` to `top`."""
    found = breakdown(order.tokens, conventions, **_stretches(order), name=names)
    share = found.rows["count"] / found.rows.groupby("low")["count"].transform("sum")
    rows = found.rows.assign(share=share)[~found.rows["name"].isin(hidden)]
    top = rows.groupby("low")["share"].cumsum().clip(upper=1)
    return Breakdown(rows.assign(bottom=(top - rows["share"]).clip(lower=0), top=top), found.members, found.marks)


def scripts_along(order: Order, conventions: Conventions) -> tuple[Breakdown, str]:
    """Where one script would hide the rest, it is left out with the tokens that have no letters, and named."""
    names = top_few(order.tokens["script"], _MOST_SCRIPTS)
    main = next((name for name in names.cat.categories if name != NO_SCRIPT), "")
    hidden = [main, NO_SCRIPT]
    if not 0 < (~names.isin(hidden)).mean() < _TOO_THIN:
        return shares_along(order, names, conventions), ""
    return shares_along(order, names, conventions, hidden), main


def reused_parts(order: Order, makings: Mapping[str, Merge], conventions: Conventions) -> Breakdown:
    """The tokens that are a part of the most others. A member is a token built from the part."""
    reuse = Counter(part for merge in makings.values() for part in dict.fromkeys((merge.left, merge.right)))
    built: dict[str, list[str]] = {part: [] for part, _ in reuse.most_common(_MOST_PARTS)}
    for token, (_, left, right) in makings.items():
        for part in built.keys() & {left, right}:
            built[part].append(token)
    wholes = among(order.tokens, (token for tokens in built.values() for token in tokens))
    members = pd.concat([among(wholes, tokens).assign(part=at) for at, tokens in enumerate(built.values())])
    members = members.reset_index(drop=True)
    found = breakdown(members.drop(columns="part"), conventions, part=members["part"])
    parts = list(built)
    return found.having(name=[short_label(parts[at], conventions) for at in found.rows["part"]])


def id_against_rank(order: Order, conventions: Conventions) -> Breakdown:
    """A mark for each cell of a grid, at the middle of its tokens."""
    tokens = order.tokens
    cells = {f"{name}_cell": tokens[name] // (int(tokens[name].max()) // 50 + 1) for name in ("rank", "id")}
    found = breakdown(tokens, conventions, **cells)
    return found.having(**{name: found.per_mark(name).mean().round() for name in ("rank", "id")})
