"""The three things that a normalizer or pre-tokenizer can do: rewrite text, map its characters, or cut it.

Each works on bare strings, when only ids are wanted, and on pieces, which carry their spans.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

from tokenizer import limits
from tokenizer.engine.text.spans import Edit, Piece, Span, apply_edits

_SMALL = 1_000  # short text may grow by any factor up to this many times the growth limit


class Operation(Protocol):
    def on_strings(self, texts: list[str]) -> list[str]: ...

    def on_piece(self, piece: Piece) -> list[Piece]: ...


@dataclass(frozen=True)
class Rewrite:
    find_edits: Callable[[str], Iterable[Edit]]
    shortcut: Callable[[str], str] | None = None  # the same result without the detail
    only_at_start: bool = False  # of the original text, which only a piece can tell
    only_in_first: bool = False  # of all the pieces and added tokens, which only the pipeline can tell

    def on_strings(self, texts: list[str]) -> list[str]:
        rewrite = self.shortcut or (lambda text: apply_edits(text, self._edits(text)))
        return list(filter(None, map(rewrite, texts)))

    def on_piece(self, piece: Piece) -> list[Piece]:
        if self.only_at_start and piece.start != 0:
            return [piece]
        edits = self._edits(piece.text)
        edited = piece.edited(edits) if edits else piece
        return [edited] if edited.text else []

    def _edits(self, text: str) -> list[Edit]:
        edits = list(self.find_edits(text))
        check_growth(len(text), sum(len(new) for _, _, new in edits))
        return edits


class CharacterMap(dict[int, str]):
    """Replaces each character on its own. It is also the table for `str.translate`, filled as characters are met."""

    def __init__(self, replacement: Callable[[str], str]) -> None:
        self._replacement = replacement
        self._deletes = False  # until it does, an unchanged length means that every character kept its place

    def __missing__(self, code: int) -> str:
        replacement = self._replacement(chr(code))
        if not replacement:
            self._deletes = True
        self[code] = replacement
        return replacement

    def on_strings(self, texts: list[str]) -> list[str]:
        return [mapped for text in texts if (mapped := text.translate(self))]

    def on_piece(self, piece: Piece) -> list[Piece]:
        mapped = piece.text.translate(self)
        if not mapped:
            return []
        if len(mapped) == len(piece.text) and not self._deletes:
            return [Piece(mapped, piece.start, piece.alignment)]
        lengths = [len(self[ord(character)]) for character in piece.text]
        if set(lengths) == {1}:
            return [Piece(mapped, piece.start, piece.alignment)]
        starts, ends = piece.starts, piece.ends
        sources = [at for at, length in enumerate(lengths) for _ in range(length)]
        return [Piece.aligned(mapped, [starts[at] for at in sources], [ends[at] for at in sources])]


@dataclass(frozen=True)
class Cut:
    find_spans: Callable[[str], Iterable[Span]]  # the parts to keep; none is empty
    shortcut: Callable[[str], list[str] | None] | None = None  # the same parts as strings, or None if unsure

    def on_strings(self, texts: list[str]) -> list[str]:
        parts: list[str] = []
        for text in texts:
            quick = self.shortcut and self.shortcut(text)
            parts += quick or [text[start:end] for start, end in self.find_spans(text)]
        return parts

    def on_piece(self, piece: Piece) -> list[Piece]:
        return piece.cut(self.find_spans(piece.text))


def check_growth(before: int, after: int) -> None:
    limits.GROWTH.check(after / max(before, _SMALL))
