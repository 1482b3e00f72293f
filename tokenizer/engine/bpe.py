"""Byte-pair encoding of one word: turn it into symbols, merge them, and look up the result."""

import copy
import re
from collections.abc import Iterator, Sequence
from itertools import compress, count, pairwise

from tokenizer.engine.allocation import make
from tokenizer.engine.alphabet import fallback_token
from tokenizer.engine.merging import Merge, merge
from tokenizer.engine.operations import Cut, Operation
from tokenizer.engine.ranking import rank_merges
from tokenizer.engine.segmentation import Part, Segmentation, Segmenter, fuse_unknowns
from tokenizer.engine.spans import Span
from tokenizer.spec import Model, Pair


class Bpe(Segmenter):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.ranking = rank_merges(model)
        self.rank_of = self.ranking.rank_of
        self.merges_used = self.ranking.size
        self._whole_words = self.vocab if model.ignore_merges else {}
        self._one_pass = model.merge_rule == "in-order"
        self._plain = not (model.prefix or model.suffix or model.end_symbol or model.unused or self.ranking.aliases)
        self._characters = frozenset(token for token in self.vocab if len(token) == 1)

    def limited_to(self, merges: int) -> "Bpe":
        """The model as it was after this many merges. The whole-word lookup is off, as it knows later tokens."""

        def rank_of(pair: Pair) -> int | None:
            rank = self.ranking.rank_of(pair)
            return rank if rank is not None and rank < merges else None

        limited = copy.copy(self)
        limited.rank_of, limited.merges_used, limited._whole_words = rank_of, merges, {}
        return limited

    def merge(self, symbols: list[str]) -> tuple[list[str], list[Merge]]:
        return merge(symbols, self.rank_of, self.ranking.join, self._one_pass)

    def ids(self, word: str) -> list[int]:
        if word in self._whole_words:
            return [self.vocab[word]]
        if self._is_plain(word):
            return [self.vocab[token] for token in self.merge(list(word))[0] if token]
        return super().ids(word)

    def _is_plain(self, word: str) -> bool:
        """The usual case, and a quick one: each character is a symbol as it stands."""
        return self._plain and self._characters.issuperset(word)

    def segment(self, word: str) -> Segmentation:
        merged = self._merge_plain(word) if self._is_plain(word) else self._merge_any(word)
        # Where merging reaches the whole word anyway, its steps say more than the lookup does.
        if word in self._whole_words and [part.token for part in merged.parts] != [word]:
            return Segmentation([Part(word, 0, len(word))], merged.symbols, looked_up=True)
        return merged

    def _merge_plain(self, word: str) -> Segmentation:
        slots, merges = self.merge(list(word))
        symbols = [make(Part, (character, at, at + 1, False)) for at, character in enumerate(word)]
        parts = [make(Part, (slots[first], first, after, False)) for first, after in _filled(slots)]
        return Segmentation(parts, symbols, merges)

    def _merge_any(self, word: str) -> Segmentation:
        symbols, dropped = self._symbols(word)
        slots, merges = self.merge([symbol.token for symbol in symbols])
        if self.model.unused:
            slots, merges = self._without_unused(symbols, slots, merges)
        parts = _parts(symbols, slots)
        if self.model.unknowns_stay:
            parts, dropped = self._look_up(parts)
        if self.model.end_symbol and self.model.end_symbol not in self.vocab:
            parts = [part for part in parts if part.start < len(word)]
        return Segmentation(parts, symbols, merges, dropped=dropped)

    def fired(self, segmentation: Segmentation) -> Iterator[tuple[int, str]]:
        """The rank of each recorded merge, and the token that it made."""
        slots = [symbol.token for symbol in segmentation.symbols]
        for rank, left, right in segmentation.merges:
            slots[left] = self.ranking.join(slots[left], slots[right])
            yield rank, slots[left]

    def _symbols(self, word: str) -> tuple[list[Part], list[int]]:
        """One symbol for each character: itself, else its bytes, else the unknown token, else none."""
        model = self.model
        symbols: list[Part] = []
        dropped = []
        waiting: list[Part] = []  # the reference library holds an unknown back until a known character follows
        for at, character in enumerate(word):
            token = (model.prefix if at else "") + character + (model.suffix if at == len(word) - 1 else "")
            if token in self.vocab or model.unknowns_stay:
                symbols += [*waiting, Part(token, at, at + 1)]
                waiting = []
            elif fallback := self.byte_parts(token, at, at + 1):
                symbols += fallback
            elif model.unk_token is None:
                dropped.append(at)
            elif waiting and model.fuse_unk:
                waiting = [waiting[0]._replace(end=at + 1)]
            else:
                symbols += waiting
                waiting = [Part(self.unknown_token(character), at, at + 1, unknown=True)]
        symbols += waiting
        if model.end_symbol:
            symbols.append(Part(model.end_symbol, len(word), len(word)))
        if aliases := self.ranking.aliases:
            symbols = [symbol._replace(token=aliases.get(symbol.token, symbol.token)) for symbol in symbols]
        return symbols, dropped

    def _look_up(self, parts: Sequence[Part]) -> tuple[list[Part], list[int]]:
        """For formats that deal with unknown characters after merging."""
        kept: list[Part] = []
        dropped: list[int] = []
        for part in parts:
            if part.token in self.vocab or part.start == part.end:
                kept.append(part)
            elif fallback := self.byte_parts(part.token, part.start, part.end):
                kept += fallback
            elif self.model.unk_token is None:
                dropped += range(part.start, part.end)
            else:
                kept.append(part._replace(unknown=True))
        return fuse_unknowns(kept) if self.model.fuse_unk else kept, dropped

    def _without_unused(
        self, symbols: Sequence[Part], slots: list[str], merges: Sequence[Merge]
    ) -> tuple[list[str], list[Merge]]:
        """Undo, latest first, the merges whose final result is a piece marked unused."""
        kept = []
        settled: set[int] = set()
        for rank, left, right in reversed(merges):
            if left not in settled and slots[left] in self.model.unused:
                cut = symbols[right].start - symbols[left].start
                slots[left], slots[right] = slots[left][:cut], slots[left][cut:]
            else:
                settled.update((left, right))
                kept.append((rank, left, right))
        return slots, kept[::-1]

    def free_cuts(self) -> list[Operation]:
        """Cut before a space wherever no token has that space after that character."""
        space = next((space for space in "▁Ġ " if space in self.vocab), None)
        if space is None or not self._plain or self.model.ignore_merges:
            return []
        crossed = {part[-1] for token in self.vocab if space in token[1:] for part in token.split(space)[:-1] if part}
        if self._bytes_stand_alone():
            after_safe = f"(?<=[^{re.escape(''.join(crossed) + space)}])"
        elif safe := self._characters - crossed - {space}:
            after_safe = f"(?<=[{re.escape(''.join(safe))}])"
        else:
            return []
        cuts = re.compile(f"(?={space}){after_safe}")

        def spans(text: str) -> Iterator[Span]:
            return pairwise([0, *(match.start() for match in cuts.finditer(text)), len(text)])

        return [Cut(spans, cuts.split)]

    def _bytes_stand_alone(self) -> bool:
        """Whether a character outside the vocabulary always becomes byte tokens that nothing merges with."""
        byte_tokens = set(map(fallback_token, range(256)))
        with_bytes = {token for token in self.model.ids if "<0x" in token}
        return self.model.byte_fallback and with_bytes == byte_tokens


def _filled(slots: Sequence[str]) -> Iterator[Span]:
    """Each filled slot is a token that covers its own symbol and those of the emptied slots after it."""
    return pairwise([*compress(count(), slots), len(slots)])


def _parts(symbols: Sequence[Part], slots: Sequence[str]) -> list[Part]:
    parts = []
    for first, after in _filled(slots):
        if after == first + 1:
            parts.append(symbols[first])
        else:
            _, starts, ends, _ = zip(*symbols[first:after], strict=True)
            parts.append(make(Part, (slots[first], min(starts), max(ends), False)))
    return parts
