"""The tokenizer inside a GGUF model, as llama.cpp runs it."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from tokenizer.engine.text.alphabet import from_alphabet
from tokenizer.errors import LoadError, brief
from tokenizer.formats import building
from tokenizer.formats.assumptions import Assumptions
from tokenizer.formats.readers.gguf_patterns import PRE_TOKENIZERS, WHOLE_WORD_LOOKUP
from tokenizer.formats.readers.gguf_roles import KEY
from tokenizer.formats.readers.sentencepiece_model import (
    CONTROL,
    NORMAL,
    SPACE,
    UNKNOWN,
    UNUSED,
    USER_DEFINED,
    Entry,
    from_pieces,
)
from tokenizer.formats.sources.files import File
from tokenizer.formats.sources.gguf_metadata import MAGIC, read_metadata
from tokenizer.formats.split_inference import settle_pattern
from tokenizer.spec import AddedToken, Config, Configs, Listing, Model, Spec, sequence

_LISTS = {KEY + name for name in ("tokens", "token_type", "scores", "merges", "precompiled_charsmap")}


def recognises(file: File) -> bool:
    return file.data.startswith(MAGIC)


class _Fields:
    def __init__(self, metadata: Mapping[str, Any], name: str) -> None:
        self._metadata, self.name = metadata, name
        self.tokens: list[str] = self.column("tokens", str)
        if not self.tokens:
            raise LoadError(f"{name} is a GGUF file with no tokenizer in it. Give the model's first or only file.")
        self.types: list[int] = self.column("token_type", int, len(self.tokens)) or [NORMAL] * len(self.tokens)

    def get(self, key: str, default: Any = None) -> Any:
        return self._metadata.get(KEY + key, default)

    def column(self, key: str, expected: type, length: int | None = None) -> list[Any]:
        values = self.get(key, [])
        if (
            not isinstance(values, list)
            or set(map(type, values)) - {expected}
            or len(values) not in (0, length or len(values))
        ):
            raise LoadError(f"{KEY}{key} in {self.name} has the wrong type or length. Convert the model again.")
        return values

    def token(self, *roles: str, default: int | None = None) -> list[tuple[str, int]]:
        """The (token, id) of the first of these roles that is set, as a list of one or none."""
        ids = [*(self.get(f"{role}_token_id") for role in roles), default]
        return [(self.tokens[id_], id_) for id_ in ids if isinstance(id_, int) and 0 <= id_ < len(self.tokens)][:1]


def read(file: File, assumptions: Assumptions) -> Spec:
    metadata = read_metadata(io.BytesIO(file.data), file.name)
    fields = _Fields(metadata, file.name)
    kind = str(fields.get("model"))
    if kind not in _READERS:
        raise LoadError(
            f"{file.name} has the GGUF tokenizer model {brief(kind)}; only {', '.join(_READERS)} open. "
            "Load the model's tokenizer.json instead."
        )
    spec = _READERS[kind](fields, assumptions)
    added = [
        AddedToken(token, id_, special=type_ != USER_DEFINED)
        for (token, id_), type_ in zip(spec.model.vocab, fields.types, strict=True)
        if type_ in (CONTROL, USER_DEFINED, UNKNOWN)
    ]
    return replace(
        spec,
        format="GGUF",
        library="llama.cpp",
        added_tokens=added,
        vocab_listing=Listing(file.name, f"/{KEY}tokens"),
        merge_listing=Listing(file.name, f"/{KEY}merges"),
        configs=Configs(gguf=Config(file.name, {key: value for key, value in metadata.items() if key not in _LISTS})),
    )


def _ends(fields: _Fields, bos: bool, eos: bool, bos_id: int | None = None, eos_id: int | None = None) -> Any:
    before = fields.token("bos", default=bos_id) if fields.get("add_bos_token", bos) else []
    return building.template(before, fields.token("eos", default=eos_id) if fields.get("add_eos_token", eos) else [])


def _byte_level(fields: _Fields, assumptions: Assumptions) -> Spec:
    merges = [
        (merge[:cut], merge[cut + 1 :]) for merge in fields.column("merges", str) if (cut := merge.find(" ", 1)) > 0
    ]
    name = str(fields.get("pre", ""))
    if name in PRE_TOKENIZERS:
        stages = [*map(building.split, PRE_TOKENIZERS[name]), building.byte_level()]
        pre_tokenizer = sequence("pre_tokenizer", stages)
    else:
        lack = f"The file's pre-tokenizer name {brief(name)} is not one we know." if name else "The file names none."
        pattern = settle_pattern((from_alphabet(left + right) or b"" for left, right in merges), assumptions, lack=lack)
        pre_tokenizer = building.pre_tokenizer(pattern, on_bytes=True)
    whole_words = name in WHOLE_WORD_LOOKUP
    return Spec(
        Model("BPE", _numbered(fields.tokens), merges, ignore_merges=whole_words),
        pre_tokenizer=pre_tokenizer,
        post_processor=_ends(fields, bos=whole_words, eos=False),
        decoder=building.byte_level(),
    )


def _sentencepiece(fields: _Fields, _: Assumptions) -> Spec:
    is_bpe = fields.get("model") == "llama"
    scores = fields.column("scores", float, len(fields.tokens)) or [0.0] * len(fields.tokens)
    # llama.cpp merges into and out of an "unused" piece like any other.
    types = [NORMAL if is_bpe and type_ == UNUSED else type_ for type_ in fields.types]
    spec = from_pieces(
        "BPE" if is_bpe else "Unigram",
        list(map(Entry, fields.tokens, scores, types)),
        charsmap=b"" if is_bpe else bytes(byte & 0xFF for byte in fields.column("precompiled_charsmap", int)),
        collapse_spaces=bool(fields.get("remove_extra_whitespaces")) and not is_bpe,
        dummy_space="prefix" if fields.get("add_space_prefix", is_bpe) else "",
    )
    ends = _ends(fields, bos=is_bpe, eos=not is_bpe, bos_id=1 if is_bpe else None, eos_id=2 if is_bpe else 1)
    return replace(spec, model=replace(spec.model, single_precision=False), post_processor=ends)


def _wordpiece(fields: _Fields, _: Assumptions) -> Spec:
    def as_bert_spells(token: str, type_: int) -> str:
        """GGUF marks the start of a word, where BERT marks the rest."""
        unmarked = type_ != NORMAL or (token.startswith("[") and token.endswith("]"))
        return token if unmarked else token[1:] if token.startswith(SPACE) else "##" + token

    fields.tokens = list(map(as_bert_spells, fields.tokens, fields.types))
    unknown = fields.token("unknown", default=100)
    return Spec(
        Model(
            "WordPiece",
            _numbered(fields.tokens),
            unk_token=unknown[0][0] if unknown else None,
            prefix="##",
            max_word_length=10_000,
        ),
        post_processor=building.template(
            fields.token("cls", "bos", default=101), fields.token("seperator", default=102)
        ),
        **building.bert_stages(lowercase=True),
    )


def _numbered(tokens: Sequence[str]) -> list[tuple[str, int]]:
    return [(token, id_) for id_, token in enumerate(tokens)]


_READERS = {"gpt2": _byte_level, "llama": _sentencepiece, "t5": _sentencepiece, "bert": _wordpiece}
