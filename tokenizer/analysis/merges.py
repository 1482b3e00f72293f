"""Which merge makes each token. This works from the model alone, so it also serves a file that cannot run."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, reduce
from typing import NamedTuple

from tokenizer.engine.own_spelling import OwnSpelling
from tokenizer.progress import Progress, scan, silent
from tokenizer.spec import Model, Pair


class Rule(NamedTuple):
    rank: int
    left: str
    right: str


class Fired(NamedTuple):
    """A merge that happened. It covers the starting symbols from `start` up to `end`."""

    rule: Rule
    start: int
    end: int


class Merges(OwnSpelling):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._makings: dict[str, Rule | None] = {}

    @cached_property
    def ranks(self) -> dict[str, int]:
        """Each token's rank: that of the first merge that gives it."""
        if not self.is_listed:
            return self.token_ranks
        return {token: min(map(self.pair_ranks.__getitem__, pairs)) for token, pairs in self._listed.items()}

    @cached_property
    def _listed(self) -> dict[str, list[Pair]]:
        listed = defaultdict(list)
        for pair in self.pair_ranks:
            listed[self.model.join(*pair)].append(pair)
        return dict(listed)

    def __len__(self) -> int:
        return len(self.model.merges if self.is_listed else self.ranks)

    def rules_for(self, token: str) -> list[Rule]:
        """Every merge that would give this token, if its two parts ever stood side by side."""
        if self.is_listed:
            return sorted(Rule(self.pair_ranks[pair], *pair) for pair in self._listed.get(token, ()))
        vocab = self.model.ids
        halves = ((token[:cut], token[cut:]) for cut in range(1, len(token)) if token in self.ranks)
        return [Rule(self.ranks[token], left, right) for left, right in halves if left in vocab and right in vocab]

    def replay(self, token: str) -> Iterator[Fired]:
        symbols = self.symbols(token)
        slots = {at: (symbol, at + 1) for at, symbol in enumerate(symbols)}
        for rank, left, right in self.merge(symbols)[1]:
            (first, _), (second, end) = slots[left], slots.pop(right)
            slots[left] = self.model.join(first, second), end
            yield Fired(Rule(rank, first, second), left, end)

    def making(self, token: str) -> Rule | None:
        """The last merge on the token's own spelling. If merging goes astray, the first that the file lists for it."""
        if token not in self.ranks:
            return None
        if token not in self._makings:
            self._makings[token] = self._find_making(token)
        return self._makings[token]

    def _find_making(self, token: str) -> Rule | None:
        if len(pairs := self._listed.get(token, [])) == 1:
            return Rule(self.ranks[token], *pairs[0])
        symbols = self.symbols(token)
        slots, merges = self.merge(symbols)
        if merges and slots[0] == token:
            rank, _, cut = merges[-1]
            return Rule(rank, reduce(self.model.join, symbols[:cut]), reduce(self.model.join, symbols[cut:]))
        return self.rules_for(token)[0] if pairs else None

    def all_makings(self, progress: Progress = silent) -> dict[str, Rule]:
        tokens = scan(self.ranks, progress, "Finding the merge that makes each token")
        return {token: rule for token in tokens if (rule := self.making(token))}

    def depths(self, makings: dict[str, Rule]) -> dict[str, int]:
        """The levels of each token's merge tree: 1 for two symbols joined."""
        depths: dict[str, int] = {}
        for token in sorted(makings, key=lambda token: len(token.removeprefix(self.model.prefix))):
            _, left, right = makings[token]
            depths[token] = 1 + max(depths.get(left, 0), depths.get(right, 0))
        return depths

    def built_from(self, part: str) -> list[str]:
        """The tokens whose making merge has this one as its left or right part."""
        tail = part.removeprefix(self.model.prefix)
        likely = (token for token in self.ranks if token.startswith(part) or token.endswith(tail))
        return [token for token in likely if (rule := self.making(token)) and part in (rule.left, rule.right)]
