"""Aggregate a table for a chart, and remember which rows are behind each mark."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tokenizer.engine.text.conventions import Conventions
from tokenizer.showing import label

FEW_RANKS = 300  # so few fit on a linear axis, a mark each
OTHER = "all others"
_EXAMPLES, _LONGEST_EXAMPLE = 5, 20
_MOST_STRETCHES, _FEWEST_IN_STRETCH = 50, 12


@dataclass(frozen=True)
class Breakdown:
    rows: pd.DataFrame  # one for each mark: its keys, mark, count and examples
    members: pd.DataFrame
    marks: "pd.Series[Any]"  # each member's mark

    def behind(self, marks: Iterable[int]) -> pd.DataFrame:
        return self.members.loc[self.marks.index[self.marks.isin(list(marks))]]

    def between(self, column: str, low: float, high: float) -> pd.DataFrame:
        """Only those that some mark stands for."""
        drawn = self.behind(self.rows["mark"])
        return drawn[drawn[column].between(low, high)]

    @property
    def commonest(self) -> tuple[Any, float]:
        """The name of the mark with the highest count, and its share."""
        counts = self.rows["count"]
        return self.rows["name"].iloc[int(counts.argmax())], float(counts.max() / counts.sum())

    def per_mark(self, column: str) -> Any:
        return self.members.loc[self.marks.index, column].astype(float).groupby(self.marks)

    def having(self, **columns: Any) -> "Breakdown":
        return Breakdown(self.rows.assign(**columns), self.members, self.marks)


def breakdown(members: pd.DataFrame, conventions: Conventions, **keys: "pd.Series[Any]") -> Breakdown:
    """Group the members by the keys. One that lacks a key is left out. A group's first members are its examples."""
    groups = pd.DataFrame(keys).dropna().groupby(list(keys), observed=True)
    marks = groups.ngroup()
    rows = groups.size().reset_index(name="count")
    first = marks.groupby(marks).head(_EXAMPLES)
    examples: list[list[str]] = [[] for _ in rows.index]
    for mark, token in zip(first, members.loc[first.index, "stored"], strict=True):
        examples[mark].append(short_label(token, conventions))
    return Breakdown(rows.assign(mark=rows.index, examples=list(map(" · ".join, examples))), members, marks)


def short_label(token: str, conventions: Conventions) -> str:
    shown = label(token, conventions)
    # The length tells apart long runs of one character.
    return shown if len(shown) <= _LONGEST_EXAMPLE else f"{shown[: _LONGEST_EXAMPLE - 6]}… ({len(token)})"


def even_edges(values: "pd.Series[Any]") -> list[int]:
    """Edges of stretches of one round width, each wide enough to hold a fair number of values."""
    end = int(values.max()) + 1
    least = end / max(1, min(_MOST_STRETCHES, max(4, len(values) // _FEWEST_IN_STRETCH)))
    power = 10 ** math.floor(math.log10(max(least, 1)))
    width = next(power * step for step in (1, 2, 3, 4, 5, 10) if power * step >= least)
    edges = list(range(0, end, width))
    # A sliver at the end would be mostly noise, so it joins the stretch before.
    return [*(edges[:-1] if len(edges) > 1 and end - edges[-1] < width / 2 else edges), end]


def growing_edges(end: int, stretches: int) -> list[int]:
    """Edges of stretches that look even on a logarithmic axis."""
    if end <= FEW_RANKS:
        return list(range(end + 1))
    return [0, *sorted({round(edge) for edge in np.geomspace(1, max(end, 1), stretches)})]


def stretch_of(values: "pd.Series[Any]", edges: list[int]) -> dict[str, "pd.Series[Any]"]:
    """The keys `low` and `high` of the stretch that each value is in. `high` is excluded."""
    known = values.dropna()
    at = np.searchsorted(edges, known.to_numpy(dtype="int64"), side="right").clip(1, len(edges) - 1)
    bounds = np.array(edges)
    return {"low": pd.Series(bounds[at - 1], known.index), "high": pd.Series(bounds[at], known.index)}


def top_few(values: "pd.Series[Any]", most: int) -> "pd.Series[Any]":
    """The commonest values in that order, with the others under one name."""
    counts = values.value_counts()
    names = [str(name) for name in counts.index[counts > 0]]
    kept = names if len(names) <= most + 1 else names[:most]
    few = values.astype("category").cat.set_categories([*kept, OTHER])
    return few.where(few.notna() | values.isna(), OTHER).cat.remove_unused_categories()
