"""Tell running text from word counts, and read either."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tokenizer.engine.tokenizer import as_text
from tokenizer.errors import InputError, brief

_WORD = r"""(?:"(?P<quoted>(?:[^"]|"")+)"|'(?P<single>[^']+)'|(?P<bare>\S[^\s,;]*?))"""
_COUNT = r'"?(?P<count>\d{1,3}(?:[,\u00a0\u202f]\d{3})+|\d{1,15})(?:[.,]0{1,2})?"?'
_BETWEEN = r"(?:\s*[,;:×*=|]\s*|\s+x\s*|\s+)"
_FORMS = [re.compile(rf"{_WORD}{_BETWEEN}{_COUNT}[\s,;]*"), re.compile(rf"{_COUNT}{_BETWEEN}{_WORD}[\s,;]*")]
_COLUMN_NAMES = re.compile(r"(?i)\W*(word|token|text|term)s?\W+(count|freq|frequency|n|times)s?(\W+\w+)?\W*")
_IN_ONE_LINE = re.compile(r"(?<=\d)(?:[,;]\s*|\s+)(?=[^\s\d])")
_LONGEST_ENTRY, _LONGEST_HEADER = 200, 4
_SAMPLE = 20_000  # characters: enough to tell running text from counts


class Corpus(NamedTuple):
    texts: Sequence[tuple[str, int]]  # each with the number of times that it occurs
    from_counts: bool


def read_corpus(text: str, form: str = "auto") -> Corpus:
    """`form` is "text", "counts" or "auto", which takes it for counts if most lines are a word and a number."""
    text = as_text(text).removeprefix("\ufeff")
    if not text.strip():
        raise InputError("The corpus is empty. Give some text, or word counts such as “low 5”.")
    counts = None if form == "text" else _word_counts(text, insist=form == "counts")
    return Corpus(counts, True) if counts else Corpus([(text, 1)], False)


def _word_counts(text: str, insist: bool) -> list[tuple[str, int]] | None:
    if (
        not insist
        and len(text) > _SAMPLE
        and _word_counts(text[: text.rfind("\n", 0, _SAMPLE)][:_SAMPLE], False) is None
    ):
        return None
    lines = [(number, line.strip()) for number, line in enumerate(text.splitlines(), 1) if line.strip(' \t,;"`')]
    if len(lines) == 1 and len(text) < 10_000:
        lines = [(lines[0][0], entry) for entry in _IN_ONE_LINE.split(lines[0][1])]

    def parsed(form: re.Pattern[str], line: str) -> re.Match[str] | None:
        return form.fullmatch(line) if len(line) < _LONGEST_ENTRY else None

    sample = [line for _, line in lines[:200]]
    form = max(_FORMS, key=lambda form: sum(bool(parsed(form, line)) for line in sample))
    top = sample[: _LONGEST_HEADER + 1]
    # After a line of column names every line must be a count. Without one, what precedes the first count is a title.
    named = next((at + 1 for at, line in enumerate(top) if _COLUMN_NAMES.fullmatch(line)), 0)
    header = named or next((at for at, line in enumerate(top) if parsed(form, line)), 0)
    fitting = sum(bool(parsed(form, line)) for line in sample)
    if not (insist or named) and (fitting <= 0.6 * len(sample[header:]) or fitting < header):
        return None
    counts = []
    for number, line in lines[header:]:
        if not (match := parsed(form, line)):
            raise InputError(
                f"Line {number:,} is {brief(line)}, not a word and a count. "
                "Write it like “low 5”, or read the corpus as text."
            )
        word = (match["quoted"] or "").replace('""', '"') or match["single"] or match["bare"]
        counts.append((word.replace("␣", " "), int(re.sub(r"\D", "", match["count"]))))
    match counts:
        case [*others, (word, count)] if word.lower() in ("total", "sum") and count == sum(n for _, n in others):
            return others
    return counts
