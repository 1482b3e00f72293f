"""Everything that the Explore component shows for one text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, TypedDict

from tokenizer import limits
from tokenizer.engine.text.alphabet import to_bytes
from tokenizer.engine.tokenizer import Tokenizer, as_text
from tokenizer.engine.trace import Token, Trace
from tokenizer.errors import InputError, counted
from tokenizer.inputs import parse_ids, parse_input
from tokenizer.showing import printable
from tokenizer.views.pipeline import StageRow, pipeline
from tokenizer.views.strip import Chip, strip, token_chip
from tokenizer.views.walkthrough import Walkthrough, walkthrough
from tokenizer.vocabulary.examples import DEFAULT_TEXT, Example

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


class RoundTrip(TypedDict):
    exact: bool
    text: str


class Result(TypedDict, total=False):
    """It has either an `error` or the rest."""

    error: str
    strip: list[Chip]
    window: dict[str, int]  # the strip's start and size, and the total
    ids: list[int]
    summary: str
    roundTrip: RoundTrip
    walkthrough: Walkthrough
    pipeline: list[StageRow]
    asText: str | None
    asHex: str | None
    decoded: str  # only for pasted ids


class ExploreData(TypedDict):
    tokenizer: str  # these three are only compared with their earlier values
    visit: str
    signature: str
    mergeCount: int
    examples: Sequence[Example]
    view: Mapping[str, Any]  # a View
    opening: Mapping[str, Any]  # the word and step to start at, and whether to predict
    presenting: bool
    compact: bool
    result: Result


def explore(tokenizer: Tokenizer, view: View) -> Result:
    tokenizer = tokenizer.with_merges(view.merges)
    try:
        content = view.content(tokenizer)
        limits.PAGE_TEXT.check(len(content))
        trace = tokenizer.trace(content, add_special_tokens=view.input != "ids")
        decoded = tokenizer.decode(token.id for token in trace.tokens if token.span)
    except InputError as error:
        return {"error": printable(str(error))}
    start = view.start if view.start < len(trace.tokens) else 0
    result: Result = {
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
    if own and not trace.truncated:
        parts.append(f"{size / own:.1f} bytes per token")
    return " · ".join(parts)


def _round_trip(trace: Trace, decoded: str) -> RoundTrip:
    expected = to_bytes(trace.text).decode(errors="replace")
    unknown = sum(token.kind == "unknown" for token in trace.tokens)
    dropped = sum(end - start for start, end in trace.dropped)
    problems = [
        f"{counted(dropped, 'character')} dropped" if dropped else "",
        counted(unknown, "unknown token") if unknown else "",
        f"{counted(len(trace.truncated), 'token')} cut off" if trace.truncated else "",
    ]
    if decoded == expected and not any(problems):
        return {"exact": True, "text": "decodes back exactly"}
    return {"exact": False, "text": ", ".join(filter(None, problems)) or "decodes to a different text"}


def _pasted_ids(tokenizer: Tokenizer, ids: list[int], trace: Trace) -> Result:
    """The strip shows the ids as given, which need not be the ones that their text encodes to."""
    tokens_by_id = tokenizer.spec.tokens_by_id
    absent = [id_ for id_ in ids if id_ not in tokens_by_id]
    result: Result = {"decoded": as_text(trace.text)}
    if ids == trace.ids:
        return result
    tokens = [
        Token(id_, tokens_by_id.get(id_, f"no id {id_}"), None, "ordinary" if id_ in tokens_by_id else "unknown")
        for id_ in ids
    ]
    remark = (
        f"{counted(len(absent), 'id')} not in the vocabulary"
        if absent
        else "this text encodes to other ids, stepped through below"
    )
    part = f", the first {TOKENS_SHOWN} shown" if len(ids) > TOKENS_SHOWN else ""
    return result | {
        "strip": [token_chip(tokenizer, token, index) for index, token in enumerate(tokens[:TOKENS_SHOWN])],
        "window": {"start": 0, "size": len(ids), "total": len(ids)},
        "ids": ids,
        "summary": counted(len(ids), "token") + part,
        "roundTrip": {"exact": False, "text": remark},
    }
