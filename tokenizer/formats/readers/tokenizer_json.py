"""Hugging Face's tokenizer.json, in every style from the first to "2.0"."""

from collections.abc import Mapping, Sequence
from itertools import chain, count, repeat
from operator import itemgetter
from typing import Any, cast

from tokenizer import limits
from tokenizer.errors import LoadError, brief, counted
from tokenizer.formats.assumptions import Assumptions
from tokenizer.formats.readers.tokenizer_json_2 import as_version_1
from tokenizer.formats.sources.files import File
from tokenizer.formats.sources.json_text import check_nesting, pairs_of
from tokenizer.spec import (
    SEQUENCE_KEYS,
    AddedToken,
    Listing,
    Model,
    ModelKind,
    Note,
    NoteKind,
    Pair,
    Section,
    Spec,
    escape_key,
)

ADDED_FLAGS = ("single_word", "lstrip", "rstrip", "normalized", "special")
_MODEL_KINDS = ("BPE", "WordPiece", "Unigram", "WordLevel")
_LONGEST_RECOVERED = 1_000
_LARGEST_SCORE = 1e300

# The oldest files leave out a stage's type. A field that only one type has gives it away.
_TELLTALE_FIELDS = {
    "normalizer": {
        "clean_text": "BertNormalizer", "strip_left": "Strip", "normalizers": "Sequence", "prepend": "Prepend",
        "precompiled_charsmap": "Precompiled", "pattern": "Replace",
    },
    "decoder": {
        "suffix": "BPEDecoder", "prefix": "WordPiece", "pad_token": "CTC", "pattern": "Replace", "start": "Strip",
        "replacement": "Metaspace", "decoders": "Sequence",
    },
    "post_processor": {"single": "TemplateProcessing", "cls": "BertProcessing"},
}  # fmt: skip


def recognises(file: File) -> bool:
    value = file.json and file.json.value
    if not isinstance(value, dict):
        return False
    model = value.get("model")
    has_stages = any(isinstance(value.get(key, 0), dict | None) for key in SEQUENCE_KEYS)
    if isinstance(model, dict):
        return "type" in model or has_stages or isinstance(value.get("added_tokens"), list) or "version" in value
    return isinstance(value.get("added_tokens"), list) and (has_stages or "version" in value)


def read(file: File, assumptions: Assumptions) -> Spec:
    assert file.json is not None
    document, cut_off = file.json.value, file.json.cut_off
    fields = document.get("model")
    if not isinstance(fields, dict) or not isinstance(fields.get("vocab"), dict | list):
        cause = "is cut off before its vocabulary" if cut_off else "has no vocabulary at /model/vocab"
        raise LoadError(f"{file.name} is a tokenizer.json that {cause}. Copy or download the whole file again.")
    settings = {**document, "model": {key: value for key, value in fields.items() if key not in ("vocab", "merges")}}
    check_nesting(settings)
    is_version_2 = str(settings.get("version")).startswith("2")
    stages = as_version_1(settings) if is_version_2 else settings

    reader = _Reader(file.name, cut_off, assumptions.notes)
    model = reader.model(fields)
    entries = fields.get("merges")
    return Spec(
        model,
        format='tokenizer.json "2.0"' if is_version_2 else "tokenizer.json",
        added_tokens=reader.added_tokens(document.get("added_tokens") or []),
        normalizer=_typed(stages.get("normalizer"), "normalizer"),
        pre_tokenizer=stages.get("pre_tokenizer"),
        post_processor=_typed(stages.get("post_processor"), "post_processor"),
        decoder=_typed(stages.get("decoder"), "decoder"),
        truncation=reader.field(stages, "", "truncation", dict, None),
        padding=reader.field(stages, "", "padding", dict, None),
        # What was lost in a cut would have filled the ids below the declared ones.
        renumbers_added=not cut_off,
        vocab_listing=Listing(file.name, "/model/vocab", reader.vocab_keys),
        merge_listing=Listing(file.name, "/model/merges", numbers=reader.merge_positions),
        document=settings,
        is_version_2=is_version_2,
        merges_as_pairs=isinstance(entries, list) and any(isinstance(entry, list) for entry in entries[:2]),
    )


def _typed(stage: Any, section: Section) -> Any:
    if not isinstance(stage, dict):
        return stage
    types = [name for key, name in _TELLTALE_FIELDS[section].items() if key in stage]
    if types and "type" not in stage:
        stage = {"type": types[0], **stage}
    key = SEQUENCE_KEYS[section]
    return (
        {**stage, key: [_typed(inner, section) for inner in stage[key]]} if isinstance(stage.get(key), list) else stage
    )


