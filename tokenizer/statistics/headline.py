"""A tokenizer's headline numbers. docs/measures.md defines them."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from tokenizer.statistics.tables import ordinary
from tokenizer.vocabulary.merges import Merges


class Measure(NamedTuple):
    name: str
    meaning: str


MEASURES: Mapping[str, Measure] = {
    "tokens": Measure("Tokens", "Distinct ids, added tokens included."),
    "merges": Measure("Merges", "Rules that join two tokens into one."),
    "byte_tokens": Measure("Byte tokens", "How many of the 256 bytes have a token of their own."),
    "partial_utf8_tokens": Measure("Partial UTF-8", "Tokens of two bytes or more that are not whole characters."),
    "longest_token_bytes": Measure("Longest, bytes", "The length of the longest token that is not special."),
    "max_merge_depth": Measure("Merge depth", "The levels of the tallest merge tree."),
    "unreachable_tokens": Measure("Unreachable", "Tokens that no text gives, apart from special tokens and bytes."),
}


def quick_numbers(tokens: pd.DataFrame, merges: Merges) -> dict[str, int]:
    plain = ordinary(tokens)
    return {
        "tokens": int(tokens["id"].nunique()),
        "merges": len(merges),
        "byte_tokens": len(set(plain.loc[plain["bytes"] == 1, "data"])),
        "partial_utf8_tokens": int((plain["kind"] == "partial UTF-8").sum()),
        "longest_token_bytes": int(plain["bytes"].max()) if len(plain) else 0,
    }


def scanned_numbers(depths: Mapping[str, int], unreachable: list[str]) -> dict[str, int]:
    return {"max_merge_depth": max(depths.values(), default=0), "unreachable_tokens": len(unreachable)}
