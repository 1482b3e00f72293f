"""The lines of a file around a JSON Pointer or a line number."""

from collections.abc import Sequence
from dataclasses import dataclass

from tokenizer.errors import LoadError
from tokenizer.formats.sources.files import File
from tokenizer.formats.sources.json_text import locate, position
from tokenizer.showing import printable
from tokenizer.spec import Place

_BEFORE, _AFTER, _WIDTH, _LEAD = 1, 2, 100, 30
_BEFORE_A_FLAG = 4  # reaches the content of an added token


@dataclass(frozen=True)
class Excerpt:
    line: int
    text: str  # numbered lines, with > before the one meant


def excerpt(files: Sequence[File], name: str, place: Place) -> Excerpt | None:
    """None for a binary file."""
    file = next((file for file in files if file.name == name), None)
    if file is None or not file.text:
        return None
    try:
        document = file.json
    except LoadError:
        return None
    if isinstance(place, int):
        line, column = position(file.text, document.end) if document and document.cut_off else (place, 1)
        return _around(file.lines, place, column if line == place else 1, _BEFORE)
    if document is None:
        return _around(file.lines, 1, 1, 0)
    line, column = position(file.text, locate(file.text, document.start, place))
    return _around(file.lines, line, column, _BEFORE_A_FLAG if place.endswith("strip") else _BEFORE)


def _around(lines: Sequence[str], line: int, column: int, before: int) -> Excerpt | None:
    if not 1 <= line <= len(lines):
        return None
    numbers = range(max(1, line - before), min(len(lines), line + _AFTER) + 1)
    rows = []
    for number in numbers:
        text = lines[number - 1]
        start = column - 1 - _LEAD if number == line and column - 1 > _WIDTH - _LEAD else 0
        cut = ("…" if start else "") + text[start : start + _WIDTH] + ("…" if len(text) > start + _WIDTH else "")
        rows.append(f"{'>' if number == line else ' '} {number:>{len(str(numbers[-1]))}} | {printable(cut)}")
    return Excerpt(line, "\n".join(rows))
