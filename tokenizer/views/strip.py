"""The row of coloured tokens, with lost text marked in place."""

import unicodedata
from collections.abc import Sequence
from typing import Any

from tokenizer.engine.bpe import Bpe
from tokenizer.engine.conventions import Conventions
from tokenizer.engine.spans import Piece, Span
from tokenizer.engine.tokenizer import Tokenizer
from tokenizer.engine.trace import Token, Trace
from tokenizer.errors import shortened
from tokenizer.showing import label, opening

Chip = dict[str, Any]
_LONGEST_LABEL = 200


def chip_label(token: str, conventions: Conventions) -> str:
    return shortened(label(token, conventions), _LONGEST_LABEL)


def token_chip(tokenizer: Tokenizer, token: Token, index: int) -> Chip:
    conventions = tokenizer.conventions
    return {
        "index": index,
        "id": token.id,
        "kind": token.kind,
        "text": chip_label(token.text, conventions),
        "spelling": opening(token.text, _LONGEST_LABEL),
        "bytes": shortened(conventions.bytes_of(token.text).hex(" ").upper(), _LONGEST_LABEL),
    }


def strip(tokenizer: Tokenizer, trace: Trace, start: int, size: int) -> list[Chip]:
    """The tokens from `start` on."""
    tokens = trace.tokens[start : start + size]
    ranks = _ranks(tokenizer, trace, tokens)
    chips = []
    for index, token in enumerate(tokens, start):
        chip = token_chip(tokenizer, token, index) | {"span": token.span, "word": token.word}
        if token.span and token.span[0] == token.span[1]:
            chip["kind"] = "inserted"
        elif token.span and token.kind == "unknown":
            chip["text"] = opening(trace.text[slice(*token.span)], _LONGEST_LABEL)
        chips.append(chip | {"rank": ranks.get(token.text)})
    _mark_split_characters(chips, trace.text)

    spans = [token.span for token in tokens if token.span]
    first = spans[0][0] if spans and start else 0
    last = spans[-1][1] if spans and start + size < len(trace.tokens) else len(trace.text)
    lost: list[Chip] = [
        {"kind": loss.kind, "text": opening(text, _LONGEST_LABEL), "span": loss.span, "stage": loss.stage}
        for loss in trace.losses
        if first <= loss.span[0] < last and ((text := trace.text[slice(*loss.span)]).strip() or loss.kind == "dropped")
    ]
    lost += [
        {"kind": "truncated", "text": chip_label(token.text, tokenizer.conventions), "span": token.span}
        for token in trace.truncated[:size]
        if token.span and first <= token.span[0] < last
    ]
    return _placed(chips, sorted(lost, key=lambda chip: chip["span"])[:size], trace.text)


def _ranks(tokenizer: Tokenizer, trace: Trace, tokens: Sequence[Token]) -> dict[str, int]:
    """The rank of the merge that made each token. It is the same wherever the token stands."""
    if not isinstance(bpe := tokenizer.segmenter, Bpe):
        return {}
    words = (trace.words[token.word] for token in tokens if token.word is not None)
    distinct = {word.text for word in words if isinstance(word, Piece)}
    return {made: rank for word in distinct for rank, made in bpe.fired(trace.segmentations[word])}


def _mark_split_characters(chips: Sequence[Chip], text: str) -> None:
    """Tokens that share a character form a group, which is captioned with its text."""
    groups: list[list[Chip]] = []
    for chip in chips:
        previous = groups[-1][-1]["span"] if groups else None
        if chip["span"] and previous and chip["span"][0] < previous[1]:
            groups[-1].append(chip)
        else:
            groups.append([chip])
    for group in groups:
        if len(group) > 1:
            caption = opening(text[group[0]["span"][0] : group[-1]["span"][1]].strip(" "), _LONGEST_LABEL)
            for chip in group:
                chip |= {"group": group[0]["index"], "caption": caption}


def _placed(chips: Sequence[Chip], lost: Sequence[Chip], text: str) -> list[Chip]:
    """Put lost text before the first token that starts after it, and give each chip what the browser needs."""
    waiting = list(reversed(lost))
    last_with_span = max((at for at, chip in enumerate(chips) if chip["span"]), default=-1)
    placed: list[Chip] = []
    for at, chip in enumerate(chips):
        while waiting and (waiting[-1]["span"][0] < chip["span"][0] if chip["span"] else at > last_with_span >= 0):
            placed.append(waiting.pop())
        placed.append(chip)
    placed += reversed(waiting)

    units = _utf16_offsets(text, [chip["span"] for chip in placed if chip["span"]])
    for chip in placed:
        if span := chip["span"]:
            source = text[span[0] : span[1]]
            chip |= {"units": [units[span[0]], units[span[1]]], "direction": direction(source)}
            chip["breaks"] = source.endswith("\n")
    return placed


def direction(text: str) -> str | None:
    """None if the text has no direction of its own, as with spaces and punctuation."""
    classes = (unicodedata.bidirectional(character) for character in text[:50])
    return next(("ltr" if class_ == "L" else "rtl" for class_ in classes if class_ in ("L", "R", "AL")), None)


def _utf16_offsets(text: str, spans: Sequence[Span]) -> dict[int, int]:
    """JavaScript counts an emoji as two."""
    offsets, done, units = {}, 0, 0
    for at in sorted({edge for span in spans for edge in span}):
        units += len(text[done:at].encode("utf-16-le", "surrogatepass")) // 2
        offsets[at], done = units, at
    return offsets
