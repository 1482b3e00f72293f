"""Run a tokenizer over a corpus, once for each distinct word, and count what happens."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from tokenizer import limits
from tokenizer.engine.models.bpe import Bpe
from tokenizer.engine.models.segmentation import Segmentation
from tokenizer.engine.text.alphabet import to_bytes, to_text
from tokenizer.engine.text.patterns import WHITESPACE, time_limit
from tokenizer.engine.tokenizer import Tokenizer, as_text
from tokenizer.progress import Progress, scan, silent
from tokenizer.spec import AddedToken

_CURVE_POINTS = 40  # evenly spaced, and as many again that crowd towards zero


@dataclass
class Usage:
    """Truncation, padding and inserted tokens are left out: they belong to a model's input, not to the text."""

    bytes: int
    words: int
    dropped_bytes: int = 0
    unknown_bytes: int = 0
    unknown_tokens: int = 0
    uses: Counter[str] = field(default_factory=Counter)  # how often each token is in the result
    builds: Counter[str] = field(default_factory=Counter)  # how often a merge makes it, final or not
    fires: Counter[tuple[int, str]] = field(default_factory=Counter)  # by rank and the token made
    curve: dict[int, int] = field(default_factory=dict)  # merges allowed -> tokens

    @property
    def tokens(self) -> int:
        return self.uses.total()

    @property
    def bytes_per_token(self) -> float:
        """Of the text that is not lost."""
        return max(self.bytes - self.dropped_bytes - self.unknown_bytes, 0) / max(self.tokens - self.unknown_tokens, 1)

    @property
    def lost_share(self) -> float:
        return min(1.0, (self.dropped_bytes + self.unknown_bytes) / max(self.bytes, 1))

    @property
    def stepping_stones(self) -> list[str]:
        """Tokens that merges make, but that a later merge always swallows."""
        return [token for token in self.builds if token not in self.uses]


def usage(tokenizer: Tokenizer, text: str | bytes, progress: Progress = silent, curve: bool = False) -> Usage:
    text = as_text(text)
    counts = Usage(len(to_bytes(text)), len(text.split()))
    progress(0, "Splitting the text into words")
    words: Counter[str] = Counter()
    for chunk in tokenizer.pipeline.words(text):
        if isinstance(chunk, AddedToken):
            counts.uses[chunk.content] += 1
        else:
            words.update(chunk)
    limits.TRAINING_SYMBOLS.check(sum(map(len, words)))
    counts.dropped_bytes = _dropped_by_pre_tokenizer(tokenizer, text, words)

    segmenter = tokenizer.segmenter
    tally = _Curve(segmenter, counts.tokens) if curve and isinstance(segmenter, Bpe) and tokenizer.merge_count else None
    for word, times in scan(words.items(), progress, "Encoding each distinct word"):
        segmentation = segmenter.segment(word)
        _count(counts, tokenizer, word, segmentation, times)
        if tally:
            tally.add(word, segmentation, times)
    if tally:
        counts.curve = tally.points() | {tokenizer.merge_count: counts.tokens}
    return counts


def _dropped_by_pre_tokenizer(tokenizer: Tokenizer, text: str, words: Counter[str]) -> int:
    """The bytes that go into it and are in no word. Whitespace counts only where it should have become a token."""
    conventions = tokenizer.conventions
    is_stored = tokenizer.spec.has_stage("normalizer", "ByteLevel")
    with time_limit(len(text)):
        given = Counter("".join(run for run in tokenizer.pipeline.normalized_runs(text) if isinstance(run, str)))
    missing: Counter[str] = Counter()
    for character, times in given.items():
        for symbol in character if is_stored else conventions.stored(character):
            missing[symbol] += times
    for word, times in words.items():
        for symbol in word:
            missing[symbol] -= times
    lost = ((conventions.marked_bytes(symbol), times) for symbol, times in missing.items() if times > 0)
    keeps_spaces = conventions.byte_level and conventions.marks_spaces
    return sum(len(data) * times for data, times in lost if keeps_spaces or to_text(data).strip(WHITESPACE))


def _count(counts: Usage, tokenizer: Tokenizer, word: str, segmentation: Segmentation, times: int) -> None:
    segmenter, as_bytes = tokenizer.segmenter, tokenizer.conventions.marked_bytes
    for part in segmentation.parts:
        counts.uses[segmenter.unknown_token(part.token) if part.unknown else part.token] += times
        if part.unknown:
            counts.unknown_tokens += times
            counts.unknown_bytes += times * len(as_bytes(word[part.start : part.end]))
    counts.dropped_bytes += times * len(as_bytes("".join(word[at] for at in segmentation.dropped)))
    if isinstance(segmenter, Bpe):
        for firing in segmenter.firings(segmentation):
            counts.builds[firing.made] += times
            counts.fires[firing.rank, firing.made] += times


class _Curve:
    """With only the first k merges, a word's steps are the same until one needs a rank of k or more, and then stop.

    So one run gives every point: a step happens if the highest rank up to and including it is below k.
    """

    def __init__(self, bpe: Bpe, added_tokens: int) -> None:
        self._limits = _limits_below(bpe.ranking.size)
        self._limited = [bpe.limited_to(limit) for limit in self._limits]
        self._without_lookup = bpe.limited_to(bpe.ranking.size)
        self._changes = [added_tokens] + [0] * len(self._limits)  # in the count, from one limit to the next

    def add(self, word: str, segmentation: Segmentation, times: int) -> None:
        if segmentation.looked_up:
            segmentation = self._without_lookup.segment(word)
        unmerged = len(self._limited[0].ids(word))
        if unmerged - len(segmentation.events) == len(segmentation.parts) and not self._without_lookup.model.unused:
            self._changes[0] += times * unmerged
            for highest in accumulate((rank for rank, _, _ in segmentation.events), max):
                self._changes[bisect_right(self._limits, highest)] -= times
            return
        # Some step does not save exactly one token, as when it takes in a character that has no token.
        for at, limited in enumerate(self._limited):
            tokens = times * len(limited.ids(word))
            self._changes[at] += tokens
            self._changes[at + 1] -= tokens

    def points(self) -> dict[int, int]:
        return dict(zip(self._limits, accumulate(self._changes), strict=False))


def _limits_below(merges: int) -> Sequence[int]:
    """Round numbers, with two significant digits."""
    shares = [point / (_CURVE_POINTS - 1) for point in range(_CURVE_POINTS)]
    spread = [*(merges * share for share in shares), *(merges**share for share in shares)]
    return sorted(limit for limit in {int(float(f"{round(point):.2g}")) for point in spread} if limit < merges)
