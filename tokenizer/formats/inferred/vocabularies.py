"""Recognise a vocabulary by its shape: token -> id, id -> token, a list, or lines of text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tokenizer.errors import counted
from tokenizer.formats.inferred.columns import is_numeric_column
from tokenizer.formats.inferred.declarations import ID_TEXT, is_id
from tokenizer.formats.inferred.delimited import Delimited, delimited
from tokenizer.formats.inferred.spellings import Raw
from tokenizer.formats.sources.files import File
from tokenizer.formats.sources.json_text import pairs_of
from tokenizer.formats.sources.near_json import QUOTED, unescaped
from tokenizer.spec import Listing, Note

_TOKEN_KEYS = ("bytes", "hex", "token_bytes", "token", "text", "piece")  # the lossless ones first
_ID_KEYS = ("id", "token_id", "idx", "index", "rank")
_HEADING = re.compile(r"(# .*|tokens?|vocab(ulary)?):?", re.IGNORECASE)
_NUMBERED_LINES = [
    *(re.compile(rf"(?P<id>\d{{1,18}}){gap}(?P<token>.*)") for gap in ("\t", ": ", " -> ", " ", ",", ":")),
    *(re.compile(rf"(?P<token>.*){gap}(?P<id>\d{{1,18}})") for gap in ("\t", ": ", " ", ",")),
]
_SAMPLE = 100
_LEAST_VALID, _LEAST_DISTINCT = 0.95, 0.7


@dataclass
class Vocabulary:
    file: File
    listing: Listing
    entries: Sequence[tuple[Raw, int]]
    notes: Sequence[Note] = ()


def as_raw(value: Any) -> Raw | None:
    if isinstance(value, list):
        return tuple(value) if all(map(is_id, value)) else None
    if isinstance(value, float) and value.is_integer():  # ids that went through an array of floats
        value = int(value)
    return value if isinstance(value, str) or is_id(value) else None


def in_json(value: dict[str, Any] | list[Any], file: File, listing: Listing) -> Vocabulary | None:
    entries = _entries(value)
    if not all(isinstance(token, str) and is_id(id_) for token, id_ in entries):
        entries = [(as_raw(token), _written_id(id_)) for token, id_ in entries]
    valid = [at for at, (token, id_) in enumerate(entries) if isinstance(token, str | tuple) and is_id(id_)]
    if len(valid) < _LEAST_VALID * len(entries):
        return None
    notes = []
    if skipped := sorted(set(range(len(entries))).difference(valid)):
        message = f"Skipped {counted(len(skipped), 'entry', 'entries')} of the vocabulary with no valid token and id."
        notes.append(Note("skipped", message, "malformed-field", list(map(listing.place, skipped)), file.name))
        entries, listing = [entries[at] for at in valid], narrowed(listing, valid)
    if len({id_ for _, id_ in entries}) < _LEAST_DISTINCT * len(entries):
        message = "The vocabulary's numbers repeat, so they are taken for counts, and ids follow the file's order."
        notes.append(Note("uncertain", message, "ambiguous-reading", [listing.pointer], file.name))
        entries = [(token, id_) for id_, (token, _) in enumerate(entries)]
    return Vocabulary(file, listing, entries, notes)


def narrowed(listing: Listing, positions: Sequence[int]) -> Listing:
    """The listing of only these entries."""
    if listing.keys is not None:
        return replace(listing, keys=[listing.keys[at] for at in positions])
    return replace(listing, numbers=[at + listing.in_lines for at in positions])


def _entries(value: dict[str, Any] | list[Any]) -> Sequence[tuple[Any, Any]]:
    if isinstance(value, list):
        return [_token_and_id(entry, at) for at, entry in enumerate(value)]
    if all(map(ID_TEXT.fullmatch, value)) and not all(map(is_id, value.values())):
        return [_token_and_id(entry, int(key)) for key, entry in pairs_of(value)]
    return pairs_of(value)


def _written_id(entry: Any) -> Any:
    if isinstance(entry, dict):
        return _member(entry, _ID_KEYS)
    return int(entry) if isinstance(entry, str) and ID_TEXT.fullmatch(entry) else as_raw(entry)


def _token_and_id(entry: Any, position: int) -> tuple[Any, Any]:
    match entry:
        case [str() | list() as token, int(id_)] | [int(id_), str() | list() as token]:
            return token, id_
        case dict():
            return _member(entry, _TOKEN_KEYS), _member(entry, _ID_KEYS, position)
    return entry, position


def _member(entry: dict[str, Any], keys: Sequence[str], default: Any = None) -> Any:
    return next((entry[key] for key in keys if key in entry), default)


def in_lines(file: File) -> Iterator[Vocabulary]:
    for table in delimited(file.lines):
        if vocabulary := _in_table(file, table):
            yield vocabulary
            return
    sample = [line for line in file.lines[:_SAMPLE] if line]
    for form in _NUMBERED_LINES:
        if sum(bool(form.fullmatch(line)) for line in sample) > 0.9 * len(sample):
            matches = {number: match for number, line in enumerate(file.lines, 1) if (match := form.fullmatch(line))}
            ids = [int(match["id"]) for match in matches.values()]
            if _are_dense(ids):
                tokens = _with_raw_newlines(matches, file.lines)
                yield _listed(file, list(matches), _unquoted(tokens), ids)
                return
    # One token a line. A blank line may be a newline token, which would move every later id.
    if all(file.lines) and len(set(file.lines)) > 0.99 * len(file.lines):
        top = int(_has_heading(file.lines))
        tokens = file.lines[top:]
        vocabulary = _listed(file, range(top + 1, len(file.lines) + 1), _unquoted(tokens), range(len(tokens)))
        if top:
            vocabulary.notes = [Note("skipped", f"The first line of {file.name} is taken for a heading.")]
        yield vocabulary


def _has_heading(lines: Sequence[str]) -> bool:
    """A word or the number of tokens. Taken for a token, it would move every id."""
    first = lines[0]
    return len(first) > 2 and (first == str(len(lines) - 1) or _HEADING.fullmatch(first) is not None)


def _are_dense(ids: Sequence[int]) -> bool:
    """A column of counts would not be."""
    return bool(ids) and len(set(ids)) == len(ids) > (max(ids) - min(ids)) * 0.9


def _in_table(file: File, table: Delimited) -> Vocabulary | None:
    """A column of tokens beside one of ids, with the quoting of CSV or with further columns such as counts."""
    records = dict(table.records)
    if records and not any(map(ID_TEXT.fullmatch, records[top := min(records)])):
        del records[top]
    columns = list(zip(*records.values(), strict=True))
    tokens = [column for column in columns if not is_numeric_column(column)]
    numbers = (list(map(int, column)) for column in columns if all(map(ID_TEXT.fullmatch, column)))
    ids = [column for column in numbers if _are_dense(column)]
    if len(tokens) != 1 or not ids or not (table.is_quoted or len(columns) > 2):
        return None
    vocabulary = _listed(file, [at + 1 for at in records], tokens[0], ids[-1])  # any before it numbers the lines
    if skipped := [at + 1 for at in table.unreadable]:
        message = f"Skipped {counted(len(skipped), 'line')} of the vocabulary with no valid token and id."
        vocabulary.notes = [Note("skipped", message, "malformed-field", skipped, file.name)]
    return vocabulary


def _listed(file: File, numbers: Sequence[int], tokens: Sequence[str], ids: Sequence[int]) -> Vocabulary:
    return Vocabulary(file, Listing(file.name, numbers=numbers, in_lines=True), list(zip(tokens, ids, strict=True)))


def _with_raw_newlines(matches: dict[int, re.Match[str]], lines: Sequence[str]) -> list[str]:
    """Where tokens were written unescaped, the newline's own entry looks empty and others run over several lines."""
    tokens = [match["token"] for match in matches.values()]
    if all(tokens):
        return tokens
    numbers = list(matches)
    if next(iter(matches.values())).start("id") == 0 and next(iter(matches.values())).lastgroup == "token":
        ends = [*numbers[1:], len(lines) + 1]
        return ["\n".join([t, *lines[at : end - 1]]) for t, at, end in zip(tokens, numbers, ends, strict=True)]
    starts = [0, *numbers[:-1]]
    return ["\n".join([*lines[start : at - 1], t]) for t, start, at in zip(tokens, starts, numbers, strict=True)]


def _unquoted(tokens: Sequence[str]) -> Sequence[str]:
    is_quoted = re.compile(QUOTED).fullmatch
    return [unescaped(token[1:-1]) for token in tokens] if all(map(is_quoted, tokens)) else tokens
