"""The tokenizer's keys in a GGUF's metadata, with their types checked."""

from collections.abc import Mapping
from typing import Any

from tokenizer.errors import LoadError
from tokenizer.formats import building
from tokenizer.formats.readers.gguf_roles import KEY, role_ids
from tokenizer.formats.readers.sentencepiece_model import NORMAL
from tokenizer.spec import Note, Stage


class Fields:
    def __init__(self, metadata: Mapping[str, Any], name: str) -> None:
        self.metadata, self.name = metadata, name
        self.kind = str(self.get("model"))
        self.tokens: list[str] = self.column("tokens", str)
        self.types: list[int] = self.for_each_token("token_type", int) or [NORMAL] * len(self.tokens)
        self.roles = role_ids(metadata, len(self.tokens))

    def get(self, key: str, default: Any = None) -> Any:
        return self.metadata.get(KEY + key, default)

    def column(self, key: str, *expected: type, at_least: int = 0) -> list[Any]:
        values = self.get(key, [])
        if not isinstance(values, list) or set(map(type, values)) - set(expected) or 0 < len(values) < at_least:
            raise LoadError(f"{KEY}{key} in {self.name} has the wrong type or length. Convert the model again.")
        return values

    def for_each_token(self, key: str, *expected: type) -> list[Any]:
        """Empty if the key is absent. llama.cpp ignores entries past the last token."""
        return self.column(key, *expected, at_least=len(self.tokens))[: len(self.tokens)]

    def vocab(self) -> list[tuple[str, int]]:
        return [(token, id_) for id_, token in enumerate(self.tokens)]

    def token(self, role: str) -> str | None:
        return self.tokens[self.roles[role]] if role in self.roles else None

    def around_text(self, first: str | None, last: str | None) -> Stage | None:
        """A post-processor that adds the tokens with these roles."""
        before, after = (
            [(self.tokens[self.roles[role]], self.roles[role])] if role in self.roles else [] for role in (first, last)
        )
        return building.template(before, after)

    def ends(self, bos: bool = False, eos: bool = False, always_bos: bool = False) -> Stage | None:
        """`bos` and `eos` say what is added if the file does not."""
        bos, eos = self.get("add_bos_token", bos), self.get("add_eos_token", eos)
        return self.around_text("bos" if bos or always_bos else None, "eos" if eos else None)

    def doubt(self, key: str, message: str, rule: str = "") -> Note:
        return Note("uncertain", message, rule, [f"/{KEY}{key}"], self.name)
