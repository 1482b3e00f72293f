"""The tables behind the Vocabulary and Statistics pages, worked out once for each tokenizer."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import pandas as pd

from tokenizer.analysis.merges import Merges, Rule
from tokenizer.analysis.rank_measures import Order, order_of
from tokenizer.analysis.reach import Reach
from tokenizer.analysis.tokens import merge_table, token_table
from tokenizer.engine.conventions import Conventions
from tokenizer.progress import Progress
from tokenizer.ui import courtesy, plain
from tokenizer.ui.store import Loaded

Value = TypeVar("Value")


def _with_progress(loaded: Loaded, name: Hashable, compute: Callable[[Progress], Value]) -> Value:
    with plain.progress_bar() as progress:
        return loaded.memo(name, lambda: compute(progress))


def conventions(loaded: Loaded) -> Conventions:
    return loaded.memo("conventions", lambda: Conventions.of(loaded.spec))


def merges(loaded: Loaded) -> Merges:
    return loaded.memo("merges", lambda: Merges(loaded.spec.model))


def tokens(loaded: Loaded) -> pd.DataFrame:
    @courtesy.urgent()
    def compute() -> pd.DataFrame:
        return token_table(loaded.spec, merges(loaded))

    return loaded.memo("token table", compute)


def order(loaded: Loaded) -> Order:
    return loaded.memo("token order", lambda: order_of(tokens(loaded), loaded.spec.model))


def reach(loaded: Loaded) -> Reach:
    return loaded.memo("reach", lambda: Reach(loaded.spec, merges(loaded), loaded.tokenizer))


def makings(loaded: Loaded) -> dict[str, Rule]:
    return _with_progress(loaded, "makings", merges(loaded).all_makings)


def depths(loaded: Loaded) -> dict[str, int]:
    made = makings(loaded)
    return loaded.memo("depths", lambda: merges(loaded).depths(made))


def merge_rows(loaded: Loaded) -> pd.DataFrame:
    made = {} if merges(loaded).is_listed else makings(loaded)
    return loaded.memo("merge table", lambda: merge_table(loaded.spec, merges(loaded), made))


def unreachable(loaded: Loaded) -> list[str]:
    return _with_progress(loaded, "unreachable tokens", reach(loaded).unreachable)


def is_scanned(loaded: Loaded) -> bool:
    return loaded.remembered("unreachable tokens") is not None
