"""Everything that the Explore component shows for one text."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from tokenizer import limits
from tokenizer.analysis.examples import DEFAULT_TEXT
from tokenizer.engine.alphabet import to_bytes
from tokenizer.engine.tokenizer import Tokenizer, as_text
from tokenizer.engine.trace import Token, Trace
from tokenizer.errors import InputError, counted
from tokenizer.inputs import parse_ids, parse_input
from tokenizer.showing import printable
from tokenizer.views.pipeline import pipeline
from tokenizer.views.strip import strip, token_chip
from tokenizer.views.walkthrough import walkthrough

TOKENS_SHOWN = 600
INPUTS = ("text", "hex", "bits", "ids")


@dataclass(frozen=True)
class View:
    """What the visitor has typed and chosen."""

    text: str = DEFAULT_TEXT
    input: str = "text"
    merges: int | None = None
    start: int = 0  # the first token in the strip
    focus: int = 0  # the first token in the stepper

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> "View":
        """From a link or the browser. A value that makes no sense is left at its default."""
        numbers = {f.name: str(values.get(f.name)) for f in fields(cls) if f.name not in ("text", "input")}
        return cls(
            values["text"] if isinstance(values.get("text"), str) else DEFAULT_TEXT,
            values["input"] if values.get("input") in INPUTS else "text",
            **{name: int(value) for name, value in numbers.items() if value.isdecimal() and len(value) < 10},
        )

    def content(self, tokenizer: Tokenizer) -> str | bytes:
        limits.PAGE_TEXT.check(len(self.text))
        return tokenizer.decode(parse_ids(self.text)) if self.input == "ids" else parse_input(self.text, self.input)


def explore(tokenizer: Tokenizer, view: View) -> dict[str, Any]:
    tokenizer = tokenizer.with_merges(view.merges)
    try:
        content = view.content(tokenizer)
        limits.PAGE_TEXT.check(len(content))
        trace = tokenizer.trace(content, add_special_tokens=view.input != "ids")
        decoded = tokenizer.decode(token.id for token in trace.tokens if token.span)
    except InputError as error:
        return {"error": printable(str(error))}
    start = view.start if view.start < len(trace.tokens) else 0
    result = {
        "strip": strip(tokenizer, trace, start, TOKENS_SHOWN),
        "window": {"start": start, "size": TOKENS_SHOWN, "total": len(trace.tokens)},
        "ids": trace.ids,
        "summary": _summary(trace, isinstance(content, bytes)),
        "roundTrip": _round_trip(trace, decoded),
        "walkthrough": walkthrough(tokenizer, trace, view.focus if start <= view.focus < len(trace.tokens) else start),
        "pipeline": pipeline(tokenizer, trace, decoded),
        "asText": None if view.input == "text" else as_text(trace.text),
        "asHex": to_bytes(trace.text).hex(" ") if view.input != "text" else None,
    }
    return result | _pasted_ids(tokenizer, parse_ids(view.text), trace) if view.input == "ids" else result


def _summary(trace: Trace, from_bytes: bool) -> str:
    size = len(to_bytes(trace.text))
    own = sum(token.span is not None for token in trace.tokens)
    parts = [
        counted(len(trace.tokens), "token"),
        counted(size, "byte") if from_bytes else counted(len(trace.text), "character"),
    ]
    return " · ".join(parts + [f"{size / max(own, 1):.1f} bytes per token"] * bool(own and not trace.truncated))


def _round_trip(trace: Trace, decoded: str) -> dict[str, Any]:
    expected = to_bytes(trace.text).decode(errors="replace")
    unknown = sum(token.kind == "unknown" for token in trace.tokens)
    dropped = sum(end - start for start, end in trace.dropped)
    problems = [
        f"{counted(dropped, 'character')} dropped" * bool(dropped),
        counted(unknown, "unknown token") * bool(unknown),
        f"{counted(len(trace.truncated), 'token')} cut off" * bool(trace.truncated),
    ]
    if decoded == expected and not any(problems):
        return {"exact": True, "text": "decodes back exactly"}
    return {"exact": False, "text": ", ".join(filter(None, problems)) or "decodes to a different text"}


def _pasted_ids(tokenizer: Tokenizer, ids: list[int], trace: Trace) -> dict[str, Any]:
    """The strip shows the ids as given, which need not be the ones that their text encodes to."""
    spellings = tokenizer.spec.spellings
    absent = [id_ for id_ in ids if id_ not in spellings]
    result: dict[str, Any] = {"decoded": as_text(trace.text)}
    if ids == trace.ids:
        return result
    tokens = [
        Token(id_, spellings.get(id_, f"no id {id_}"), None, "ordinary" if id_ in spellings else "unknown")
        for id_ in ids
    ]
    remark = (
        f"{counted(len(absent), 'id')} not in the vocabulary"
        if absent
        else "this text encodes to other ids, stepped through below"
    )
    return result | {
        "strip": [token_chip(tokenizer, token, index) for index, token in enumerate(tokens[:TOKENS_SHOWN])],
        "window": {"start": 0, "size": len(ids), "total": len(ids)},
        "ids": ids,
        "summary": counted(len(ids), "token") + f", the first {TOKENS_SHOWN} shown" * (len(ids) > TOKENS_SHOWN),
        "roundTrip": {"exact": False, "text": remark},
    }
