"""SentencePiece's precompiled character map: a double-array trie from UTF-8 text to its replacement."""

import base64
import re
import struct
from collections.abc import Iterator
from functools import lru_cache

import regex

from tokenizer.engine.text.alphabet import to_bytes, to_text
from tokenizer.engine.text.spans import Edit

_GRAPHEME = regex.compile(r"\X")
_BEYOND_PLAIN_ASCII = re.compile(r"(?:[ -~]?[^ -~]++)++[ -~]?")
_EVERYTHING = re.compile(r".+", re.DOTALL)
_PRINTABLE = [chr(code) for code in range(0x20, 0x7F)]
_LONGEST_KEY = 32
_CACHED_CLUSTERS = 10_000


class Charsmap:
    def __init__(self, encoded: str) -> None:
        blob = base64.b64decode(encoded)
        size = int.from_bytes(blob[:4], "little")
        if not 4 <= size <= len(blob) - 4:
            raise ValueError("its character map is empty or cut off")
        self._units = struct.unpack_from(f"<{size // 4}I", blob, 4)
        self._replacements = blob[4 + size :]
        self._of_cluster = lru_cache(_CACHED_CLUSTERS)(self._prefixes)
        # Usual maps leave printable ASCII alone, and then most of a text need not be looked at.
        touches_ascii = any(map(self._acts_on_plain_ascii, _PRINTABLE))
        self._runs = _EVERYTHING if touches_ascii else _BEYOND_PLAIN_ASCII
        self.key_start = "." if touches_ascii else "[^ -~]|.(?=[^ -~])"  # matches wherever a key may start

    def _acts_on_plain_ascii(self, first: str) -> bool:
        """Whether this character is a key, or a key goes on from it with another printable one."""
        return bool(self._prefixes(first)) or any(len(self._path(first + second)) == 2 for second in _PRINTABLE)

    def _path(self, text: str) -> list[tuple[int, int]]:
        """(unit, node) after each byte, as far as some key goes along with the text."""
        units, path = self._units, []
        node = _offset(units[0])
        for byte in to_bytes(text):
            node ^= byte
            if not byte or node >= len(units) or (unit := units[node]) & 0x800000FF != byte:
                break
            node ^= _offset(unit)
            path.append((unit, node))
        return path

    def _prefixes(self, text: str) -> list[tuple[int, str]]:
        """(length, replacement) for each key that the text starts with, shortest first."""
        found = []
        for length, (unit, node) in enumerate(self._path(text), 1):
            if unit & 0x100 and node < len(self._units):
                start = self._units[node] & 0x7FFFFFFF
                replacement = self._replacements[start : self._replacements.find(0, start)]
                found.append((len(to_text(to_bytes(text)[:length])), replacement.decode(errors="replace")))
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

    def longest_match(self, text: str, at: int) -> Edit | None:
        """As SentencePiece reads it."""
        found = self._prefixes(text[at : at + _LONGEST_KEY])
        return (at, at + found[-1][0], found[-1][1]) if found else None


def _offset(unit: int) -> int:
    return (unit >> 10) << ((unit & 0x200) >> 6)
