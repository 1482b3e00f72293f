r"""Escapes that Oniguruma accepts, but reads otherwise than Python and Rust do.

To it \pL and \U0001F600 are plain letters and digits, and \xFF is a byte of UTF-8, not a character.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from tokenizer.engine.text.dialects import elements

_LETTERS = re.compile(r"\\(?:[pP]\w|U\w{8})")
_HIGH_BYTE = re.compile(r"\\x[89a-fA-F][0-9a-fA-F]")
# Neither of these kinds of byte can start a character. Those that can lie between the two.
_INNER_BYTE, _UNUSED_BYTE = re.compile(r"\\x[89abAB][0-9a-fA-F]"), re.compile(r"\\x[fF][5-9a-fA-F]")
_ASCII = re.compile(r"[\0-\x7f]|\\x[0-7]\w|\\x\{0*[0-7]?\w\}|\\u00[0-7]\w|\\[tnrfv0]|\\[ -/:-@\[-`{-~]")
_NOTHING, _ALL_BUT_ASCII = r"[^\s\S]", r"[^\x00-\x7f]"


def as_oniguruma_reads(pattern: str) -> str:
    """The pattern without such escapes. Bytes that Oniguruma refuses stay, and are then read as Python reads them."""
    plain = "".join(_plain_escapes(list(elements(pattern, nested_classes=True))))
    parts: list[str] = []
    for are_members, run in groupby(elements(plain, nested_classes=True), lambda element: element[0] == "member"):
        texts = [text for _, text in run]
        parts += _without_bytes(texts, negated=parts[-1] == "[^") if are_members else texts
    return "".join(parts)


def _plain_escapes(found: Sequence[tuple[str, str]]) -> Iterator[str]:
    at = 0
    while at < len(found):
        (kind, text), used = found[at], 1
        if character := _character([text for _, text in found[at : at + 4]]):
            text, used = rf"\x{{{ord(character):X}}}", len(character.encode())
        elif _LETTERS.fullmatch(text):
            text = text[1:]
        elif text == r"\N" and kind == "escape":
            text = r"[^\n]"
        yield text
        at += used


def _character(texts: Sequence[str]) -> str:
    """The character whose bytes these start with, if any."""
    data = b""
    for text in texts:
        if not _HIGH_BYTE.fullmatch(text):
            break
        data += bytes.fromhex(text[2:])
        if character := data.decode(errors="ignore"):
            return character if character.encode() == data else ""
    return ""


def _is_lone_byte(text: str) -> bool:
    return bool(_INNER_BYTE.fullmatch(text) or _UNUSED_BYTE.fullmatch(text))


def _without_bytes(members: Sequence[str], negated: bool) -> Iterator[str]:
    """A byte in a class matches nothing, unless it is in a range with a character beyond ASCII.

    But a negated class of only ASCII and bytes judges each character by its first byte.
    """
    by_first_byte = negated and all(_ASCII.fullmatch(member) or _is_lone_byte(member) for member in members)
    at = 0
    while at < len(members):
        item = members[at : at + 3] if at + 2 < len(members) and members[at + 1] == "-" else members[at : at + 1]
        at += len(item)
        first, last = item[0], item[-1]
        if not _is_lone_byte(last) or not (_ASCII.fullmatch(first) or _is_lone_byte(first)):
            yield from item
            continue
        yield _NOTHING if _is_lone_byte(first) else rf"{first}-\x7f"
        if by_first_byte and _UNUSED_BYTE.fullmatch(last) and not _UNUSED_BYTE.fullmatch(first):
            yield _ALL_BUT_ASCII
