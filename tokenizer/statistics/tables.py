"""The vocabulary and the merges as tables."""

from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any

import pandas as pd

from tokenizer.engine.text.alphabet import is_utf8, to_text
from tokenizer.engine.text.conventions import Conventions
from tokenizer.spec import Spec
from tokenizer.vocabulary.kinds import KINDS, kinds_of, script_of_text
from tokenizer.vocabulary.merges import Merge, Merges


def token_table(spec: Spec, merges: Merges) -> pd.DataFrame:
    """A row for each token, by id: id, stored, data, text, bytes, characters, kind, script and rank."""
    entries = sorted(dict.fromkeys([*spec.model.ids.items(), *spec.added_ids.items()]), key=itemgetter(1))
    stored = [token for token, _ in entries]
    table = _token_columns(stored, Conventions.of(spec))
    data, texts = table["data"].tolist(), table["text"].tolist()
    scripts = [
        "Latin" if raw.lstrip().isalpha() else script_of_text(text) for raw, text in zip(data, texts, strict=True)
    ]
    whole = list(map(is_utf8, data))
    return table.assign(
        id=pd.Series([id_ for _, id_ in entries], dtype="int64"),
        bytes=pd.Series(list(map(len, data)), dtype="int64"),
        characters=pd.Series(list(map(len, texts)), dtype="Int64").where(pd.Series(whole, dtype=bool)),
        kind=pd.Categorical(kinds_of(spec, zip(stored, texts, scripts, whole, strict=True)), list(KINDS)),
        script=pd.Categorical(scripts),
        rank=_whole_numbers(map(merges.ranks.get, stored)),
    ).pipe(_without_scripts_for_specials)


def merge_table(spec: Spec, merges: Merges, makings: Mapping[str, Merge]) -> pd.DataFrame:
    """A row for each merge, by rank: rank, left, right, and the id, stored, data and text of what it gives."""
    model = spec.model
    listed = [Merge(rank, *pair) for rank, pair in enumerate(model.merges)] if merges.is_listed else makings.values()
    ranks, lefts, rights = zip(*sorted(listed), strict=True) if listed else ((), (), ())
    stored = list(map(model.join, lefts, rights))
    return _token_columns(stored, Conventions.of(spec)).assign(
        rank=pd.Series(ranks, dtype="int64"),
        left=pd.Series(lefts, dtype=object),
        right=pd.Series(rights, dtype=object),
        id=_whole_numbers(map(model.ids.get, stored)),
    )


def ordinary(tokens: pd.DataFrame) -> pd.DataFrame:
    return tokens[tokens["kind"] != "special"]


def looked_up(tokens: pd.DataFrame, values: Mapping[str, int]) -> "pd.Series[Any]":
    """A column of the value for each token."""
    return _whole_numbers(map(values.get, tokens["stored"].tolist())).set_axis(tokens.index)


def among(tokens: pd.DataFrame, stored: Iterable[str]) -> pd.DataFrame:
    return tokens[looked_up(tokens, dict.fromkeys(stored, 1)).notna()]


def _whole_numbers(values: Iterable[int | None]) -> "pd.Series[Any]":
    return pd.Series(list(values), dtype="float64").astype("Int64")


def _token_columns(stored: Sequence[str], conventions: Conventions) -> pd.DataFrame:
    """Held as objects, because pandas' own strings cannot carry part of a character."""
    data = list(map(conventions.bytes_of, stored))
    return pd.DataFrame({"stored": stored, "data": data, "text": list(map(to_text, data))}, dtype=object)


def _without_scripts_for_specials(tokens: pd.DataFrame) -> pd.DataFrame:
    return tokens.assign(script=tokens["script"].where(tokens["kind"] != "special"))
