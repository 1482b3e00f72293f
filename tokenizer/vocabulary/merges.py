"""Which merge makes each token. This needs only the model, so it also serves a file that cannot run.

It merges a token's own symbols. If any text gives the token then they do, because the merges inside a token happen in
the same order whatever stands around it.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from tokenizer.engine.models.ranking import Firing, Ranking, joined_ranks, rank_merges
from tokenizer.progress import Progress, scan, silent
from tokenizer.spec import Model


class Merge(NamedTuple):
    rank: int
    left: str
    right: str


class Merges:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.is_listed = model.kind != "BPE" or model.merge_rule != "joined"
        self._makings: dict[str, Merge | None] = {}

    def __len__(self) -> int:
        return len(self.model.merges if self.is_listed else self.ranks)

    @cached_property
    def ranks(self) -> dict[str, int]:
        """Each token's rank: that of the first merge that gives it."""
        if not self.is_listed:
            return joined_ranks(self.model)
        return {token: min(merges).rank for token, merges in self._listed.items()}

    @cached_property
    def _ranking(self) -> Ranking:
        return rank_merges(self.model)

    @cached_property
    def _listed(self) -> dict[str, list[Merge]]:
        listed = defaultdict(list)
        for pair in dict.fromkeys(self.model.merges):
            if (rank := self._ranking.rank_of(pair)) is not None:
                listed[self.model.join(*pair)].append(Merge(rank, *pair))
        return dict(listed)

    def giving(self, token: str) -> list[Merge]:
        """Every merge that would give this token, if its two parts ever stood side by side."""
        if self.is_listed:
            return sorted(self._listed.get(token, ()))
        vocab = self.model.ids
        halves = ((token[:cut], token[cut:]) for cut in range(1, len(token)) if token in self.ranks)
        return [Merge(self.ranks[token], left, right) for left, right in halves if left in vocab and right in vocab]

    def result(self, token: str) -> list[str]:
        """Where merging the token's own symbols ends."""
        return self._ranking.result(self.model.symbols(token))

    def builds(self, token: str) -> bool:
        return self.result(token) == [token]

    def firings(self, token: str) -> Iterator[Firing]:
        symbols = self.model.symbols(token)
        _, events = self._ranking.merge(symbols)
        return self._ranking.replay(symbols, events)

    def making(self, token: str) -> Merge | None:
        """The last merge to fire on the token's own symbols. If merging goes astray, the first listed for it."""
        if token not in self.ranks:
            return None
        if token not in self._makings:
            self._makings[token] = self._find_making(token)
        return self._makings[token]

    def _find_making(self, token: str) -> Merge | None:
        listed = self._listed.get(token, [])
        if len(listed) == 1:
            return listed[0]
        for firing in self.firings(token):
            if firing.made == token:
                return Merge(firing.rank, firing.left, firing.right)
        return min(listed, default=None)

    def all_makings(self, progress: Progress = silent) -> dict[str, Merge]:
        tokens = scan(self.ranks, progress, "Finding the merge that makes each token")
        return {token: merge for token in tokens if (merge := self.making(token))}

    def depths(self, makings: dict[str, Merge]) -> dict[str, int]:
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
        return [token for token in likely if (merge := self.making(token)) and part in (merge.left, merge.right)]
