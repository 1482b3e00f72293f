"""What a vocabulary is made of."""

import re

import pandas as pd

from tokenizer.engine.text.alphabet import NEVER_IN_UTF8
from tokenizer.engine.text.conventions import Conventions
from tokenizer.statistics.breakdown import Breakdown, breakdown, top_few
from tokenizer.statistics.tables import ordinary
from tokenizer.vocabulary.kinds import KINDS

_MOST_LENGTHS, _MOST_SCRIPTS = 24, 9
_NUMBER = re.compile(" ?(0|[1-9][0-9]{0,2})")

BYTE_STATES = ("has a token", "no token", "no token, and never in UTF-8")
NUMBER_FORMS = ("with or without ␣", "only with ␣", "only without ␣", "not one token")


def histogram(members: pd.DataFrame, column: str, conventions: Conventions) -> Breakdown:
    """A mark for each value. A long tail shares the last, whose name ends in +."""
    values = members[column].dropna()
    last = max(_MOST_LENGTHS, int(values.median()) * 2) if len(values) else 0
    counted = breakdown(members, conventions, value=values.clip(upper=last))
    has_tail = len(values) > 0 and values.max() > last
    return counted.having(
        name=[f"{value}+" if has_tail and value == last else str(value) for value in counted.rows["value"]]
    )


def kinds(tokens: pd.DataFrame, conventions: Conventions) -> Breakdown:
    found = breakdown(tokens, conventions, name=tokens["kind"])
    return found.having(meaning=[KINDS[name] for name in found.rows["name"]])


def scripts(tokens: pd.DataFrame, conventions: Conventions) -> Breakdown:
    return breakdown(tokens, conventions, name=top_few(tokens["script"], _MOST_SCRIPTS))


def byte_map(tokens: pd.DataFrame, conventions: Conventions) -> Breakdown:
    single = ordinary(tokens).query("bytes == 1")
    found = breakdown(single, conventions, byte=single["data"].map(ord))
    rows = _with_absent(found.rows, "byte", 256)
    states = [
        BYTE_STATES[0 if count else 2 if byte in NEVER_IN_UTF8 else 1]
        for byte, count in zip(rows["byte"], rows["count"], strict=True)
    ]
    return Breakdown(rows.assign(state=states), found.members, found.marks)


def numbers(tokens: pd.DataFrame, conventions: Conventions) -> Breakdown:
    """Which of 0 to 999 are one token, with a space before or without."""
    numeric = tokens[tokens["kind"] == "number"]
    whole = numeric.iloc[[at for at, text in enumerate(numeric["text"]) if _NUMBER.fullmatch(text)]]
    found = breakdown(whole, conventions, number=whole["text"].map(int))
    texts = set(whole["text"])
    form = dict(zip([(True, True), (True, False), (False, True), (False, False)], NUMBER_FORMS, strict=True))
    forms = [form[f" {number}" in texts, str(number) in texts] for number in range(1_000)]
    return Breakdown(_with_absent(found.rows, "number", 1_000).assign(state=forms), found.members, found.marks)


def _with_absent(rows: pd.DataFrame, key: str, size: int) -> pd.DataFrame:
    """A row for every value of the key. Those without members get marks that no member has."""
    every = pd.DataFrame({key: range(size)}).merge(rows.astype({key: int, "examples": object}), how="left")
    filled = every.fillna({"count": 0, "examples": "none", "mark": -1 - every[key]})
    return filled.astype({"count": int, "mark": int})