class _Reader:
    def __init__(self, name: str, cut_off: bool, notes: list[Note]) -> None:
        self._name, self._cut_off, self._notes = name, cut_off, notes
        self.vocab_keys: Sequence[str] | None = None
        self.merge_positions: Sequence[int] | None = None

    def _note(self, kind: NoteKind, message: str, rule: str, where: Sequence[str]) -> None:
        if where:
            self._notes.append(Note(kind, message, rule, where, self._name))

    def field(self, table: Mapping[str, Any], pointer: str, key: str, expected: Any, default: Any) -> Any:
        value = table.get(key)
        if value is None or isinstance(value, expected):
            return default if value is None else value
        message = f"{pointer}/{key} is {brief(value)}, which is the wrong type, so it was ignored."
        self._note("ignored", message, "malformed-field", [f"{pointer}/{key}"])
        return default

    def model(self, fields: Mapping[str, Any]) -> Model:
        def option(key: str, expected: Any, default: Any) -> Any:
            return self.field(fields, "/model", key, expected, default)

        kind = self._kind(fields)
        limits.ENTRIES.check(len(fields["vocab"]))
        if kind == "Unigram":
            vocab, scores = self._scored_vocab(fields["vocab"])
            unk_id = option("unk_id", int, None)
            unk_token = None if unk_id is None else vocab[unk_id][0] if 0 <= unk_id < len(vocab) else f"id {unk_id}"
            return Model(
                kind, vocab, scores=scores, unk_token=unk_token, byte_fallback=option("byte_fallback", bool, False)
            )
        vocab = self._vocab(fields["vocab"])
        unk_token = option("unk_token", str, None)
        if kind != "BPE":
            prefix = option("continuing_subword_prefix", str, "##") if kind == "WordPiece" else ""
            return Model(
                kind,
                vocab,
                unk_token=unk_token,
                prefix=prefix,
                max_word_length=option("max_input_chars_per_word", int, 100),
            )
        if dropout := option("dropout", int | float, None):
            self._notes.append(
                Note("ignored", f"Dropout {dropout} is ignored: tokenizers would skip merges at random.")
            )
        prefix = option("continuing_subword_prefix", str, "")
        return Model(
            kind,
            vocab,
            self._merges(fields.get("merges"), Model(kind, vocab, prefix=prefix)),
            unk_token=unk_token,
            fuse_unk=option("fuse_unk", bool, False),
            byte_fallback=option("byte_fallback", bool, False),
            ignore_merges=option("ignore_merges", bool, False),
            dropout=dropout,
            prefix=prefix,
            suffix=option("end_of_word_suffix", str, ""),
        )

    def _kind(self, fields: Mapping[str, Any]) -> ModelKind:
        if "type" in fields:
            if fields["type"] not in _MODEL_KINDS:
                raise LoadError(
                    f"The model type {brief(fields['type'])} in {self._name} is unknown. "
                    f"Use one of {', '.join(_MODEL_KINDS)}."
                )
            return cast(ModelKind, fields["type"])
        if isinstance(fields["vocab"], list):
            return "Unigram"
        if "merges" in fields or "dropout" in fields:
            return "BPE"
        return "WordPiece" if "max_input_chars_per_word" in fields else "WordLevel"

    def _vocab(self, table: Any) -> list[tuple[str, int]]:
        if not isinstance(table, dict):
            raise LoadError(f"/model/vocab in {self._name} is a list. This model needs an object from token to id.")
        vocab = pairs_of(table)
        ids = [id_ for _, id_ in vocab]
        if set(map(type, ids)) - {int} or min(ids, default=0) < 0:
            bad = {token: id_ for token, id_ in vocab if type(id_) is not int or id_ < 0}
            token, id_ = next(iter(bad.items()))
            message = f"Skipped {counted(len(bad), 'token')} with no valid id: {brief(token)} has {brief(id_)}."
            self._note("skipped", message, "malformed-field", [f"/model/vocab/{escape_key(token)}" for token in bad])
            vocab = [entry for entry in vocab if entry[0] not in bad]
        self.vocab_keys = [token for token, _ in vocab]
        return vocab

    def _scored_vocab(self, entries: Any) -> tuple[list[tuple[str, int]], list[float]]:
        if regular := _regular_scored_vocab(entries):
            return regular
        vocab, scores = [], []
        for id_, entry in enumerate(entries):
            match entry:
                case [str(token), int(score) | float(score)] if abs(score) < _LARGEST_SCORE:
                    vocab.append((token, id_))
                    scores.append(float(score))
                case _ if not (self._cut_off and id_ == len(entries) - 1):
                    raise LoadError(f"/model/vocab/{id_} in {self._name} is {brief(entry)}. Make it [token, score].")
        return vocab, scores

    def _merges(self, entries: Any, model: Model) -> list[Pair]:
        if not isinstance(entries, list) or not entries:
            message = "The file has no merges, so every token is a single symbol."
            is_fault = not (isinstance(entries, list) or self._cut_off)
            self._notes.append(
                Note("missing", message, "malformed-field" if is_fault else "", ["/model/merges"], self._name)
            )
            return []
        limits.ENTRIES.check(len(entries))
        return _regular_merges(entries) or self._irregular_merges(entries, model)

    def _irregular_merges(self, entries: Sequence[Any], model: Model) -> list[Pair]:
        merges: dict[int, Pair] = {}
        recovered, unreadable = [], []
        for at, entry in enumerate(entries):
            match entry:
                case str() if entry.startswith("#version"):
                    pass
                case [str(left), str(right)]:
                    merges[at] = left, right
                case str() if entry.count(" ") == 1:
                    left, right = entry.split(" ")
                    merges[at] = left, right
                case str() if len(ways := _ways_to_split(entry, model)) == 1:
                    merges[at] = ways[0]
                    recovered.append(at)
                case _ if not (self._cut_off and at == len(entries) - 1):
                    unreadable.append(at)
        as_strings = [at for at in merges if isinstance(entries[at], str)]
        as_pairs = [at for at in merges if isinstance(entries[at], list)]
        findings: Sequence[tuple[list[int], NoteKind, str, str]] = (
            (recovered, "recovered", "space-in-merge", "with a space inside a token, read with the vocabulary's help"),
            (unreadable, "skipped", "unreadable-merge", "that cannot be read as two tokens, skipped"),
            (min(as_strings, as_pairs, key=len), "recovered", "mixed-merge-forms", "in another form than the rest"),
        )
        for positions, kind, rule, message in findings:
            if positions:
                entry = entries[positions[0]]
                first = brief(entry.replace(" ", "␣") if isinstance(entry, str) else entry)
                message = f"The file has {counted(len(positions), 'merge')} {message}. The first is {first}."
                self._note(kind, message, rule, [f"/model/merges/{at}" for at in positions])
        self.merge_positions = list(merges)
        return list(merges.values())

    def added_tokens(self, entries: Any) -> list[AddedToken]:
        tokens, incomplete = [], []
        for at, entry in enumerate(entries if isinstance(entries, list) else [entries]):
            match entry:
                case {"content": str(content), "id": int(id_)} if id_ >= 0:
                    flags = {flag: entry[flag] for flag in ADDED_FLAGS if isinstance(entry.get(flag), bool)}
                    incomplete += [f"/added_tokens/{at}/{flag}" for flag in ADDED_FLAGS if flag not in flags]
                    tokens.append(AddedToken(content, int(id_), **flags))
                case _ if not self._cut_off:
                    raise LoadError(
                        f"/added_tokens/{at} in {self._name} is {brief(entry)}. Give it a content and an integer id."
                    )
        message = f"Added tokens lack {counted(len(incomplete), 'flag')}; the usual values were taken."
        self._note("missing", message, "malformed-field", incomplete)
        return tokens


