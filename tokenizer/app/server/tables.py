"""The tables behind the Vocabulary and Statistics pages, worked out once for each tokenizer."""

import pandas as pd

from tokenizer.app.server import tasks
from tokenizer.app.server.jobs import Job
from tokenizer.app.server.store import Loaded
from tokenizer.statistics.rank_measures import Order, order_of
from tokenizer.statistics.selecting import learnt_first
from tokenizer.statistics.tables import token_table
from tokenizer.vocabulary.merges import Merge


def tokens(loaded: Loaded) -> pd.DataFrame:
    return loaded.memo("token table", lambda: token_table(loaded.spec, loaded.merges))


def listing(loaded: Loaded) -> pd.DataFrame:
    return loaded.memo("token listing", lambda: learnt_first(tokens(loaded)))


def order(loaded: Loaded) -> Order:
    return loaded.memo("token order", lambda: order_of(tokens(loaded), loaded.spec.model))


def makings(loaded: Loaded) -> Job[dict[str, Merge]]:
    return loaded.job("makings", tasks.find_makings)


def unreachable(loaded: Loaded) -> Job[list[str]]:
    return loaded.job("unreachable tokens", tasks.find_unreachable, loaded.tokenizer is not None)
