"""The small files that come with a tokenizer: tokenizer_config.json, special_tokens_map.json, added_tokens.json."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tokenizer.formats import building
from tokenizer.formats.readers.tokenizer_json import ADDED_FLAGS
from tokenizer.formats.sources.files import File
from tokenizer.formats.sources.json_text import check_nesting
from tokenizer.spec import AddedToken, Note, Spec

_ROLE = re.compile(r"(bos|eos|unk|sep|pad|cls|mask)_token")
_TABLE_KEY = re.compile(r"^(?!.*file).*(vocab|merge|codes|rank|rule|to_?id|to_?token|2id|stoi|itos)")
_MARKER = re.compile(r"<[^<>]+>|\[[A-Za-z_][^\[\],]*\]")
_CONFIG_KEYS = {
    "tokenizer_class", "model_max_length", "added_tokens_decoder", "do_lower_case", "additional_special_tokens",
    "add_prefix_space", "chat_template",
}  # fmt: skip
ADDED_TOKENS_FILE = "added_tokens.json"  # the key under which that file's table joins the config


def is_companion(file: File) -> bool:
    return _is_config(file) or _is_added_tokens(file)


def _is_config(file: File) -> bool:
    value = file.json and file.json.value
    if not isinstance(value, dict) or len(value) > 200:
        return False
    if any(_TABLE_KEY.search(key) and isinstance(inner, dict | list) for key, inner in value.items()):
        return False
    return any(key in _CONFIG_KEYS or (_ROLE.fullmatch(key) and not isinstance(value[key], int)) for key in value)


def _is_added_tokens(file: File) -> bool:
    """Like a vocabulary, but it starts where a real one ends and has no single characters to build from."""
    value = file.json and file.json.value
    if not isinstance(value, dict) or not value or set(map(type, value.values())) != {int}:
        return False
    # The keys of a merge map all hold one separator. Markers such as <|en|> share characters too.
    shared = set.intersection(*map(set, value))
    is_merge_map = bool(shared & set(",\t |_+-;:\0")) and not all(_MARKER.fullmatch(key) for key in value)
    return min(value.values()) > 20 and not is_merge_map and sum(len(key) == 1 for key in value) < len(value) / 10 + 1


def read_config(files: Sequence[File]) -> dict[str, Any]:
    config: dict[str, Any] = {}
    for file in files:
        assert file.json is not None
        check_nesting(file.json.value)
        config |= file.json.value if _is_config(file) else {ADDED_TOKENS_FILE: file.json.value}
    return config


def named_tokens(config: Mapping[str, Any]) -> Iterator[tuple[str, str, int | None, Mapping[str, Any]]]:
    """(JSON Pointer, content, declared id, flags) for each token that the config mentions."""
    entries: list[tuple[str, Any, int | None, bool]] = []
    if isinstance(table := config.get("added_tokens_decoder"), dict):
        entries += [
            (f"/added_tokens_decoder/{id_}", entry, int(id_), True)
            for id_, entry in table.items()
            if re.fullmatch(r"\d{1,20}", id_)
        ]
    entries += [(f"/{key}", entry, None, True) for key, entry in config.items() if _ROLE.fullmatch(key)]
    if isinstance(extra := config.get("additional_special_tokens"), list):
        entries += [(f"/additional_special_tokens/{at}", entry, None, True) for at, entry in enumerate(extra)]
    if isinstance(table := config.get(ADDED_TOKENS_FILE), dict):
        entries += [("", content, id_, False) for content, id_ in table.items() if type(id_) is int]
    for pointer, entry, id_, special in entries:
        fields = entry if isinstance(entry, dict) else {"content": entry}
        flags = {flag: fields[flag] for flag in ADDED_FLAGS if isinstance(fields.get(flag), bool)}
        if isinstance(fields.get("content"), str) and fields["content"]:
            yield pointer, fields["content"], id_, {"special": special, "normalized": not special, **flags}


def with_config(spec: Spec, config: Mapping[str, Any]) -> Spec:
    """Add the config's tokens to a format that has no list of its own. A tokenizer.json stands as it is."""
    if spec.document or not config:
        return replace(spec, config=config)
    mentions = list(named_tokens(config))
    ids = {**spec.model.ids, **spec.added_ids, **{content: id_ for _, content, id_, _ in mentions if id_ is not None}}
    added = {
        content: AddedToken(content, ids[content], **flags)
        for _, content, _, flags in reversed(mentions)
        if content in ids
    }
    declared = {token.id for token in added.values()}
    kept = [token for token in spec.added_tokens if token.content not in added and token.id not in declared]

    def end(role: str) -> list[tuple[str, int]]:
        named = [content for pointer, content, _, _ in mentions if pointer == f"/{role}_token" and content in ids]
        return [(content, ids[content]) for content in named if config.get(f"add_{role}_token") is True]

    applied = Note("assumed", "The special and added tokens of the config files are used.")
    return replace(
        spec,
        config=config,
        added_tokens=sorted([*kept, *added.values()], key=lambda token: token.id),
        post_processor=building.template(end("bos"), end("eos")) or spec.post_processor,
        notes=[*spec.notes, applied] if added else spec.notes,
    )
