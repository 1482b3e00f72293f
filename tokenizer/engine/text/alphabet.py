"""How bytes are stored inside tokens.

Byte-level vocabularies give each byte a printable character: most stand for themselves, and the 68 that would be
blank move to U+0100 and up. That is why a space is Ġ and a newline is Ċ.
"""

import codecs
import re

_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_MOVED = [byte for byte in range(256) if byte not in _PRINTABLE]

ALPHABET = "".join(chr(byte if byte in _PRINTABLE else 0x100 + _MOVED.index(byte)) for byte in range(256))
_TO_BYTES = codecs.charmap_build(ALPHABET)

NEVER_IN_UTF8 = frozenset([0xC0, 0xC1, *range(0xF5, 0x100)])
_FALLBACK_TOKEN = re.compile(r"<0x([0-9A-Fa-f]{2})>")


def to_bytes(text: str) -> bytes:
    """UTF-8. Inside the engine a byte that is not valid UTF-8 travels as a surrogate escape."""
    return text.encode("utf-8", "surrogateescape")


def to_text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def to_alphabet(data: bytes) -> str:
    return codecs.charmap_decode(data, "strict", ALPHABET)[0]


def from_alphabet(token: str) -> bytes | None:
    """The bytes that a token stands for, or None if it has a character from outside the alphabet."""
    try:
        return codecs.charmap_encode(token, "strict", _TO_BYTES)[0]
    except UnicodeEncodeError:
        return None


def fallback_token(byte: int) -> str:
    return f"<0x{byte:02X}>"


def fallback_byte(token: str) -> int | None:
    match = _FALLBACK_TOKEN.fullmatch(token)
    return int(match[1], 16) if match else None


def is_utf8(data: bytes) -> bool:
    return data.isascii() or data.decode("utf-8", "ignore").encode() == data
