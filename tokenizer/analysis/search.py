"""Find rows in a table of tokens or merges."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import regex

from tokenizer import limits
from tokenizer.engine.alphabet import is_utf8, to_bytes
from tokenizer.engine.conventions import Conventions
from tokenizer.engine.dialects import to_oniguruma, to_python
from tokenizer.engine.tokenizer import as_text
from tokenizer.errors import InputError, brief

Mode = Literal["Text", "Regex", "Id"]
Bounds = tuple[int | None, int | None]


_SHORT, _MOST_WAYS, _SECONDS_A_TOKEN = 100, 80_000, 0.2
_REPEAT = regex.compile(r"[*+{]|(?<!(?<!\\)\()\?")  # a ? that opens a group is none
# A repeat of a group or of a repeat, or spaces and comments that could hide one.
_RISKY = regex.compile(r"[)*+?}][*+{]|\(\?[a-z-]*[x#]")
_SIGNS = str.maketrans("␣↵⇥", " \n\t")
_TOO_SLOW = "The search takes too long. Simplify the regex: look for a repeat inside a repeat."


@dataclass(frozen=True)
class Filters:
    kinds: Sequence[str] = ()
    scripts: Sequence[str] = ()
    bytes: Bounds = (None, None)
    rank: Bounds = (None, None)


def filtered(rows: pd.DataFrame, filters: Filters) -> pd.DataFrame:
    for column, allowed in (("kind", filters.kinds), ("script", filters.scripts)):
        if allowed:
            rows = rows[rows[column].isin(allowed)]
    for column, (least, most) in (("bytes", filters.bytes), ("rank", filters.rank)):
        if least is not None:
            rows = rows[rows[column] >= least]
        if most is not None:
            rows = rows[rows[column] <= most]
    return rows


def ordered(rows: pd.DataFrame, column: str, rising: bool) -> pd.DataFrame:
    return rows.sort_values(column, ascending=rising, kind="stable")


def search(rows: pd.DataFrame, query: str, mode: Mode, conventions: Conventions) -> pd.DataFrame:
    if not query:
        return rows
    if mode == "Id":
        return rows[_has_id(rows, query)]
    if mode == "Regex":
        return rows.iloc[_matching(rows["text"].tolist(), query)]
    return rows.iloc[_containing(rows, as_text(query), conventions)]


def _containing(rows: pd.DataFrame, query: str, conventions: Conventions) -> list[int]:
    """The exact token first, then those that hold the text, then the byte fragments that its characters need."""
    text = query.translate(_SIGNS)
    if conventions.prefix or conventions.end_marker:
        text = text.strip(" ") or text
    needle, data, spellings = to_bytes(text), rows["data"].tolist(), rows["spelling"].tolist()
    found = [at for at, own in enumerate(rows["text"].tolist()) if text in own]
    if not found:
        found = [at for at, spelling in enumerate(spellings) if query in spelling]
    elif query in spellings:
        found.append(spellings.index(query))
    exact = [at for at in found if data[at] == needle or spellings[at] == query]
    fragments = []
    if not exact and not needle.isascii():
        fragments = [at for at, own in enumerate(data) if not own.isascii() and own in needle and not is_utf8(own)]
    exact.sort(key=lambda at: data[at] != needle)
    return list(dict.fromkeys([*exact, *found, *sorted(fragments, key=lambda at: -len(data[at]))]))


def _matching(texts: Sequence[str], source: str) -> list[int]:
    try:
        find = regex.compile(to_python(to_oniguruma(source, "python")), regex.V1).search
    except (regex.error, ValueError, OverflowError, RecursionError) as error:
        reason = str(getattr(error, "msg", error)).rstrip(".")
        raise InputError(f"{brief(source)} is not a valid regex ({reason}). Mend it, or search by text.") from error
    simple = _is_quick_on_short_text(source)
    allowed, started, worked, found = limits.PATTERN_SECONDS.most, time.monotonic(), time.thread_time(), []
    try:
        for at, text in enumerate(texts):
            # The cheap clock first. The other does not count time spent waiting on a busy server.
            if time.monotonic() - started > allowed and time.thread_time() - worked > allowed:
                raise InputError(_TOO_SLOW)
            # pos, endpos, concurrent, partial and timeout, which as keywords would take longer than the search.
            if find(text, None, None, False, False, None if simple and len(text) <= _SHORT else _SECONDS_A_TOKEN):
                found.append(at)
    except (TimeoutError, MemoryError):
        raise InputError(_TOO_SLOW) from None
    return found


def _is_quick_on_short_text(source: str) -> bool:
    """Then it needs no timeout, which costs more than most searches. Repeats and choices multiply the ways to try."""
    repeats = len(_REPEAT.findall(source))
    return not _RISKY.search(source) and _SHORT**repeats * 2 ** source.count("|") <= _MOST_WAYS


def _has_id(rows: pd.DataFrame, query: str) -> "np.ndarray[tuple[int], np.dtype[np.bool_]]":
    """Ids and ranges: 13, 262 1000-1010."""
    wanted = np.zeros(len(rows), dtype=bool)
    ids = rows["id"].to_numpy(dtype="int64", na_value=-1)
    for term in regex.findall(r"[^\s,;\[\]()]+", regex.sub(r"\s*[-–]\s*", "-", query)):
        if not (match := regex.fullmatch(r"([0-9]{1,10})(?:-([0-9]{1,10}))?", term)):
            raise InputError(f"{brief(term)} is not an id. Type ids or ranges, such as 13, 100-120, or search by text.")
        wanted |= (ids >= int(match[1])) & (ids <= int(match[2] or match[1]))
    return wanted
