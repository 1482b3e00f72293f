"""Two tokenizers' tokens for one text, in columns that line up."""

from collections.abc import Sequence
from typing import TypedDict

from tokenizer.comparison.texts import Column, Side, columns, is_cut_alike, why_different
from tokenizer.engine.tokenizer import Tokenizer
from tokenizer.engine.trace import Token
from tokenizer.errors import InputError
from tokenizer.views.strip import Chip, token_chip

CHARACTERS_SHOWN = 1_000


class AlignedColumn(TypedDict):
    a: list[Chip]
    b: list[Chip]
    same: bool
    reason: str


def aligned(a: Tokenizer, b: Tokenizer, text: str | bytes) -> list[AlignedColumn]:
    sides = [_side(name, tokenizer, text[:CHARACTERS_SHOWN]) for name, tokenizer in (("A", a), ("B", b))]
    positions = [{id(token): at for at, token in enumerate(side.trace.tokens)} for side in sides]
    found = columns(sides[0].trace, sides[1].trace)
    of_alike = {at: _other_ids(column) for at, column in enumerate(found) if is_cut_alike(column, *sides)}
    # Between unrelated vocabularies nearly every id differs, and marks on all would hide the cuts.
    if 2 * sum(map(bool, of_alike.values())) > len(of_alike):
        of_alike = dict.fromkeys(of_alike, "")

    def chips(side: int, tokens: Sequence[Token]) -> list[Chip]:
        return [
            token_chip(sides[side].tokenizer, token, positions[side][id(token)]) for token in tokens[:CHARACTERS_SHOWN]
        ]

    def drawn(at: int, column: Column) -> AlignedColumn:
        reason = of_alike[at] if at in of_alike else why_different(column, *sides)
        return {"a": chips(0, column.a), "b": chips(1, column.b), "same": not reason, "reason": reason}

    return [drawn(at, column) for at, column in enumerate(found)]


def _side(name: str, tokenizer: Tokenizer, text: str | bytes) -> Side:
    try:
        return Side(tokenizer, tokenizer.trace(text))
    except InputError as error:
        raise InputError(f"{name} cannot encode this text. {error}") from error


def _other_ids(column: Column) -> str:
    in_a, in_b = (" ".join(str(token.id) for token in tokens) for tokens in (column.a, column.b))
    return f"Cut alike, but with other ids: {in_a} in A and {in_b} in B." if in_a != in_b else ""
