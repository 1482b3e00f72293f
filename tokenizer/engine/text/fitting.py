"""Can a token occur at all? Only if some text leaves it inside one piece of the pre-tokenizer."""

import re
from collections.abc import Callable, Sequence
from itertools import product

from tokenizer.engine.text.alphabet import to_text

# Neighbours that change how the known patterns cut: 'l is whole only in 'll, and a run of spaces only before a space.
_CONTEXTS = list(product(["", "a", " ", "A", ".", "1", "\n"], ["", "a", " ", "l", "e", ".", "1", "\n"]))
_BROKEN_BYTES = re.compile("[\udc80-\udcff]+")


def whole_characters(data: bytes) -> str:
    """The longest stretch of a token that is valid UTF-8."""
    return max(_BROKEN_BYTES.split(to_text(data)), key=len)


def fits_in_one_piece(text: str, pieces: Callable[[str], Sequence[str]], stored: str | None = None) -> bool:
    """`stored` is how the text looks in a piece, where the pre-tokenizer rewrites it."""
    wanted = text if stored is None else stored
    return any(wanted in piece for before, after in _CONTEXTS for piece in pieces(before + text + after))
