"""Unigram: of all ways to cut a word into tokens, take the one whose scores add up highest."""

import struct
from functools import cache
from operator import itemgetter

from tokenizer import limits
from tokenizer.engine.models.segmentation import Offer, Part, Segmentation, Segmenter, fuse_unknowns
from tokenizer.spec import Model

_UNKNOWN_PENALTY = 10.0
_RECENTRE_BEYOND = 100_000.0  # where SentencePiece moves its running scores back to zero, to keep their precision
_FLOAT32 = struct.Struct("f")


def _to_float32(value: float) -> float:
    return float(_FLOAT32.unpack(_FLOAT32.pack(max(-3e38, min(value, 3e38))))[0])


def _as_the_library_reads(score: float) -> float:
    """Its JSON parser rounds the digits and then scales them, so the last bit may be off. That bit settles ties."""
    number, _, exponent = repr(score).partition("e")
    whole, _, fraction = number.partition(".")
    digits, power = float(whole + fraction), int(exponent or 0) - len(fraction)
    return digits / float(f"1e{-power}") if power < 0 else digits * float(f"1e{power}")


class Unigram(Segmenter):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.scores = dict(zip(map(itemgetter(0), model.vocab), model.scores, strict=True))
        for token in model.reserved | model.unused:
            self.scores.pop(token, None)
        # Score by score as they are needed: doing them all would be most of the time that loading takes.
        self._as_read = cache(float if model.single_precision or model.exact_scores else _as_the_library_reads)
        self._lengths = sorted(set(map(len, self.scores)) - {0})
        limits.SEARCHED_LENGTHS.check(sum(self._lengths))
        self._round = _to_float32 if model.single_precision else float
        self._unknown_score = self._round(self._as_read(min(self.scores.values(), default=0.0)) - _UNKNOWN_PENALTY)

    def segment(self, word: str) -> Segmentation:
        """Viterbi: the best path to a position is the best path to an earlier one, plus one token."""
        best = {0: Offer(Part("", 0, 0), 0.0)}
        offers = []
        for start in range(len(word)):
            if self.model.single_precision and abs(best[start].total) > _RECENTRE_BEYOND:
                self._recentre(best, start)
            for part, score in self._tokens_at(word, start):
                offer = Offer(part, self._round(best[start].total + score))
                offers.append(offer)
                if part.end not in best or offer.total > best[part.end].total:
                    best[part.end] = offer
            if len(offers) > limits.UNIGRAM_PATHS.most:
                raise limits.UNIGRAM_PATHS.refusal()

        path, end = [], len(word)
        while end:
            path.append(best[end].part)
            end = best[end].part.start
        return Segmentation(self._resolve_unknowns(path[::-1]), offers=offers)

    def _tokens_at(self, word: str, start: int) -> list[tuple[Part, float]]:
        found = []
        for length in self._lengths:
            if start + length > len(word):
                break
            if (token := word[start : start + length]) in self.scores:
                part = Part(token, start, start + length, unknown=token == self.model.unk_token)
                found.append((part, self._as_read(self.scores[token])))
        if word[start] not in self.scores:
            found.append((Part(word[start], start, start + 1, unknown=True), self._unknown_score))
        return found

    def _recentre(self, best: dict[int, Offer], start: int) -> None:
        shift = best[start].total
        for end in range(start, start + max(self._lengths, default=0) + 1):
            if end in best:
                best[end] = best[end]._replace(total=self._round(best[end].total - shift))

    def _resolve_unknowns(self, path: list[Part]) -> list[Part]:
        parts = []
        for part in fuse_unknowns(path):
            if part.unknown and part.token not in self.scores:
                by_character = [self.byte_parts(c, at, at + 1) for at, c in enumerate(part.token, part.start)]
                if all(by_character):
                    parts += [byte for character in by_character for byte in character]
                    continue
            parts.append(part)
        return parts
