"""Translate regular expressions between dialects.

A Spec holds every pattern as Oniguruma reads it, as tokenizer.json does. `to_oniguruma` brings patterns written for
Python or fancy-regex into that dialect, and `to_python` prepares them for the `regex` module, version 1 syntax.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from tokenizer import limits

Dialect = Literal["python", "fancy_regex"]

_ESCAPE = r"\\(?:[pPx]\{[^}]*\}|[pP]\w|x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[kg]<\w+>|.)"
_OUTSIDE_CLASS = re.compile(
    rf"(?P<escape>{_ESCAPE})|(?P<comment>\(\?\#[^)]*\))|(?P<flags>\(\?[a-z]*-?[a-z]+[:)])"
    r"|(?P<open>\((?:\?(?:[:=!>]|<[=!]|P?<\w+>))?)|(?P<close>\))|(?P<set>\[\^?)"
    r"|(?P<repeat>[*+?][?+]?|\{(?:\d+,?\d*|,\d+)\}[?+]?)|(?P<plain>.)",
    re.DOTALL,
)
_INSIDE_CLASS = re.compile(rf"{_ESCAPE}|\[:\^?\w+:\]|\[\^?|&&|.", re.DOTALL)

_WORD = r"\p{Alphabetic}\p{M}\p{Nd}\p{Pc}"
_SETS = {r"\h": "[0-9A-Fa-f]", r"\H": "[^0-9A-Fa-f]", r"\d": r"\p{Nd}", r"\D": r"\P{Nd}", r"\e": r"\x1b"}
_POSIX = {"punct": r"\p{P}\p{S}", "digit": r"\p{Nd}", "alnum": r"\p{Alphabetic}\p{Nd}", "word": _WORD}
_SETS_IN_CLASS = {
    **_SETS,
    **{f"[:{negated}{name}:]": f"[{negated}{members}]" for name, members in _POSIX.items() for negated in ("", "^")},
    r"\w": f"[{_WORD}]",
    r"\W": f"[^{_WORD}]",
}
_BARE_WORD = f"[{_WORD}²³¹¼½¾]"
_SETS_OUTSIDE = {**_SETS, r"\w": _BARE_WORD, r"\W": f"[^{_BARE_WORD}]", "{": r"\{"}
_ANCHORS = {
    "^": r"(?:\A|(?<=\n)(?!\Z))",
    "$": r"(?=\n|\Z)",
    r"\Z": r"(?=\n?\Z)",
    r"\z": r"\Z",
    r"\b": f"(?:(?<={_BARE_WORD})(?!{_BARE_WORD})|(?<!{_BARE_WORD})(?={_BARE_WORD}))",
    r"\B": f"(?:(?<={_BARE_WORD})(?={_BARE_WORD})|(?<!{_BARE_WORD})(?!{_BARE_WORD}))",
}
# When it ignores case, the regex module takes the Turkish dotted and dotless i for forms of i. Oniguruma does not.
_WITHOUT_TURKISH_CASES = "(?:(?-i:(?=[İı]){0})|(?-i:(?![İı])){0})"


def elements(pattern: str, nested_classes: bool) -> Iterator[tuple[str, str]]:
    """(kind, text) for each element. A character class arrives as "set", its "member"s and "end"."""
    at = depth = 0
    just_opened = False
    while at < len(pattern):
        match = (_INSIDE_CLASS if depth else _OUTSIDE_CLASS).match(pattern, at)
        if match is None:
            return
        kind, text = match.lastgroup or "member", match[0]
        if depth and text in ("[", "[^"):
            kind, text = ("set", text) if nested_classes else ("member", "[")
        elif depth and text == "]" and not just_opened:
            kind = "end"
        depth += (kind == "set") - (kind == "end")
        just_opened = kind == "set"
        at += len(text)
        yield kind, text


@dataclass
class _Group:
    opening: str = ""
    flags: frozenset[str] = frozenset()
    implied: bool = False  # a bare (?i) acts as a group that ends with the group around it
    atoms: list[str] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)


class _Builder:
    """Collects a pattern atom by atom, so that a repeat can wrap the atom before it."""

    def __init__(self) -> None:
        self._groups = [_Group()]

    @property
    def flags(self) -> frozenset[str]:
        return self._groups[-1].flags

    @property
    def in_class(self) -> bool:
        return self._groups[-1].opening.startswith("[")

    def add(self, atom: str, size: int = 1) -> None:
        self._groups[-1].atoms.append(atom)
        self._groups[-1].sizes.append(size)

    def open(self, opening: str, on: str = "", off: str = "", implied: bool = False) -> None:
        self._groups.append(_Group(opening, self.flags.union(on).difference(off), implied))

    def close(self, closing: str) -> None:
        if len(self._groups) == 1:
            raise ValueError("a bracket closes that was never opened")
        group = self._groups.pop()
        self.add(group.opening + "".join(group.atoms) + closing, sum(group.sizes))
        if group.implied:
            self.close(closing)

    def repeat(self, repeat: str, around: str = "{}") -> None:
        group = self._groups[-1]
        if not group.atoms:
            raise ValueError("a repeat has nothing before it")
        group.atoms[-1] = around.format(group.atoms[-1] + repeat)
        # The regex module writes out the fixed part of a repeat when it compiles.
        least = re.match(r"\{(\d+)", repeat)
        group.sizes[-1] *= max(1, int(least[1])) if least else 1

    def finish(self) -> str:
        while self._groups[-1].implied:
            self._groups[-1].implied = False
            self.close(")")
        if len(self._groups) > 1:
            raise ValueError("a bracket is never closed")
        limits.PATTERN_SIZE.check(sum(self._groups[0].sizes))
        return "".join(self._groups[0].atoms)


def _flag_letters(text: str) -> tuple[str, str]:
    on, _, off = text[2:-1].partition("-")
    return on, off


def _flag_group(on: str, off: str) -> str:
    return f"(?{on}{'-' + off if off else ''}:"


def _with_braces(element: str) -> str:
    r"""Oniguruma reads \xE9, \U0001F600 and \pL as other engines do only if they are written with braces."""
    if re.fullmatch(r"\\x[89a-fA-F]\w|\\U\w+", element):
        return rf"\x{{{int(element[2:], 16):X}}}"
    return f"{element[:2]}{{{element[2]}}}" if re.fullmatch(r"\\[pP]\w", element) else element


def from_imitation(pattern: str) -> str:
    """A pattern for fancy-regex in its Oniguruma mode, which keeps its own reading of escapes."""
    limits.PATTERN_SIZE.check(len(pattern))
    found = [text for _, text in elements(pattern, nested_classes=True)]
    return "".join(map(_with_braces, found)) + pattern[sum(map(len, found)) :]


def to_oniguruma(pattern: str, dialect: Dialect) -> str:
    """Raises ValueError if the brackets do not match."""
    limits.PATTERN_SIZE.check(len(pattern))
    anchors = {"^": r"\A", "$": r"\Z", r"\Z": r"\z"} if dialect == "python" else {"^": r"\A", "$": r"\z"}
    out = _Builder()
    for kind, text in elements(pattern, nested_classes=dialect != "python"):
        if kind == "flags":
            on, off = _flag_letters(text)
            kept = str.maketrans("s", "m", "mu")  # Oniguruma's m is the others' s
            out.open(_flag_group(on.translate(kept), off.translate(kept)), on, off, implied=text[-1] == ")")
        elif kind in ("open", "set"):
            out.open(text.replace("?P<", "?<"))
        elif kind in ("close", "end"):
            out.close(text)
        elif kind == "repeat" and text.endswith("}+"):
            out.repeat(text[:-1], "(?>{})")
        elif kind == "repeat":
            out.repeat(text[:-1] if re.fullmatch(r"\{\d+\}\?", text) else text)
        elif (braced := _with_braces(text)) != text:
            out.add(braced)
        elif kind == "member":
            out.add(re.escape(text) if dialect == "python" and text in ("[", "&&") else text)
        else:
            out.add(text if "m" in out.flags and text in "^$" else anchors.get(text, text))
    return out.finish()


def to_python(pattern: str) -> str:
    def atom(text: str, sets: dict[str, str]) -> str:
        if text.startswith((r"\x{", r"\p{^")):
            text = rf"\U{int(text[3:-1], 16):08X}" if text[1] == "x" else rf"\P{{{text[4:]}"
        return sets.get(text, text)

    out = _Builder()
    previous = ""
    for kind, text in elements(pattern, nested_classes=True):
        if kind == "flags":
            on, off = _flag_letters(text)
            if set(on + off) - set("imx"):
                raise ValueError(f"Oniguruma has no option {text}")
            out.open(_flag_group(on.replace("m", "s"), off.replace("m", "s")), on, off, implied=text[-1] == ")")
        elif kind in ("open", "set"):
            out.open(text)
        elif kind in ("close", "end"):
            out.close(text)
            if kind == "end" and "i" in out.flags and not out.in_class:
                out.repeat("", _WITHOUT_TURKISH_CASES)
        elif kind == "repeat":
            # {1,3}+ is a repeat of a repeat, not possessive, and {2}? is optional, not lazy.
            twice = text.endswith("}+") or re.fullmatch(r"\{\d+\}\?", text)
            if previous == "repeat":
                out.repeat("", "(?:{})")
            out.repeat(*((text[:-1], "(?:{})" + text[-1]) if twice else (text, "{}")))
        elif kind == "member":
            # In version 1 syntax a doubled | ~ or - is a set operation.
            literal = text in ("|", "~", "]") or text == previous == "-"
            out.add("\\" + text if literal else atom(text, _SETS_IN_CLASS))
        elif text in ("i", "I") and "i" in out.flags:
            out.add("(?-i:[iI])")
        elif kind != "comment":
            out.add(_ANCHORS.get(text) or atom(text.replace(r"\k<", r"\g<"), _SETS_OUTSIDE))
        previous = text if kind == "member" else kind
    return out.finish()