def _regular_scored_vocab(entries: Any) -> tuple[list[tuple[str, int]], list[float]] | None:
    """The quick way, for a list that is all [token, score]."""
    if set(map(type, entries)) != {list} or set(map(len, entries)) != {2}:
        return None
    tokens, scores = (list(map(itemgetter(at), entries)) for at in (0, 1))
    if set(map(type, tokens)) != {str} or set(map(type, scores)) != {float}:
        return None
    return (list(zip(tokens, count())), scores) if sum(map(abs, scores)) < _LARGEST_SCORE else None


def _regular_merges(entries: Sequence[Any]) -> list[Pair] | None:
    """The quick way, for a list that is all "left right" or all [left, right]."""
    types = set(map(type, entries))
    if types == {str} and not entries[0].startswith("#version"):
        pairs = list(map(tuple, map(str.split, entries, repeat(" "))))
    elif types == {list} and set(map(type, chain.from_iterable(entries))) == {str}:
        pairs = list(map(tuple, entries))
    else:
        return None
    return cast(list[Pair], pairs) if set(map(len, pairs)) == {2} else None


def _ways_to_split(entry: str, model: Model) -> list[Pair]:
    """Into two known tokens: at a space, or anywhere if it has none, for its parts may have been saved joined."""
    if len(entry) > _LONGEST_RECOVERED:
        return []
    if " " in entry:
        ways = [(entry[:at], entry[at + 1 :]) for at, character in enumerate(entry) if character == " "]
    else:
        ways = [(entry[:at], entry[at:]) for at in range(1, len(entry))]
    return [(left, right) for left, right in ways if {left, right, model.join(left, right)} <= model.ids.keys()]
