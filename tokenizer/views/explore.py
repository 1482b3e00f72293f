"""Everything that the Explore component shows for one text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, TypedDict

from tokenizer import limits
from tokenizer.engine.text.alphabet import is_utf8, to_bytes
from tokenizer.engine.tokenizer import Tokenizer, as_text
from tokenizer.engine.trace import Token, Trace
from tokenizer.errors import InputError, counted
from tokenizer.inputs import parse_ids, parse_input
from tokenizer.showing import opening, printable
from tokenizer.views.losses import explain_losses
from tokenizer.views.pipeline import StageRow, pipeline
from tokenizer.views.strip import Chip, strip, token_chip
from tokenizer.views.walkthrough import Walkthrough, walkthrough
from tokenizer.vocabulary.examples import DEFAULT_TEXT, Example
from tokenizer.vocabulary.merges import Merges
from tokenizer.vocabulary.reach import Reach
from tokenizer.vocabulary.why import why_in_text

TOKENS_SHOWN = 600


@dataclass(frozen=True)
class Typed:
    """What the visitor has typed."""

    text: str = DEFAULT_TEXT
    input: Literal["text", "hex", "bits", "ids"] = "text"

    def content(self, tokenizer: Tokenizer) -> str | bytes:
        limits.PAGE_TEXT.check(len(self.text))
        return tokenizer.decode(parse_ids(self.text)) if self.input == "ids" else parse_input(self.text, self.input)


@dataclass(frozen=True)
class Place:
    """Where the visitor is in the text's tokens and steps."""

    merges: int | None = None  # use only this many
    start: int = 0  # the first token in the strip
    focus: int = 0  # the first token in the stepper
    word: int | None = None  # step through this word only
    step: int | None = None
    predict: bool = False
    show: Literal["id", "stored", "bytes"] = "id"  # under each token
    pipeline: bool = False  # whether it is unfolded


@dataclass(frozen=True)
class View(Place, Typed):
    @classmethod
    def of(cls, wider: Place) -> "View":
        """From a host's view, which has these fields among others."""
        return cls(**{field.name: getattr(wider, field.name) for field in fields(cls)})


class Arrival(TypedDict):
    """It changes when the host replaces the view, as on Back. Otherwise a component trusts its own view more."""

    id: str
    resumes: bool  # the host has only lost the view, and wants it sent again


class Why(TypedDict):
    word: int
    question: str
    sentences: list[str]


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
    losses: list[str]
    walkthrough: Walkthrough
    why: Why | None
    pipeline: list[StageRow]
    asText: str | None
    asHex: str | None
    decoded: str  # only for pasted ids


class ExploreData(TypedDict):
    """A host adds `result`, a Result."""

    tokenizer: str  # a key
    arrival: Arrival
    signature: str  # changes whenever the result does
    mergeCount: int
    examples: Sequence[Example]
    view: Mapping[str, Any]  # a View
    presenting: bool
    compact: bool
    fileName: str


def explore(tokenizer: Tokenizer, view: View, reach: Reach | None = None) -> Result:
    """Pass the tokenizer's `reach` if it is at hand."""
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
        "losses": explain_losses(tokenizer, trace),
        "walkthrough": _walkthrough(tokenizer, trace, view, start),
        "why": _why(tokenizer, trace, view.word, reach),
        "pipeline": pipeline(tokenizer, trace, decoded),
        "asText": None if view.input == "text" else as_text(trace.text),
        "asHex": to_bytes(trace.text).hex(" ") if view.input != "text" else None,
    }
    return result | _pasted_ids(tokenizer, parse_ids(view.text), trace) if view.input == "ids" else result


def _walkthrough(tokenizer: Tokenizer, trace: Trace, view: View, start: int) -> Walkthrough:
    """It starts at the focus, unless the chosen word would then be left out."""
    walk = walkthrough(tokenizer, trace, view.focus if start <= view.focus < len(trace.tokens) else start)
    if view.word is None or any(word["index"] == view.word for word in walk["words"]):
        return walk
    first = next((at for at, token in enumerate(trace.tokens) if token.word == view.word), None)
    return walk if first is None else walkthrough(tokenizer, trace, first)


def _why(tokenizer: Tokenizer, trace: Trace, word: int | None, reach: Reach | None) -> Why | None:
    if word is None or word >= len(trace.words):
        return None
    answer = why_in_text(
        trace, word, tokenizer, reach or Reach(tokenizer.spec, Merges(tokenizer.spec.model), tokenizer)
    )
    name = f"“{opening(trace.text[slice(*trace.words[word].span)], 40)}”"
    question = f"{name}:" if answer.cause in ("one token", "lost") else f"Why is {name} not one token?"
    return {"word": word, "question": question, "sentences": [answer.sentence, *answer.remarks]}


def _summary(trace: Trace, from_bytes: bool) -> str:
    size = counted(len(to_bytes(trace.text)), "byte") if from_bytes else counted(len(trace.text), "character")
    return f"{counted(len(trace.tokens), 'token')} from {size}"


def _round_trip(trace: Trace, decoded: str) -> RoundTrip:
    expected = to_bytes(trace.text).decode(errors="replace")
    unknown = sum(token.kind == "unknown" for token in trace.tokens)
    dropped = sum(end - start for start, end in trace.dropped)
    problems = [
        f"{counted(dropped, 'character')} dropped" if dropped else "",
        counted(unknown, "unknown token") if unknown else "",
        f"{counted(len(trace.truncated), 'token')} cut off" if trace.truncated else "",
    ]
    if decoded == expected and not any(problems) and not is_utf8(to_bytes(trace.text)):
        return {"exact": False, "text": "decodes with �, as the bytes are not UTF-8"}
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
