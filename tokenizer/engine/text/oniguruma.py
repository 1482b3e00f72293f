"""Find what Oniguruma refuses in a pattern that the regex module, which allows more, can run.

It follows Oniguruma 6.9 as tokenizers 0.23 uses it, and reports only what is sure to be refused.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tokenizer.engine.text.dialects import elements
from tokenizer.engine.text.patterns import Pattern
from tokenizer.engine.text.spans import apply_edits
from tokenizer.spec import Stage

_MOST_REPEATS, _LONGEST_LOOK_BEHIND = 100_000, 65_535
_AHEAD, _BEHIND, _NOT_BEHIND = ("(?=", "(?!"), "(?<=", "(?<!"
_LOOK_AROUNDS = (*_AHEAD, _BEHIND, _NOT_BEHIND)
_ANCHORS = {"^", "$", r"\A", r"\z", r"\Z", r"\b", r"\B", r"\G", r"\K"}
_POSIX = "alnum alpha ascii blank cntrl digit graph lower print punct space upper xdigit word".split()
_SET_OF_CHARACTERS = re.compile(r"\\[dDhHsSwW]|\\[pP]\{.*|\[:.*", re.DOTALL)
_BY_NUMBER = re.compile(r"\\[1-9]|\\[kg]<\d+>")
_BYTE = re.compile(r"\\x([0-9a-fA-F]{1,2})|\\([0-3][0-7]{2})")


class Refusal(NamedTuple):
    start: int
    end: int
    reason: str  # a clause about the part from start to end
    instead: str | None = None  # what Oniguruma takes, if something has the same meaning


class _Element(NamedTuple):
    kind: str
    text: str
    start: int
    end: int

    def refused(self, reason: str, instead: str | None = None) -> Refusal:
        return Refusal(self.start, self.end, reason, instead)


def refusals(pattern: str) -> list[Refusal]:
    """In the order of the pattern. The pattern must be one that `Pattern` takes."""
    found = list(_elements(pattern))
    checks = (_spellings, _bytes, _ranges, _references, _nesting)
    return sorted((refusal for check in checks for refusal in check(pattern, found)), key=lambda one: one[:2])


def stage_refusals(stage: Stage) -> list[Refusal]:
    """Those of a stage's pattern. A pattern that does not run at all is another fault."""
    match stage:
        case {"type": "Split" | "Replace", "pattern": {"Regex": str(source)}}:
            with suppress(ValueError):
                return refusals(Pattern(source).source)
    return []


def rewritten(pattern: str) -> str | None:
    """The pattern as Oniguruma takes it, if each refused part has another spelling."""
    edits = [(one.start, one.end, one.instead) for one in refusals(pattern) if one.instead is not None]
    mended = apply_edits(pattern, edits)
    return None if refusals(mended) else mended


def _elements(pattern: str) -> Iterator[_Element]:
    """Less comments. Nothing is judged once (?x) makes spaces and # special, because its scope is not followed."""
    at = 0
    for kind, text in elements(pattern, nested_classes=True):
        if kind == "flags" and "x" in text.partition("-")[0]:
            return
        if kind != "comment":
            yield _Element(kind, text, at, at + len(text))
        at += len(text)


@cache
def _properties() -> frozenset[str]:
    """The file lists each name that both Oniguruma and the regex module know, in the form of `_is_property`."""
    return frozenset(Path(__file__).with_name("oniguruma_properties.txt").read_text().split())


def _is_property(name: str) -> bool:
    return re.sub("[ _-]", "", name).lower() in _properties()


def _spellings(_: str, found: Sequence[_Element]) -> Iterator[Refusal]:
    for element in found:
        text = element.text
        if text.startswith("(?P<"):
            yield element.refused("is Python's way to name a group", text.replace("P", "", 1))
        elif (named := re.fullmatch(r"(\\[pP]\{\^?)(.*)\}", text, re.DOTALL)) and not _is_property(named[2]):
            plain = re.sub(r"(?i)^(script|sc|general_?category|gc)[=:]|^is", "", named[2])
            instead = f"{named[1]}{plain}}}" if _is_property(plain) else None
            yield element.refused("is not a name that Oniguruma has for a property", instead)
        elif (named := re.fullmatch(r"\[:\^?(\w+):\]", text)) and named[1] not in _POSIX:
            yield element.refused("is not a POSIX class")
        elif element.kind == "repeat" and max(map(int, re.findall(r"\d+", text)), default=0) > _MOST_REPEATS:
            yield element.refused(f"counts beyond {_MOST_REPEATS:,}")
        elif re.fullmatch(r"\\x\{\w{9,}\}", text):
            yield element.refused("has more than 8 digits")


