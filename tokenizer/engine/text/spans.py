"""Text that remembers where each of its characters came from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

Span = tuple[int, int]  # code points, end excluded
Edit = tuple[int, int, str]  # replace this span with this text


@dataclass(slots=True)
class Piece:
    """Character i of `text` stands for the span (starts[i], ends[i]) of the original text.

    Most pieces match the original character for character, and need to know only where they `start`. The others have
    an `alignment`: their spans overlap where one character became several, and are empty where a stage inserted text.
    """

    text: str
    start: int = 0
    alignment: tuple[Sequence[int], Sequence[int]] | None = None

    @classmethod
    def aligned(cls, text: str, starts: Sequence[int], ends: Sequence[int]) -> "Piece":
        return cls(text, starts[0] if text else 0, (starts, ends))

    @property
    def starts(self) -> Sequence[int]:
        return self.alignment[0] if self.alignment else range(self.start, self.start + len(self.text))

    @property
    def ends(self) -> Sequence[int]:
        return self.alignment[1] if self.alignment else range(self.start + 1, self.start + len(self.text) + 1)

    @property
    def span(self) -> Span:
        return self.start, self.ends[-1]

    def characters(self) -> Iterator[tuple[str, int, int]]:
        """Each character, with the start and the end of its span."""
        return zip(self.text, self.starts, self.ends, strict=True)

    def cut(self, spans: Iterable[Span]) -> list["Piece"]:
        if self.alignment is None:
            return [Piece(self.text[start:end], self.start + start) for start, end in spans]
        starts, ends = self.alignment
        return [Piece.aligned(self.text[start:end], starts[start:end], ends[start:end]) for start, end in spans]

    def edited(self, edits: Sequence[Edit]) -> "Piece":
        text = apply_edits(self.text, edits)
        if all(end - start == len(new) == 1 for start, end, new in edits):
            return Piece(text, self.start, self.alignment)
        old_starts, old_ends = self.starts, self.ends
        starts: list[int] = []
        ends: list[int] = []
        done = 0
        for start, end, new in edits:
            starts += old_starts[done:start]
            ends += old_ends[done:start]
            if start < end:
                first, last = old_starts[start], old_ends[end - 1]
            else:
                first = last = old_starts[start] if start < len(self.text) else old_ends[-1]
            starts += [first] * len(new)
            ends += [last] * len(new)
            done = end
        return Piece.aligned(text, [*starts, *old_starts[done:]], [*ends, *old_ends[done:]])


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    parts, done = [], 0
    for start, end, new in edits:
        parts += [text[done:start], new]
        done = end
    return "".join(parts) + text[done:]


def shared_length(first: str, second: str) -> int:
    """The length of their common start."""
    differences = (at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
