"""The record of one encoding: the tokens, where each came from, and the text after every stage."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from tokenizer.engine.models.segmentation import Segmentation
from tokenizer.engine.text.patterns import WHITESPACE
from tokenizer.engine.text.spans import Piece, Span
from tokenizer.spec import AddedToken

TokenKind = Literal["ordinary", "added", "unknown", "inserted", "padding"]


class Token(NamedTuple):
    id: int
    text: str  # as the vocabulary stores it
    span: Span | None  # None if the post-processor or padding inserted it
    kind: TokenKind = "ordinary"
    word: int | None = None  # its position in Trace.words


class Found(NamedTuple):
    """An added token in the text. Later stages pass it by."""

    token: AddedToken
    span: Span


Item = Piece | Found


class Snapshot(NamedTuple):
    section: str  # "added tokens", "normalizer" or "pre-tokenizer"
    name: str
    items: Sequence[Item]


class Loss(NamedTuple):
    """Text that no token stands for."""

    span: Span
    stage: str
    kind: Literal["dropped", "removed"]  # removed: by a normalizer, or as the whitespace between words


@dataclass(frozen=True)
class Trace:
    text: str
    tokens: Sequence[Token]
    truncated: Sequence[Token]
    words: Sequence[Item]
    segmentations: dict[str, Segmentation]  # by the word's text
    snapshots: Sequence[Snapshot]
    spaces_are_tokens: bool  # so that a pre-tokenizer that skips them loses text

    @property
    def ids(self) -> list[int]:
        return [token.id for token in self.tokens]

    @property
    def dropped(self) -> list[Span]:
        return [loss.span for loss in self.losses if loss.kind == "dropped"]

    @cached_property
    def losses(self) -> list[Loss]:
        losses = []
        before = bytearray(b"\1" * len(self.text))
        for section, name, items in self.snapshots:
            after = self._coverage(items)
            for start, end in _uncovered(before, after):
                between_words = not self.text[start:end].strip(WHITESPACE) and not self.spaces_are_tokens
                meant = section != "pre-tokenizer" or between_words
                losses.append(Loss((start, end), f"{section} {name}", "removed" if meant else "dropped"))
            before = after
        losses += [Loss(span, "model", "dropped") for span in self._dropped_by_model()]
        return sorted(losses)

    def _coverage(self, items: Sequence[Item]) -> bytearray:
        covered = bytearray(len(self.text))
        for item in items:
            alignment = isinstance(item, Piece) and item.alignment
            for start, end in zip(*alignment, strict=True) if alignment else [item.span]:
                covered[start:end] = b"\1" * (end - start)
        return covered

    def _dropped_by_model(self) -> list[Span]:
        spans = {
            (word.starts[at], word.ends[at]): None
            for word in self.words
            if isinstance(word, Piece)
            for at in self.segmentations[word.text].dropped
        }
        return [(start, end) for start, end in spans if start < end]


def _uncovered(before: bytearray, after: bytearray) -> Iterator[Span]:
    lost = (int.from_bytes(before) & ~int.from_bytes(after)).to_bytes(len(before))
    return (match.span() for match in re.finditer(b"\1+", lost))