def _bytes(pattern: str, found: Sequence[_Element]) -> Iterator[Refusal]:
    r"""To Oniguruma \xE9 is a byte of UTF-8, where to Python it is the character é."""
    done = 0
    for element in found:
        if element.start < done or not (byte := _BYTE.match(pattern, element.start)):
            continue
        value = int(byte[1], 16) if byte[1] else int(byte[2], 8)
        needed = 0 if not 0xC0 <= value < 0xF5 else 1 if value < 0xE0 else 2 if value < 0xF0 else 3
        following = re.compile(f"(?:{_BYTE.pattern}){{{needed}}}").match(pattern, byte.end())
        if following is None or (0x80 <= value < 0xC0 and element.kind != "member"):
            yield Refusal(*byte.span(), "is read as a byte, and makes no character of UTF-8", rf"\x{{{value:X}}}")
        else:
            done = following.end()


def _ranges(_: str, found: Sequence[_Element]) -> Iterator[Refusal]:
    """Python takes the hyphen in [\\w-.] for itself."""
    can_start = is_open = False  # whether the member before can start a range, and whether one awaits its end
    for before, element, after in zip(found, found[1:], found[2:], strict=False):
        if element.kind != "member" or element.text == "&&":
            can_start = is_open = False
        elif element.text == "-" and not is_open and after.kind != "end" and after.text != "&&":
            starts_at_set = before.kind == "member" and _SET_OF_CHARACTERS.fullmatch(before.text)
            if starts_at_set or (can_start and _SET_OF_CHARACTERS.fullmatch(after.text)):
                yield element.refused("makes a range with a whole class at one end", r"\-")
            can_start, is_open = not can_start, can_start
        else:
            can_start, is_open = not is_open, False


def _name(element: _Element) -> str:
    named = re.fullmatch(r"\(\?P?<(\w+)>", element.text)
    return named[1] if named else ""


def _references(pattern: str, found: Sequence[_Element]) -> Iterator[Refusal]:
    has_names, seen = any(map(_name, found)), set()
    for element in found:
        seen.add(_name(element))
        if element.kind != "escape":
            continue
        if _BY_NUMBER.fullmatch(element.text):
            is_octal = pattern[element.end : element.end + 1].isdigit() and ">" not in element.text
            if has_names and not is_octal:
                yield element.refused("refers to a group by number, in a pattern that names a group")
        elif element.text.startswith(r"\k<") and element.text[3:-1] not in seen:
            yield element.refused("comes before the group that it refers to")


@dataclass
class _Group:
    opening: str = ""
    is_implied: bool = False  # a bare (?i) acts as a group that ends with the group around it
    # Of each alternative, each atom: the fewest characters that it matches, and whether it is only a position.
    alternatives: list[list[tuple[int, bool]]] = field(default_factory=lambda: [[]])

    @property
    def lengths(self) -> list[int]:
        return [sum(length for length, _ in atoms) for atoms in self.alternatives]

    def as_atom(self) -> tuple[int, bool]:
        if self.opening in _LOOK_AROUNDS:
            return 0, True
        return min(self.lengths), self.opening == "(?:" and [(0, True)] in self.alternatives


def _nesting(_: str, found: Sequence[_Element]) -> Iterator[Refusal]:
    """What may be repeated, and what may be inside a look-behind."""
    groups, has_names = [_Group()], any(map(_name, found))
    class_depth = 0
    for element in found:
        kind, text, atoms = element.kind, element.text, groups[-1].alternatives[-1]
        class_depth += (kind == "set") - (kind == "end")
        if class_depth:
            continue
        inside = {group.opening for group in groups}
        captures = bool(_name(element)) or (text == "(" and not has_names)
        if (
            (inside & {_BEHIND, _NOT_BEHIND} and text in (*_AHEAD, r"\z", r"\Z"))
            or (_BEHIND in inside and text == _NOT_BEHIND)
            or (_NOT_BEHIND in inside and captures)
        ):
            yield element.refused("is not allowed in the look-behind around it")
        if kind in ("open", "flags"):
            groups.append(_Group(text, is_implied=text.endswith(")")))
        elif kind == "close":
            while len(groups) > 1:
                closed = groups.pop()
                groups[-1].alternatives[-1].append(closed.as_atom())
                if closed.opening in (_BEHIND, _NOT_BEHIND) and max(closed.lengths) > _LONGEST_LOOK_BEHIND:
                    yield element.refused(f"closes a look-behind of more than {_LONGEST_LOOK_BEHIND:,} characters")
                if not closed.is_implied:
                    break
        elif kind == "repeat" and atoms:
            length, is_position = atoms.pop()
            least = re.match(r"\{(\d+)", text)
            atoms.append((length * (int(least[1]) if least else text[0] == "+"), False))
            if is_position:
                yield element.refused("repeats an anchor or a look-around, which matches no character")
        elif text == "|":
            groups[-1].alternatives.append([])
        else:
            atoms.append((0, True) if text in _ANCHORS else (1, False))
