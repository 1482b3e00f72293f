"""SentencePiece's .model, and the pieces that GGUF copies from it."""

import base64
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tokenizer import limits
from tokenizer.errors import LoadError
from tokenizer.formats import building
from tokenizer.formats.assumptions import Assumptions
from tokenizer.formats.sources.files import File
from tokenizer.spec import AddedToken, Listing, Model, ModelKind, Spec, Stage, sequence

NORMAL, UNKNOWN, CONTROL, USER_DEFINED, UNUSED, BYTE = range(1, 7)
SPACE = "▁"

# A model opens with its first piece: field 1, holding its text as field 1 and then its score as field 2.
_FIRST_PIECE = re.compile(rb"\n[\x03-\x7f]\n[\x01-\x7f][^\0]{1,127}?\x15", re.DOTALL)
_KINDS: dict[int, ModelKind] = {1: "Unigram", 2: "BPE"}


class Entry(NamedTuple):
    text: str
    score: float
    type: int


def recognises(file: File) -> bool:
    return _FIRST_PIECE.match(file.data) is not None


def read(file: File, assumptions: Assumptions) -> Spec:
    # Imported here because protobuf is slow to load and only this format needs it.
    from google.protobuf.message import DecodeError
    from sentencepiece import sentencepiece_model_pb2

    proto = sentencepiece_model_pb2.ModelProto()
    damaged = f"{file.name} is a SentencePiece model that is cut off or damaged. Download it again."
    try:
        proto.ParseFromString(file.data)
    except DecodeError as error:
        raise LoadError(damaged) from error
    limits.ENTRIES.check(len(proto.pieces))
    entries = [Entry(piece.piece, piece.score, piece.type) for piece in proto.pieces]
    if not proto.HasField("trainer_spec") or not all(isinstance(entry.text, str) for entry in entries):
        raise LoadError(damaged)
    trainer, normalizer = proto.trainer_spec, proto.normalizer_spec
    if trainer.model_type not in _KINDS:
        raise LoadError(f"{file.name} is a SentencePiece word or character model. Only BPE and Unigram ones open.")
    dummy = "suffix" if trainer.treat_whitespace_as_suffix else "prefix"
    spec = from_pieces(
        _KINDS[trainer.model_type],
        entries,
        charsmap=normalizer.precompiled_charsmap,
        collapse_spaces=normalizer.remove_extra_whitespaces,
        dummy_space=dummy if normalizer.add_dummy_prefix else "",
        space=SPACE if normalizer.escape_whitespaces else " ",
    )
    decoders = [*(stage for _, stage in spec.stages("decoder")), *_denormalizer(proto.denormalizer_spec)]
    return replace(
        spec,
        format="SentencePiece model",
        library="sentencepiece",
        decoder=sequence("decoder", decoders),
        vocab_listing=Listing(file.name, "/pieces"),
    )


def _denormalizer(rules: Any) -> list[Stage]:
    """SentencePiece runs it only if it has a character map."""
    stage = {
        "type": "SentencePiece",
        "charsmap": base64.b64encode(rules.precompiled_charsmap).decode(),
        "collapse_spaces": rules.remove_extra_whitespaces,
        "dummy_space": "prefix" if rules.add_dummy_prefix else "",
        "space": SPACE if rules.escape_whitespaces else " ",
    }
    return [stage] if rules.precompiled_charsmap else []


def from_pieces(
    kind: ModelKind,
    entries: Sequence[Entry],
    charsmap: bytes,
    collapse_spaces: bool,
    dummy_space: str,
    space: str = SPACE,
) -> Spec:
    def of_type(*types: int) -> list[str]:
        return [entry.text for entry in entries if entry.type in types]

    def score(entry: Entry) -> float:
        favoured = kind == "Unigram" and entry.type == USER_DEFINED
        return 0.1 * (len(entry.text.encode()) - 1) if favoured else entry.score

    if not all(math.isfinite(entry.score) for entry in entries):
        raise LoadError("A piece's score is not a number, so the file is damaged. Download it again.")
    model = Model(
        kind,
        [(entry.text, id_) for id_, entry in enumerate(entries)],
        scores=list(map(score, entries)),
        merge_rule="joined",
        unk_token=next(iter(of_type(UNKNOWN)), None),
        fuse_unk=True,
        byte_fallback=bool(of_type(BYTE)),
        unknowns_stay=True,
        single_precision=True,
        reserved=frozenset(of_type(UNKNOWN, CONTROL, BYTE)),
        unused=frozenset(of_type(UNUSED)),
    )
    normalizer = {
        "type": "SentencePiece",
        "charsmap": base64.b64encode(charsmap).decode(),
        "protected": of_type(USER_DEFINED) if charsmap or collapse_spaces else [],
        "collapse_spaces": collapse_spaces,
        "dummy_space": dummy_space,
        "space": space,
    }
    # BPE sets a user-defined piece aside whole. Unigram only favours it by its score.
    whole = of_type(USER_DEFINED) if kind == "BPE" else []
    return Spec(
        model,
        added_tokens=[
            AddedToken(text, model.ids[text], special=False, normalized=True, verbatim=True) for text in whole
        ],
        normalizer=normalizer,
        decoder=building.space_marker_decoder(space, strip_first_space=dummy_space == "prefix"),
    )
