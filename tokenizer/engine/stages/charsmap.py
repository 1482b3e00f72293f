"""SentencePiece's precompiled character map: a double-array trie from UTF-8 text to its replacement."""

import base64
import re
import struct
from collections.abc import Iterator, Sequence
from functools import lru_cache

import regex

from tokenizer.engine.text.alphabet import to_bytes, to_text
from tokenizer.engine.text.spans import Edit

_GRAPHEME = regex.compile(r"\X")
_BEYOND_PLAIN_ASCII = re.compile(r"(?:[ -~]?[^ -~]++)++[ -~]?")
_EVERYTHING = re.compile(r".+", re.DOTALL)
_LONGEST_KEY = 32
_CACHED_CLUSTERS = 10_000


class Charsmap:
    def __init__(self, encoded: str, protected: Sequence[str] = ()) -> None:
        blob = base64.b64decode(encoded)
        size = int.from_bytes(blob[:4], "little")
        if not 4 <= size <= len(blob) - 4:
            raise ValueError("its character map is empty or cut off")
        self._units = struct.unpack_from(f"<{size // 4}I", blob, 4)
        self._replacements = blob[4 + size :]
        self._protected = tuple(sorted(protected, key=len, reverse=True))
        # Usual maps leave printable ASCII alone, and then most of a text need not be looked at.
        printable = [chr(code) for code in range(0x20, 0x7F)]
        touches_ascii = any(self._prefixes(first + second) for first in printable for second in printable)
        self._of_cluster = lru_cache(_CACHED_CLUSTERS)(self._prefixes)
        in_context = touches_ascii or not all(symbol.isascii() for symbol in protected)
        self._runs = _EVERYTHING if in_context else _BEYOND_PLAIN_ASCII

    def _prefixes(self, text: str) -> list[tuple[int, str]]:
        """(length, replacement) for each key that the text starts with, shortest first."""
        units, data, found = self._units, to_bytes(text), []
        node = _offset(units[0])
        for length, byte in enumerate(data, 1):
            node ^= byte
            if not byte or node >= len(units) or (unit := units[node]) & 0x800000FF != byte:
                break
            node ^= _offset(unit)
            if unit & 0x100 and node < len(units):
                start = units[node] & 0x7FFFFFFF
                replacement = self._replacements[start : self._replacements.find(0, start)]
                found.append((len(to_text(data[:length])), replacement.decode(errors="replace")))
        return found

    def edits_by_grapheme(self, text: str) -> Iterator[Edit]:
        """As the tokenizers library reads the map: a short cluster is replaced whole by its shortest key."""
        for run in self._runs.finditer(text):
            for cluster in _GRAPHEME.finditer(run[0], concurrent=False):
                start = run.start() + cluster.start()
                if len(to_bytes(cluster[0])) < 6 and (found := self._of_cluster(cluster[0])):
                    yield start, start + len(cluster[0]), found[0][1]
                    continue
                for at, character in enumerate(cluster[0], start):
                    if found := self._of_cluster(character):
                        yield at, at + 1, found[0][1]

    def edits_by_longest_match(self, text: str) -> Iterator[Edit]:
        """As SentencePiece reads it."""
        at = 0
        for run in self._runs.finditer(text):
            at = max(at, run.start())
            while at < run.end():
                if text.startswith(self._protected, at):
                    at += len(next(symbol for symbol in self._protected if text.startswith(symbol, at)))
                elif found := self._prefixes(text[at : at + _LONGEST_KEY]):
                    length, replacement = found[-1]
                    yield at, at + length, replacement
                    at += length
                else:
                    at += 1


def _offset(unit: int) -> int:
    return (unit >> 10) << ((unit & 0x200) >> 6)
